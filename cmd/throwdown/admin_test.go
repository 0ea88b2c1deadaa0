package main

import (
	"encoding/json"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/client/wire"
)

func serveWithAdmin(t *testing.T, args ...string) (s *server, admin string) {
	t.Helper()
	s = serve(t, nil, append(args, "--admin-addr", "127.0.0.1:0")...)
	line := regexp.MustCompile(`(?m)^Admin .*(http://\S+)`).FindStringSubmatch(s.banner)
	require.NotNil(t, line, s.banner)
	return s, line[1]
}

func statusOf(t *testing.T, url string) int {
	t.Helper()
	status, _ := get(t, url)
	return status
}

// metric returns one of Throwdown's own samples, which must be there.
func metric(t *testing.T, admin, name string) float64 {
	t.Helper()
	_, page := get(t, admin+"/metrics")
	line := regexp.MustCompile(`(?m)^throwdown_` + regexp.QuoteMeta(name) + ` (\S+)$`).FindStringSubmatch(page)
	require.NotNil(t, line, "no metric %s", name)
	value, err := strconv.ParseFloat(line[1], 64)
	require.NoError(t, err)
	return value
}

func TestAdminRoutesAreOnTheAdminAddressAlone(t *testing.T) {
	s, admin := serveWithAdmin(t)
	for _, route := range []string{"/metrics", "/backup", "/debug/pprof/", "/debug/pprof/heap", "/debug/pprof/goroutine"} {
		assert.Equal(t, http.StatusOK, statusOf(t, admin+route), route)
		assert.Equal(t, http.StatusNotFound, statusOf(t, s.url+route), route)
	}
	assert.Equal(t, http.StatusNotFound, statusOf(t, admin+"/ws"))
	assert.NotContains(t, serve(t, nil).banner, "\nAdmin")
}

// Resyncs and store errors move in the tests of a stuck client and a full disk.
func TestMetricsFollowPlay(t *testing.T) {
	s, admin := serveWithAdmin(t, "--tick", "20ms")
	before := map[string]float64{}
	for _, name := range []string{
		"connections", "players", "rooms", "messages_received_total", "messages_sent_total",
		"tick_lateness_seconds_count", "move_latency_seconds_count", "store_latency_seconds_count",
	} {
		before[name] = metric(t, admin, name)
	}
	player := newTab(t, s.url)
	room := player.must(t, opening("tetris")).Topic
	player.must(t, inRoom("start", room))
	player.must(t, wire.Request{Op: "act", Topic: room, Move: "right"})
	_, err := player.ask(renaming(" "))
	require.ErrorIs(t, err, wire.ErrBadName)
	require.NoError(t, player.await(func() bool { return viewOf[tetrisRoom](player, room).State.Piece.Y > 0 }))

	for name, value := range before {
		assert.Greater(t, metric(t, admin, name), value, name)
	}
	assert.InDelta(t, 1, metric(t, admin, `refusals_total{reason="bad_name"}`), 0)
	require.NoError(t, player.conn.CloseNow())
	require.Eventually(t, func() bool {
		return metric(t, admin, "connections") == 0 && metric(t, admin, "players") == 0
	}, tabPatience, 10*time.Millisecond)
}

func TestTheLogIsStructuredAndHoldsNoSecret(t *testing.T) {
	s := serve(t, nil, "--log-format", "json")
	a, b := newTab(t, s.url), newTab(t, s.url)
	room, invite := startMatch(t, a, b)
	assert.Equal(t, http.StatusOK, statusOf(t, s.url+"/join/"+invite))
	var record struct{ Seed string }
	_, body := get(t, s.url+"/api/records/"+winMatch(t, a, b, room))
	require.NoError(t, json.Unmarshal([]byte(body), &record))
	foreign := http.Header{"Origin": {"https://other.example"}, "Cookie": {a.cookie}, "Referer": {s.url + "/join/" + invite}}
	_, _, err := websocket.Dial(t.Context(), s.url+"/ws", &websocket.DialOptions{HTTPHeader: foreign}) //nolint:bodyclose // Dial does
	require.ErrorContains(t, err, "403")
	require.NoError(t, s.Process.Kill())
	_ = s.Wait()

	log := s.log.String()
	assert.Contains(t, log, `"origin":"https://other.example"`)
	for line := range strings.Lines(log) {
		assert.True(t, json.Valid([]byte(line)), line)
	}
	_, cookie, _ := strings.Cut(a.cookie, "=")
	for _, secret := range []string{cookie, invite, record.Seed} {
		assert.NotContains(t, s.banner+log, secret)
	}
}

func TestVersionNamesTheBuildAndTheProtocol(t *testing.T) {
	stdout, stderr, status := run(t, "version")
	assert.Zero(t, status)
	assert.Empty(t, stderr)
	assert.Regexp(t, `^throwdown (v\S+|\(devel\)), protocol throwdown\.v1, go\S+ \w+/\w+\n$`, stdout)
}
