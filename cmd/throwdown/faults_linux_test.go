package main

import (
	"errors"
	"net"
	"net/http"
	"syscall"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/throwdown-games/throwdown/client/wire"
)

// fillDisk makes the kernel refuse the server's writes to files, until free is called.
func fillDisk(t *testing.T, s *server) (free func()) {
	var usual unix.Rlimit
	require.NoError(t, unix.Prlimit(s.Process.Pid, unix.RLIMIT_FSIZE, nil, &usual))
	require.NoError(t, unix.Prlimit(s.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Max: usual.Max}, nil))
	return func() { require.NoError(t, unix.Prlimit(s.Process.Pid, unix.RLIMIT_FSIZE, &usual, nil)) }
}

func TestAFullDiskRefusesWhatMustBeDurableUntilItHasRoom(t *testing.T) {
	t.Parallel()
	data := t.TempDir()
	s, admin := serveWithAdmin(t, "--data", data, "--tick", "20ms")
	ada, stacker := newTab(t, s.url), newTab(t, s.url)
	room, well := ada.must(t, opening("rpsls")).Topic, stacker.must(t, opening("tetris")).Topic
	ada.must(t, renaming("Ada"))
	ada.must(t, picking(room, "rock", 1))
	before := viewOf[standing](ada, room)

	free := fillDisk(t, s)
	for _, request := range []wire.Request{picking(room, "rock", 2), inRoom("restart", room), renaming("Bo"), opening("rps"), {Op: "challenge"}} {
		_, err := ada.ask(request)
		require.ErrorIs(t, err, wire.ErrUnavailable, request.Op)
	}
	assert.Equal(t, before, viewOf[standing](ada, room))
	assert.Equal(t, "Ada", ada.me().Name)
	assert.Equal(t, http.StatusServiceUnavailable, statusOf(t, s.url+"/readyz"))
	assert.Equal(t, http.StatusOK, statusOf(t, s.url+"/healthz"))
	assert.Equal(t, http.StatusServiceUnavailable, statusOf(t, admin+"/backup"))
	assert.Positive(t, metric(t, admin, "store_errors_total"))
	stacker.must(t, inRoom("start", well))
	require.NoError(t, stacker.await(func() bool { return viewOf[tetrisRoom](stacker, well).State.Piece.N >= 2 }), "Tetris plays on")

	free()
	require.Eventually(t, func() bool { return statusOf(t, s.url+"/readyz") == http.StatusOK }, tabPatience, 20*time.Millisecond)
	ada.must(t, picking(room, "paper", 2))
	after := viewOf[standing](ada, room)
	require.NoError(t, s.Process.Kill())
	_ = s.Wait()
	assert.Contains(t, s.log.String(), "the store is not taking writes")

	ada.connect(t, serve(t, nil, "--data", data).url)
	ada.must(t, opening("rpsls"))
	assert.Equal(t, after, viewOf[standing](ada, room))
}

// watchWithoutReading asks for small segments and a small window, so that the kernel's buffers are soon full.
func watchWithoutReading(t *testing.T, url, room string) {
	dialer := net.Dialer{Control: func(_, _ string, raw syscall.RawConn) (err error) {
		controlErr := raw.Control(func(fd uintptr) {
			err = errors.Join(
				unix.SetsockoptInt(int(fd), unix.SOL_SOCKET, unix.SO_RCVBUF, 1024),
				unix.SetsockoptInt(int(fd), unix.IPPROTO_TCP, unix.TCP_MAXSEG, 536))
		})
		return errors.Join(controlErr, err)
	}}
	options := &websocket.DialOptions{HTTPClient: &http.Client{Transport: &http.Transport{DialContext: dialer.DialContext}}}
	conn, _, err := websocket.Dial(t.Context(), url+"/ws", options) //nolint:bodyclose // the socket owns it
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.CloseNow() })
	require.NoError(t, wsjson.Write(t.Context(), conn, inRoom("watch", room)))
}

func TestAClientWithFullBuffersDoesNotHoldUpShutdown(t *testing.T) {
	t.Parallel()
	s, admin := serveWithAdmin(t, "--tick", "1ms")
	player := newTab(t, s.url)
	room := player.must(t, opening("tetris")).Topic
	watchWithoutReading(t, s.url, room)
	for games := 0; metric(t, admin, "resyncs_total") == 0; games++ {
		require.Less(t, games, 200, "the spectator never fell behind")
		player.must(t, inRoom("start", room))
		require.NoError(t, player.await(func() bool { return viewOf[tetrisRoom](player, room).Status == wire.Over }))
	}
	stopWith(t, s, syscall.SIGTERM, player)
}
