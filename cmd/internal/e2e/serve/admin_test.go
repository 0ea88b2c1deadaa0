package serve_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/cmd/internal/e2e/rig"
)

func TestAdminRoutesAreOnTheAdminAddressAlone(t *testing.T) {
	s, admin := rig.ServeWithAdmin(t)
	for _, route := range []string{"/metrics", "/backup", "/debug/pprof/", "/debug/pprof/heap", "/debug/pprof/goroutine", "/debug/pprof/mutex"} {
		assert.Equal(t, http.StatusOK, rig.StatusOf(t, admin+route), route)
		assert.Equal(t, http.StatusNotFound, rig.StatusOf(t, s.URL+route), route)
	}
	assert.Equal(t, http.StatusNotFound, rig.StatusOf(t, admin+"/ws"))
	assert.NotContains(t, rig.Serve(t, nil).Banner, "\nAdmin")
}

// Resyncs and store errors move in the tests of a stuck client and a full disk.
func TestMetricsFollowPlay(t *testing.T) {
	s, admin := rig.ServeWithAdmin(t, "--tick", "20ms")
	before := map[string]float64{}
	for _, name := range []string{
		"connections", "players", "rooms", "messages_received_total", "messages_sent_total",
		"tick_lateness_seconds_count", "move_latency_seconds_count", "store_latency_seconds_count",
	} {
		before[name] = rig.Metric(t, admin, name)
	}
	player := rig.NewTab(t, s.URL)
	room := player.Must(t, rig.Opening("tetris")).Topic
	player.Must(t, rig.InRoom("start", room))
	player.Must(t, wire.Request{Op: "act", Topic: room, Move: "right"})
	_, err := player.Ask(rig.Renaming(" "))
	require.ErrorIs(t, err, wire.ErrBadName)
	require.NoError(t, player.Await(func() bool { return rig.ViewOf[rig.TetrisRoom](player, room).State.Piece.Y > 0 }))

	for name, value := range before {
		assert.Greater(t, rig.Metric(t, admin, name), value, name)
	}
	assert.InDelta(t, 1, rig.Metric(t, admin, `refusals_total{reason="bad_name"}`), 0)
	require.NoError(t, player.Conn.CloseNow())
	require.Eventually(t, func() bool {
		return rig.Metric(t, admin, "connections") == 0 && rig.Metric(t, admin, "players") == 0
	}, rig.Patience, 10*time.Millisecond)
}

func TestTheLogIsStructuredAndHoldsNoSecret(t *testing.T) {
	s := rig.Serve(t, nil, "--log-format", "json")
	a, b := rig.NewTab(t, s.URL), rig.NewTab(t, s.URL)
	room, invite := rig.StartMatch(t, a, b)
	assert.Equal(t, http.StatusOK, rig.StatusOf(t, s.URL+"/join/"+invite))
	var record struct{ Seed string }
	_, body := rig.Get(t, s.URL+"/api/records/"+rig.WinMatch(t, a, b, room))
	require.NoError(t, json.Unmarshal([]byte(body), &record))
	foreign := http.Header{"Origin": {"https://other.example"}, "Cookie": {a.Cookie}, "Referer": {s.URL + "/join/" + invite}}
	_, _, err := websocket.Dial(t.Context(), s.URL+"/ws", &websocket.DialOptions{HTTPHeader: foreign}) //nolint:bodyclose // Dial does
	require.ErrorContains(t, err, "403")
	require.NoError(t, s.Process.Kill())
	_ = s.Wait()

	log := s.Log.String()
	assert.Contains(t, log, `"origin":"https://other.example"`)
	for line := range strings.Lines(log) {
		assert.True(t, json.Valid([]byte(line)), line)
	}
	_, cookie, _ := strings.Cut(a.Cookie, "=")
	for _, secret := range []string{cookie, invite, record.Seed} {
		assert.NotContains(t, s.Banner+log, secret)
	}
}

func TestVersionNamesTheBuildAndTheProtocol(t *testing.T) {
	stdout, stderr, status := rig.Run(t, "version")
	assert.Zero(t, status)
	assert.Empty(t, stderr)
	assert.Regexp(t, `^throwdown (v\S+|\(devel\)), protocol throwdown\.v1, go\S+ \w+/\w+\n$`, stdout)
}

func TestATokenGuardsEveryAdminRouteAndItsLackIsWarnedOf(t *testing.T) {
	const token, warning = "an-operators-token", "set --admin-token"
	s, admin := rig.ServeWithAdmin(t, "--admin-token", token)
	for _, route := range []string{"/", "/api/health", "/metrics", "/backup", "/debug/pprof/heap", "/debug/pprof/symbol"} {
		assert.Equal(t, http.StatusUnauthorized, rig.StatusOf(t, admin+route), route)
		assert.Equal(t, http.StatusOK, rig.StatusOf(t, strings.Replace(admin, "//", "//:"+token+"@", 1)+route), route)
	}
	assert.Equal(t, http.StatusOK, rig.StatusOf(t, admin+"/readyz"))
	s.AwaitLogged(t, "made a backup")
	assert.NotContains(t, s.Banner+s.Log.String(), token)
	assert.NotContains(t, s.Log.String(), warning)

	rig.Serve(t, nil, "--admin-addr", ":0").AwaitLogged(t, warning)
}
