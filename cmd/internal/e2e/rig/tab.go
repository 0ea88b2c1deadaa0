package rig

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

// Patience is how long a tab waits for a message before its test fails.
const Patience = 30 * time.Second

// Tab is one player's WebSocket. It reads only while it is asked to, and from one goroutine at a time.
type Tab struct {
	Conn   *websocket.Conn
	Cookie string
	Client *http.Client // may be nil
	views  map[string][]byte
	lastID int64
	OnView func(topic string) // may be nil
	whole  bool               // the last view came as a state, not as a patch
}

// NewTab connects a new player.
func NewTab(t *testing.T, url string) *Tab {
	t.Helper()
	c := &Tab{}
	c.Connect(t, url)
	t.Cleanup(func() { _ = c.Conn.CloseNow() })
	return c
}

// Connect replaces the connection, keeps the cookie, and reads the view of "me".
func (c *Tab) Connect(t *testing.T, url string) {
	t.Helper()
	require.NoError(t, c.Dial(t.Context(), url))
}

// Dial is Connect for a server that may refuse.
func (c *Tab) Dial(ctx context.Context, url string) error {
	if c.Conn != nil {
		_ = c.Conn.CloseNow()
	}
	ctx, cancel := context.WithTimeout(ctx, Patience)
	defer cancel()
	options := &websocket.DialOptions{HTTPClient: c.Client, HTTPHeader: http.Header{"Cookie": {c.Cookie}}}
	conn, response, err := websocket.Dial(ctx, url+"/ws", options) //nolint:bodyclose // the socket owns it
	if err != nil {
		return err
	}
	for _, cookie := range response.Cookies() {
		c.Cookie = cookie.Name + "=" + cookie.Value
	}
	c.Conn, c.views = conn, map[string][]byte{}
	return c.Await(func() bool { return c.views[wire.TopicMe] != nil })
}

// Read reads one message, and applies it to its view.
func (c *Tab) Read() (message wire.Message, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	defer cancel()
	if err := wsjson.Read(ctx, c.Conn, &message); err != nil {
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
	c.whole = message.Type == wire.TypeState
	if c.OnView != nil {
		c.OnView(message.Topic)
	}
	return message, err
}

// Await reads until done holds.
func (c *Tab) Await(done func() bool) error {
	for deadline := time.Now().Add(Patience); !done(); {
		if time.Now().After(deadline) {
			return fmt.Errorf("still waiting, with the views %s", c.views)
		}
		if _, err := c.Read(); err != nil {
			return err
		}
	}
	return nil
}

// Drain reads to the connection's end, and returns why it ended.
func (c *Tab) Drain() error { return c.Await(func() bool { return false }) }

// Send does not wait for the answer.
func (c *Tab) Send(request wire.Request) error {
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	defer cancel()
	return wsjson.Write(ctx, c.Conn, request)
}

// Ask returns a request's answer. A refusal is a [*wire.Error].
func (c *Tab) Ask(request wire.Request) (answer wire.Message, err error) {
	c.lastID++
	request.ID = c.lastID
	for err = c.Send(request); err == nil && answer.Re != request.ID; {
		answer, err = c.Read()
	}
	if err == nil && answer.Type == wire.TypeError {
		err = answer.Code.Errorf("%s got %s: %s", request.Op, answer.Code, answer.Message)
	}
	return answer, err
}

// Must is Ask that fails the test on a refusal.
func (c *Tab) Must(t *testing.T, request wire.Request) wire.Message {
	t.Helper()
	answer, err := c.Ask(request)
	require.NoError(t, err)
	return answer
}

// Me returns the newest view of "me".
func (c *Tab) Me() wire.Me { return ViewOf[wire.Me](c, wire.TopicMe) }

// ViewOf returns a topic's newest view, which must have come.
func ViewOf[V any](c *Tab, topic string) (view V) {
	if err := json.Unmarshal(c.views[topic], &view); err != nil {
		panic(fmt.Sprintf("the view of %q is %q: %v", topic, c.views[topic], err))
	}
	return view
}

// Opening is the request for a solo game.
func Opening(game string) wire.Request { return wire.Request{Op: "open", Game: game} }

// Renaming is the request for a new name.
func Renaming(name string) wire.Request { return wire.Request{Op: "name", Name: &name} }

// InRoom is a request that needs only a room.
func InRoom(op, room string) wire.Request {
	return wire.Request{Op: op, Topic: room}
}

// Picking is the request to pick a shape.
func Picking(room, shape string, round int) wire.Request {
	return wire.Request{Op: "act", Topic: room, Move: shape, Args: fmt.Appendf(nil, `{"round":%d}`, round)}
}

// StartMatch seats a and b, by an invite, in a match that one round wins.
func StartMatch(t *testing.T, a, b *Tab) (room, invite string) {
	t.Helper()
	invite = a.Must(t, wire.Request{Op: "challenge", Options: map[string]int{"first_to": 1}}).Challenge
	room = b.Must(t, wire.Request{Op: "accept", Challenge: invite}).Topic
	a.Must(t, InRoom("watch", room))
	b.Must(t, InRoom("watch", room))
	return room, invite
}

// WinMatch has a win such a match, and returns its record's id.
func WinMatch(t *testing.T, a, b *Tab, room string) string {
	t.Helper()
	a.Must(t, Picking(room, "rock", 1))
	b.Must(t, Picking(room, "lizard", 1))
	return ViewOf[wire.Room[any]](b, room).Record
}
