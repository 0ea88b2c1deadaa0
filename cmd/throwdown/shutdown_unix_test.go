//go:build unix

package main

import (
	"net/http"
	"os"
	"syscall"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/client/wire"
)

// stopWith signals the server, and holds it to its promise: sockets closed with 1012, not ready, and a clean exit in 5 s.
func stopWith(t *testing.T, s *server, signal os.Signal, reader *tab) {
	t.Helper()
	require.NoError(t, s.Process.Signal(signal))
	tooLate := time.AfterFunc(5*time.Second, func() { _ = s.Process.Kill() })
	defer tooLate.Stop()
	assert.Equal(t, websocket.StatusServiceRestart, websocket.CloseStatus(reader.drain()))
	if response, err := http.Get(s.url + "/readyz"); err == nil { // or else it has exited
		assert.Equal(t, http.StatusServiceUnavailable, response.StatusCode)
		_ = response.Body.Close()
	}
	require.NoError(t, s.Wait(), "log: %s", &s.log)
}

func TestASignalStopsTheServerWithTetrisExactlyAsItStood(t *testing.T) {
	for _, signal := range []os.Signal{syscall.SIGTERM, os.Interrupt} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			data := t.TempDir()
			s := serve(t, nil, "--data", data, "--tick", "20ms")
			player, silent := newTab(t, s.url), newTab(t, s.url)
			room := player.must(t, opening("tetris")).Topic
			silent.must(t, inRoom("watch", room))
			player.must(t, inRoom("start", room))
			require.NoError(t, player.await(func() bool { return viewOf[tetrisRoom](player, room).State.Piece.N >= 2 }))
			player.must(t, wire.Request{Op: "act", Topic: room, Move: "right"})

			stopWith(t, s, signal, player)

			silent.connect(t, serve(t, nil, "--data", data).url)
			silent.must(t, inRoom("watch", room))
			assert.Equal(t, wire.Paused, viewOf[tetrisRoom](silent, room).Status)
			assert.Equal(t, viewOf[tetrisRoom](player, room).State, viewOf[tetrisRoom](silent, room).State)
		})
	}
}
