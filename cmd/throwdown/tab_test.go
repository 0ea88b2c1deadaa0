package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/client/wire"
)

// tabPatience is how long a tab waits for a message before its test fails.
const tabPatience = 30 * time.Second

// tab is one player's WebSocket. It reads only while it is asked to, and from one goroutine at a time.
type tab struct {
	conn   *websocket.Conn
	cookie string
	views  map[string][]byte
	lastID int64
	onView func(topic string) // may be nil
	whole  bool               // the last view came as a state, not as a patch
}

// newTab connects a new player.
func newTab(t *testing.T, url string) *tab {
	t.Helper()
	c := &tab{}
	c.connect(t, url)
	t.Cleanup(func() { _ = c.conn.CloseNow() })
	return c
}

// connect replaces the connection, keeps the cookie, and reads the view of "me".
func (c *tab) connect(t *testing.T, url string) {
	t.Helper()
	require.NoError(t, c.dial(t.Context(), url))
}

// dial is connect for a server that may refuse.
func (c *tab) dial(ctx context.Context, url string) error {
	if c.conn != nil {
		_ = c.conn.CloseNow()
	}
	ctx, cancel := context.WithTimeout(ctx, tabPatience)
	defer cancel()
	options := &websocket.DialOptions{HTTPHeader: http.Header{"Cookie": {c.cookie}}}
	conn, response, err := websocket.Dial(ctx, url+"/ws", options) //nolint:bodyclose // the socket owns it
	if err != nil {
		return err
	}
	for _, cookie := range response.Cookies() {
		c.cookie = cookie.Name + "=" + cookie.Value
	}
	c.conn, c.views = conn, map[string][]byte{}
	return c.await(func() bool { return c.views[wire.TopicMe] != nil })
}

func (c *tab) read() (message wire.Message, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), tabPatience)
	defer cancel()
	if err := wsjson.Read(ctx, c.conn, &message); err != nil {
		return message, err
	}
	switch message.Type {
	case wire.TypeState:
		c.views[message.Topic] = message.Data
	case wire.TypePatch:
		c.views[message.Topic], err = wire.Apply(c.views[message.Topic], message.Data)
	default:
		return message, nil
	}
	if c.whole = message.Type == wire.TypeState; c.onView != nil {
		c.onView(message.Topic)
	}
	return message, err
}

func (c *tab) await(done func() bool) error {
	for deadline := time.Now().Add(tabPatience); !done(); {
		if time.Now().After(deadline) {
			return fmt.Errorf("still waiting, with the views %s", c.views)
		}
		if _, err := c.read(); err != nil {
			return err
		}
	}
	return nil
}

// drain reads to the connection's end, and returns why it ended.
func (c *tab) drain() error { return c.await(func() bool { return false }) }

func (c *tab) send(request wire.Request) error {
	ctx, cancel := context.WithTimeout(context.Background(), tabPatience)
	defer cancel()
	return wsjson.Write(ctx, c.conn, request)
}

// ask returns a request's answer. A refusal is a [*wire.Error].
func (c *tab) ask(request wire.Request) (answer wire.Message, err error) {
	c.lastID++
	request.ID = c.lastID
	for err = c.send(request); err == nil && answer.Re != request.ID; {
		answer, err = c.read()
	}
	if err == nil && answer.Type == wire.TypeError {
		err = answer.Code.Errorf("%s got %s: %s", request.Op, answer.Code, answer.Message)
	}
	return answer, err
}

func (c *tab) must(t *testing.T, request wire.Request) wire.Message {
	t.Helper()
	answer, err := c.ask(request)
	require.NoError(t, err)
	return answer
}

func (c *tab) me() wire.Me { return viewOf[wire.Me](c, wire.TopicMe) }

func viewOf[V any](c *tab, topic string) (view V) {
	if err := json.Unmarshal(c.views[topic], &view); err != nil {
		panic(fmt.Sprintf("the view of %q is %q: %v", topic, c.views[topic], err))
	}
	return view
}

func opening(game string) wire.Request  { return wire.Request{Op: "open", Game: game} }
func renaming(name string) wire.Request { return wire.Request{Op: "name", Name: &name} }
func inRoom(op, room string) wire.Request {
	return wire.Request{Op: op, Topic: room}
}

func picking(room, shape string, round int) wire.Request {
	return wire.Request{Op: "act", Topic: room, Move: shape, Args: fmt.Appendf(nil, `{"round":%d}`, round)}
}

// startMatch seats a and b, by an invite, in a match that one round wins.
func startMatch(t *testing.T, a, b *tab) (room, invite string) {
	t.Helper()
	invite = a.must(t, wire.Request{Op: "challenge", Options: map[string]int{"first_to": 1}}).Challenge
	room = b.must(t, wire.Request{Op: "accept", Challenge: invite}).Topic
	a.must(t, inRoom("watch", room))
	b.must(t, inRoom("watch", room))
	return room, invite
}

// winMatch has a win such a match, and returns its record's id.
func winMatch(t *testing.T, a, b *tab, room string) string {
	t.Helper()
	a.must(t, picking(room, "rock", 1))
	b.must(t, picking(room, "lizard", 1))
	return viewOf[wire.Room[any]](b, room).Record
}
