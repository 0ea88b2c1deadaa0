package client

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/throwdown-games/throwdown/client/wire"
)

// maxEvents is how many a room keeps for a caller who has yet to take them.
const maxEvents = 1024

// topic is the newest view of something that the client watches, shared by its feeds.
// The client's lock guards it, and is held in all of this file but receive.
type topic struct {
	name    string
	view    []byte // never changed in place
	seq     int64
	live    bool  // the view came over the present link
	version int64 // counts the reasons to wake a feed
	changed chan struct{}
	feeds   int
	err     error // why it has ended
	audit   audit

	events   []json.RawMessage // the newest of them
	heard    int               // counts all the events that have come
	lastMove int64             // the highest seq of a move that was sent or acknowledged
}

func newTopic(name string) *topic { return &topic{name: name, changed: make(chan struct{})} }

func (t *topic) wake() {
	t.version++
	t.signal()
}

func (t *topic) signal() {
	close(t.changed)
	t.changed = make(chan struct{})
}

// receive applies a message and then passes on its answer. An error means that the link cannot be trusted.
func (c *Client) receive(l *link, message wire.Message) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := c.update(message); err != nil {
		return err
	}
	if call := l.pending[message.Re]; call != nil {
		delete(l.pending, message.Re)
		if call.answered != nil {
			call.answered(message)
		}
	}
	return nil
}

func (c *Client) update(message wire.Message) (err error) {
	t, view := c.topics[message.Topic], []byte(message.Data)
	switch {
	case t == nil:
		return nil
	case message.Type == wire.TypeGone:
		c.drop(t, ErrGone)
		return nil
	case message.Type == wire.TypeState:
		// Passing it through Apply spells it as a patched view is spelled, so that the two compare.
		view, err = wire.Apply([]byte("{}"), view)
		t.noteAck(view)
	case message.Type != wire.TypePatch || !t.live:
		return nil
	case message.Seq != t.seq+1:
		return fmt.Errorf("patch %d follows %d", message.Seq, t.seq)
	default:
		view, err = wire.Apply(t.view, view)
	}
	if err != nil {
		return err
	}
	t.events, t.heard = append(t.events, message.Events...), t.heard+len(message.Events)
	t.events = t.events[max(0, len(t.events)-maxEvents):]
	if !t.live || !bytes.Equal(view, t.view) || len(message.Events) > 0 {
		t.audit.see(view, message.Type == wire.TypePatch, c.link.nextOp(t.name) == "act")
		t.wake()
	}
	t.view, t.seq, t.live = view, message.Seq, true
	return nil
}

// noteAck lets moves be numbered on from those of the player's earlier connections.
func (t *topic) noteAck(view []byte) {
	var room struct{ Ack int64 }
	_ = json.Unmarshal(view, &room) // a feed reports a view that does not fit
	t.lastMove = max(t.lastMove, room.Ack)
}

// drop ends a topic and its feeds.
func (c *Client) drop(t *topic, reason error) {
	if t.err == nil {
		t.err = reason
		delete(c.topics, t.name)
		t.signal()
	}
}

func (c *Client) unwatch(name string) {
	if c.link != nil {
		_ = c.link.send(wire.Request{Op: "unwatch", Topic: name}, nil) // at worst, messages come and are ignored
	}
}
