package main

import (
	"bufio"
	"context"
	"encoding/json"
	"net/http"
	"net/http/cookiejar"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/engine"
)

func TestAWatchedMatchSurvivesAKillAndLeavesARecord(t *testing.T) {
	binary, data := filepath.Join(t.TempDir(), "tictactoe.exe"), t.TempDir()
	output, err := exec.Command("go", "build", "-o", binary, ".").CombinedOutput()
	require.NoError(t, err, "%s", output)
	url, kill := launch(t, binary, data)
	ada, bo, fan := arrive(t, url), arrive(t, url), arrive(t, url)

	challenge := ada.ask(fields{"op": "challenge", "game": "tictactoe", "to": bo.id}).Challenge
	room := bo.ask(fields{"op": "accept", "challenge": challenge}).Topic
	opening := ada.watch(room)
	bo.watch(room)
	assert.Empty(t, fan.watch(room).You)
	first, second := ada, bo
	if opening.State.Turn == "b" {
		first, second = bo, ada
	}
	mark := func(p *player, cell int) wire.Code {
		return p.ask(fields{"op": "act", "topic": room, "move": "mark", "args": fields{"cell": cell}}).Code
	}
	assert.Equal(t, wire.ErrNotAllowed, mark(second, 0), "out of turn")
	assert.Equal(t, wire.ErrNotAllowed, mark(fan, 0), "a spectator")
	require.Empty(t, mark(first, 0))
	assert.Equal(t, wire.ErrNotAllowed, mark(second, 0), "a taken cell")
	require.Empty(t, mark(second, 3))
	before := fan.await(room, func(view roomView) bool { return view.State.Cells[3] != "" })

	kill()
	url, _ = launch(t, binary, data)
	for _, p := range []*player{ada, bo, fan} {
		p.dial(url)
		assert.Equal(t, before.State, p.watch(room).State)
	}
	require.Empty(t, mark(first, 1))
	require.Empty(t, mark(second, 4))
	require.Empty(t, mark(first, 2))
	end := fan.await(room, func(view roomView) bool { return view.Record != "" })
	assert.EqualValues(t, opening.State.Turn, end.Winner)

	response, err := http.Get(url + "api/records/" + end.Record)
	require.NoError(t, err)
	defer response.Body.Close()
	var record engine.Record
	require.NoError(t, json.NewDecoder(response.Body).Decode(&record))
	assert.Len(t, record.Inputs, 5)
	assert.NoError(t, record.Verify(ticTacToe{}))
}

// launch starts the server, and returns the hub's URL and a kill -9.
func launch(t *testing.T, binary, data string) (url string, kill func()) {
	server := exec.Command(binary, "-addr", "127.0.0.1:0", "-data", data)
	server.Stderr = t.Output()
	stdout, err := server.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, server.Start())
	kill = func() { _, _ = server.Process.Kill(), server.Wait() }
	t.Cleanup(kill)
	line, err := bufio.NewReader(stdout).ReadString('\n')
	require.NoError(t, err)
	return strings.TrimSpace(strings.TrimPrefix(line, "Play at ")), kill
}

type (
	fields   = map[string]any
	roomView = wire.Room[board]
)

type player struct {
	t      *testing.T
	id     string
	client *http.Client
	conn   *websocket.Conn
	views  map[string][]byte
}

func arrive(t *testing.T, url string) *player {
	jar, err := cookiejar.New(nil)
	require.NoError(t, err)
	p := &player{t: t, client: &http.Client{Jar: jar}, views: map[string][]byte{}}
	p.dial(url)
	return p
}

func (p *player) dial(url string) {
	conn, _, err := websocket.Dial(p.t.Context(), url+"ws", &websocket.DialOptions{HTTPClient: p.client}) //nolint:bodyclose // Dial closes it
	require.NoError(p.t, err)
	p.t.Cleanup(func() { _ = conn.CloseNow() })
	p.conn = conn
	var me wire.Me
	require.NoError(p.t, json.Unmarshal(p.read().Data, &me))
	p.id = me.ID
}

func (p *player) read() (message wire.Message) {
	ctx, cancel := context.WithTimeout(p.t.Context(), time.Minute)
	defer cancel()
	err := wsjson.Read(ctx, p.conn, &message)
	switch message.Type {
	case wire.TypeState:
		p.views[message.Topic] = message.Data
	case wire.TypePatch:
		p.views[message.Topic], err = wire.Apply(p.views[message.Topic], message.Data)
	}
	require.NoError(p.t, err)
	return message
}

func (p *player) ask(request fields) wire.Message {
	request["id"] = 1
	require.NoError(p.t, wsjson.Write(p.t.Context(), p.conn, request))
	for {
		if message := p.read(); message.Re == 1 {
			return message
		}
	}
}

func (p *player) watch(room string) roomView {
	require.Empty(p.t, p.ask(fields{"op": "watch", "topic": room}).Code)
	return p.await(room, func(roomView) bool { return true })
}

func (p *player) await(room string, wanted func(roomView) bool) roomView {
	for ; ; p.read() {
		var view roomView
		require.NoError(p.t, json.Unmarshal(p.views[room], &view))
		if wanted(view) {
			return view
		}
	}
}
