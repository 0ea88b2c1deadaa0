package serve_test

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
	"github.com/throwdown-games/throwdown/cmd/internal/e2e/rig"
)

// fillDisk makes the kernel refuse the server's writes to files, until free is called.
func fillDisk(t *testing.T, s *rig.Server) (free func()) {
	var usual unix.Rlimit
	require.NoError(t, unix.Prlimit(s.Process.Pid, unix.RLIMIT_FSIZE, nil, &usual))
	require.NoError(t, unix.Prlimit(s.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Max: usual.Max}, nil))
	return func() { require.NoError(t, unix.Prlimit(s.Process.Pid, unix.RLIMIT_FSIZE, &usual, nil)) }
}

func TestAFullDiskRefusesWhatMustBeDurableUntilItHasRoom(t *testing.T) {
	t.Parallel()
	data := t.TempDir()
	s, admin := rig.ServeWithAdmin(t, "--data", data, "--tick", "20ms")
	ada, stacker := rig.NewTab(t, s.URL), rig.NewTab(t, s.URL)
	room, well := ada.Must(t, rig.Opening("rpsls")).Topic, stacker.Must(t, rig.Opening("tetris")).Topic
	ada.Must(t, rig.Renaming("Ada"))
	ada.Must(t, rig.Picking(room, "rock", 1))
	before := rig.ViewOf[rig.Standing](ada, room)

	free := fillDisk(t, s)
	for _, request := range []wire.Request{rig.Picking(room, "rock", 2), rig.InRoom("restart", room), rig.Renaming("Bo"), rig.Opening("rps"), {Op: "challenge"}} {
		_, err := ada.Ask(request)
		require.ErrorIs(t, err, wire.ErrUnavailable, request.Op)
	}
	assert.Equal(t, before, rig.ViewOf[rig.Standing](ada, room))
	assert.Equal(t, "Ada", ada.Me().Name)
	assert.Equal(t, http.StatusServiceUnavailable, rig.StatusOf(t, s.URL+"/readyz"))
	assert.Equal(t, http.StatusOK, rig.StatusOf(t, s.URL+"/healthz"))
	assert.Equal(t, http.StatusServiceUnavailable, rig.StatusOf(t, admin+"/backup"))
	assert.Positive(t, rig.Metric(t, admin, "store_errors_total"))
	stacker.Must(t, rig.InRoom("start", well))

	free()
	require.Eventually(t, func() bool { return rig.StatusOf(t, s.URL+"/readyz") == http.StatusOK }, rig.Patience, 20*time.Millisecond)
	require.NoError(t, stacker.Await(func() bool { return rig.ViewOf[rig.TetrisRoom](stacker, well).State.Piece.N >= 2 }), "Tetris goes on by itself")
	ada.Must(t, rig.Picking(room, "paper", 2))
	after := rig.ViewOf[rig.Standing](ada, room)
	require.NoError(t, s.Process.Kill())
	_ = s.Wait()
	assert.Contains(t, s.Log.String(), "the store is not taking writes")

	ada.Connect(t, rig.Serve(t, nil, "--data", data).URL)
	ada.Must(t, rig.Opening("rpsls"))
	assert.Equal(t, after, rig.ViewOf[rig.Standing](ada, room))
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
	for id := range int64(95) { // views alone would be merged long before that, but an answer brings a state with it
		require.NoError(t, wsjson.Write(t.Context(), conn, wire.Request{ID: id + 1, Op: "watch", Topic: room}))
	}
}

func TestAClientWithFullBuffersDoesNotHoldUpShutdown(t *testing.T) {
	t.Parallel()
	s, admin := rig.ServeWithAdmin(t, "--tick", "1ms")
	player := rig.NewTab(t, s.URL)
	room := player.Must(t, rig.Opening("tetris")).Topic
	watchWithoutReading(t, s.URL, room)
	for games := 0; rig.Metric(t, admin, "resyncs_total") == 0; games++ {
		require.Less(t, games, 200, "the spectator never fell behind")
		player.Must(t, rig.InRoom("start", room))
		require.NoError(t, player.Await(func() bool { return rig.ViewOf[rig.TetrisRoom](player, room).Status == wire.Over }))
	}
	stopWith(t, s, syscall.SIGTERM, player)
}
