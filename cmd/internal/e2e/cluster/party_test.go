//go:build unix

package cluster_test

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/cmd/internal/e2e/rig"
)

// Each game that goes on costs a countdown, so this has a third of THROWDOWN_NODE_KILLS.
func TestBattleAndAFastDropInGameOutliveTheirNode(t *testing.T) {
	t.Parallel()
	r, serve := newCluster(t), rig.PartyServer(t)
	startNode := func(i int) {
		r.adopt(i, &node{Server: serve(slices.Concat(r.flags, []string{"--nats", r.nats.URL()})...)})
	}
	for i := range r.nodes {
		startNode(i)
	}
	tr := &trial{cluster: r, ledger: rig.NewLedger(t), rng: rand.New(rand.NewPCG(rig.EnvNumber(t, "THROWDOWN_SEED", "1"), 0))}
	for _, game := range []string{"battle", "arena"} {
		party := rig.NewParty(t, game, r.node(0).URL, r.node(1).URL, r.node(2).URL)
		tr.addBot(game, 0, party)
		for i, c := range party.Tabs() {
			tr.bots[len(tr.bots)-1].hosts[c] = r.node(i)
		}
	}
	var failovers waits
	for kill := range max(1, rig.EnvNumber(t, "THROWDOWN_NODE_KILLS", "3")/3) {
		tr.round(func() {
			owner, i := tr.ownerOf(tr.bots[kill%2].currentRoom()), 0
			for tr.node(i).name != owner {
				i++
			}
			victim := tr.node(i)
			victim.mayHangUp.Store(true)
			killed := tr.strike(true)
			require.NoError(t, victim.Process.Kill())
			require.EqualError(t, victim.Wait(), "signal: killed")
			dead := time.Now()
			failovers.add(killed, tr.awaitMoves(tr.tenantsOf(victim), dead)...)
			startNode(i)
			for _, b := range tr.bots {
				tr.until("a game of "+b.kind+" ends", func() bool { return b.Routine.(*rig.Party).Results() > 0 })
			}
		})
	}
	tr.report("from kill -9 to the next move, with the countdown", failovers, failoverLimit)
	tr.ledger.CheckRecords(tr.node(0).URL, true)
	t.Logf("%d facts checked, %d lost: %v", tr.ledger.Total, tr.ledger.Lost, tr.ledger.Checked)
	for _, kind := range []string{"battle result", "arena result", "record"} {
		assert.NotZero(t, tr.ledger.Checked[kind], "no %s was checked", kind)
	}
}
