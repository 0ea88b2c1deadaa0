//go:build unix

package serve_test

import (
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/cmd/internal/e2e/rig"
)

func TestTimeInWhichTheServerIsFrozenCountsAgainstNobody(t *testing.T) {
	t.Parallel()
	const grace = 3 * time.Second
	s := rig.Serve(t, nil, "--grace", grace.String())
	ada, bo := rig.NewTab(t, s.URL), rig.NewTab(t, s.URL)
	room, _ := rig.StartMatch(t, ada, bo)
	view := func() wire.Room[any] { return rig.ViewOf[wire.Room[any]](ada, room) }
	bo.Must(t, rig.InRoom("unwatch", room))
	require.NoError(t, ada.Await(func() bool { return view().Seats["b"].ForfeitIn == 2 }))

	require.NoError(t, s.Process.Signal(syscall.SIGSTOP))
	time.AfterFunc(grace+time.Second, func() { _ = s.Process.Signal(syscall.SIGCONT) })
	require.NoError(t, ada.Await(func() bool { return view().Status == wire.Over || view().Seats["b"].ForfeitIn == 3 }))
	require.Equal(t, wire.Playing, view().Status, "Bo has the whole grace time again")

	require.NoError(t, ada.Await(func() bool { return view().Status == wire.Over }))
	assert.Equal(t, wire.Forfeit, view().Reason)
}
