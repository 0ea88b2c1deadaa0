//go:build unix

package cluster_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/cmd/internal/e2e/rig"
)

func TestATournamentCountsEachMatchOnceThroughItsNodesDeath(t *testing.T) {
	t.Parallel()
	r := newCluster(t)
	startOwner := func(addr string) { // whose players come back to the same address
		r.adopt(0, &node{Server: rig.Serve(t, nil, "--nats", r.nats.URL(), "--addr", addr)})
	}
	startOwner(rig.FreeAddr(t))
	owner := r.startNodes().node(0)
	arena := rig.NewArena(t, owner.URL, r.node(1).URL, r.node(2).URL)
	arena.AwaitMatches()
	require.NoError(t, owner.Process.Kill())
	require.EqualError(t, owner.Wait(), "signal: killed")
	startOwner(strings.TrimPrefix(owner.URL, "http://"))
	arena.AwaitMatches()
	arena.AwaitMatches()
	arena.FinishAndAudit()
}
