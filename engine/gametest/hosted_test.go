package gametest_test

import (
	"context"
	"encoding/json"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/hub"
)

// briskCards is cards with no time to think.
type briskCards struct{ cards }

type briskTable struct{ table }

func (c briskCards) New(setup engine.Setup, rng *rand.Rand) engine.State {
	return &briskTable{*c.cards.New(setup, rng).(*table)}
}

func (c briskCards) Bot(view any, seat engine.Seat, rng *rand.Rand) (engine.Input, time.Duration) {
	move, _ := c.cards.Bot(view, seat, rng)
	return move, 0
}

// Deadline hurries seat a only, so that the others' turns must be played by a bot.
func (t *briskTable) Deadline() engine.Deadline {
	if t.Next != 0 {
		return engine.Deadline{}
	}
	return engine.Deadline{ID: t.Turn, After: 10 * time.Millisecond}
}

type guest struct {
	t      *testing.T
	conn   *websocket.Conn
	json   []byte
	view   wire.Room[tableView]
	events []json.RawMessage
}

func (g *guest) read() (message wire.Message) {
	ctx, cancel := context.WithTimeout(g.t.Context(), time.Minute)
	defer cancel()
	err := wsjson.Read(ctx, g.conn, &message)
	require.NoError(g.t, err)
	if message.Topic == wire.TopicMe || message.Data == nil {
		return message
	}
	if message.Type == wire.TypeState {
		g.json = []byte("{}")
	}
	g.json, err = wire.Apply(g.json, message.Data)
	require.NoError(g.t, err)
	g.view, g.events = wire.Room[tableView]{}, append(g.events, message.Events...)
	require.NoError(g.t, json.Unmarshal(g.json, &g.view))
	return message
}

func (g *guest) ask(request wire.Request) (answer wire.Message) {
	request.ID = 1
	require.NoError(g.t, wsjson.Write(g.t.Context(), g.conn, request))
	for answer.Re == 0 {
		answer = g.read()
	}
	require.Empty(g.t, answer.Code, answer.Message)
	return answer
}

func TestATableOfFriendsPlaysOnWhileOneDawdlesAndOneIsAway(t *testing.T) {
	games, err := hub.New(hub.Config{Games: []engine.Game{briskCards{}}, DataDir: t.TempDir()})
	require.NoError(t, err)
	server := httptest.NewServer(games)
	defer server.Close()
	defer func() { assert.NoError(t, games.Shutdown(t.Context())) }()
	ada, bo, fan := &guest{t: t}, &guest{t: t}, &guest{t: t}
	for _, g := range []*guest{ada, bo, fan} {
		g.conn, _, err = websocket.Dial(t.Context(), server.URL+"/ws", nil) //nolint:bodyclose // Dial closes it
		require.NoError(t, err)
		defer g.conn.CloseNow()
	}
	room := ada.ask(wire.Request{Op: "challenge", Game: "cards"})
	bo.ask(wire.Request{Op: "accept", Challenge: room.Challenge})
	for _, g := range []*guest{ada, bo, fan} {
		g.ask(wire.Request{Op: "watch", Topic: room.Topic})
	}
	ada.ask(wire.Request{Op: "add_bot", Topic: room.Topic})
	ada.ask(wire.Request{Op: "start", Topic: room.Topic})
	bo.ask(wire.Request{Op: "unwatch", Topic: room.Topic})
	for _, g := range []*guest{ada, fan} {
		for g.view.Status != wire.Over {
			g.read()
		}
	}

	var drawn []json.RawMessage
	for _, card := range ada.view.State.Hand[5:] {
		drawn = append(drawn, json.RawMessage(`"You drew `+card+`"`))
	}
	assert.Equal(t, drawn, ada.events, "a card for each deadline, and nobody else's")
	assert.Empty(t, fan.events)
	assert.Empty(t, fan.view.State.Hand)
	assert.Equal(t, ada.view.Ranks, fan.view.Ranks)
	assert.Len(t, ada.view.Ranks, 3)

	response, err := http.Get(server.URL + "/api/records/" + ada.view.Record)
	require.NoError(t, err)
	defer response.Body.Close()
	var record engine.Record
	require.NoError(t, json.NewDecoder(response.Body).Decode(&record))
	assert.NoError(t, record.Verify(briskCards{}))
}
