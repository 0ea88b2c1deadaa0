//go:build unix

package serve_test

import (
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/cmd/internal/e2e/rig"
)

// stopWith signals the server, and holds it to its promise: sockets closed with 1012, not ready, and a clean exit in 5 s.
func stopWith(t *testing.T, s *rig.Server, stop os.Signal, reader *rig.Tab) {
	t.Helper()
	require.NoError(t, s.Process.Signal(stop))
	tooLate := time.AfterFunc(5*time.Second, func() { _ = s.Process.Kill() })
	defer tooLate.Stop()
	assert.Equal(t, websocket.StatusServiceRestart, websocket.CloseStatus(reader.Drain()))
	if response, err := http.Get(s.URL + "/readyz"); err == nil { // or else it has exited
		assert.Equal(t, http.StatusServiceUnavailable, response.StatusCode)
		_ = response.Body.Close()
	}
	require.NoError(t, s.Wait(), "log: %s", &s.Log)
}

// heedHangUps keeps servers from inheriting an ignored SIGHUP, if the tests run under nohup.
func heedHangUps(t *testing.T) {
	caught := make(chan os.Signal, 1)
	signal.Notify(caught, syscall.SIGHUP)
	t.Cleanup(func() { signal.Stop(caught) })
}

func TestASignalStopsTheServerWithTetrisExactlyAsItStood(t *testing.T) {
	heedHangUps(t)
	for _, stop := range []os.Signal{syscall.SIGTERM, os.Interrupt, syscall.SIGHUP} {
		t.Run(stop.String(), func(t *testing.T) {
			t.Parallel()
			data := t.TempDir()
			s := rig.Serve(t, nil, "--data", data, "--tick", "20ms")
			player, silent := rig.NewTab(t, s.URL), rig.NewTab(t, s.URL)
			room := player.Must(t, rig.Opening("tetris")).Topic
			silent.Must(t, rig.InRoom("watch", room))
			player.Must(t, rig.InRoom("start", room))
			require.NoError(t, player.Await(func() bool { return rig.ViewOf[rig.TetrisRoom](player, room).State.Piece.N >= 2 }))
			player.Must(t, wire.Request{Op: "act", Topic: room, Move: "right"})

			stopWith(t, s, stop, player)

			silent.Connect(t, rig.Serve(t, nil, "--data", data).URL)
			silent.Must(t, rig.InRoom("watch", room))
			assert.Equal(t, wire.Paused, rig.ViewOf[rig.TetrisRoom](silent, room).Status)
			assert.Equal(t, rig.ViewOf[rig.TetrisRoom](player, room).State, rig.ViewOf[rig.TetrisRoom](silent, room).State)
		})
	}
}

func TestAClosingTerminalThatHangsUpTwiceAndTakesTheLogWithItStopsTheServerCleanly(t *testing.T) {
	heedHangUps(t)
	s := rig.ServeAfter(t, "exec 2>&1")
	player := rig.NewTab(t, s.URL)
	rig.NewTab(t, s.URL) // does not answer the close, so the server lingers for the second signal
	require.NoError(t, s.Output.Close())
	require.NoError(t, s.Process.Signal(syscall.SIGHUP))
	assert.Equal(t, websocket.StatusServiceRestart, websocket.CloseStatus(player.Drain()))
	require.NoError(t, s.Process.Signal(syscall.SIGHUP))
	require.NoError(t, s.Wait())
}

func TestAServerStartedAsByNohupPlaysOnAfterAHangUp(t *testing.T) {
	t.Parallel()
	s := rig.ServeAfter(t, `trap "" HUP`, "--tick", "20ms")
	player := rig.NewTab(t, s.URL)
	require.NoError(t, s.Process.Signal(syscall.SIGHUP))
	room := player.Must(t, rig.Opening("tetris")).Topic
	player.Must(t, rig.InRoom("start", room))
	require.NoError(t, player.Await(func() bool { return rig.ViewOf[rig.TetrisRoom](player, room).State.Piece.N >= 2 }))
	stopWith(t, s, syscall.SIGTERM, player)
}
