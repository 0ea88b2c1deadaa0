// Package compact reads the frames of [wire.CompactSubprotocol]. Package client uses it by itself,
// so it is only for a program that has a WebSocket of its own.
package compact

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/throwdown-games/throwdown/client/wire"
)

// Decoder turns one connection's frames into messages. It must be given all of them, in order. The zero value is ready for use.
type Decoder struct {
	channels map[int64]*channel
}

type channel struct {
	topic string
	seq   int64
	paths [][]string
}

// Text decodes a text frame, of either subprotocol.
func (d *Decoder) Text(frame []byte) (wire.Message, error) {
	var m struct {
		wire.Message
		Channel int64 `json:"channel"`
	}
	if err := json.Unmarshal(frame, &m); err != nil {
		return wire.Message{}, err
	}
	if m.Channel != 0 {
		if d.channels == nil {
			d.channels = map[int64]*channel{}
		}
		d.channels[m.Channel] = &channel{topic: m.Topic, paths: [][]string{{"data"}, {"events"}}}
	}
	for _, c := range d.channels {
		if m.Seq != 0 && c.topic == m.Topic {
			c.seq = m.Seq
		}
	}
	return m.Message, nil
}

// Binary decodes a binary frame, which is always a patch.
func (d *Decoder) Binary(frame []byte) (wire.Message, error) {
	r := &reader{rest: frame}
	m := wire.Message{Type: wire.TypePatch}
	number := next[int64](r)
	if number < 0 {
		number, m.Re = -number, next[int64](r)
	}
	c := d.channels[number]
	if c == nil {
		return wire.Message{}, errors.Join(r.err, fmt.Errorf("no state has had channel %d", number))
	}
	data := &tree{key: "data"}
	message := &tree{children: []*tree{data}}
	for len(r.rest) > 0 {
		c.readChange(r, message)
	}
	if events := message.child("events").value; events != nil && r.err == nil {
		r.err = json.Unmarshal(events, &m.Events)
	}
	if r.err != nil {
		return wire.Message{}, r.err
	}
	c.seq++
	m.Topic, m.Seq, m.Data = c.topic, c.seq, data.appendJSON(nil)
	return m, nil
}

func (c *channel) readChange(r *reader, message *tree) {
	var path []string
	switch r.major() {
	case majorArray:
		for entries := r.enter(); r.more(entries); entries -= 2 {
			c.paths = append(c.paths, append(c.readPath(r), next[string](r)))
		}
		return
	case majorText:
		key := next[string](r)
		path = append(c.readPath(r), key)
	default:
		path = c.readPath(r)
	}
	for _, key := range path {
		message = message.child(key)
	}
	message.value = r.appendJSON(nil, 0)
}

func (c *channel) readPath(r *reader) []string {
	n := next[int64](r)
	if n < 0 {
		n = 23 - n
	}
	if n < 0 || n >= int64(len(c.paths)) {
		r.fail(fmt.Errorf("there is no path %d", n))
		return nil
	}
	return slices.Clip(c.paths[n])
}

// tree is a JSON value, or else an object that keeps its keys in the order in which they came.
type tree struct {
	key      string
	value    []byte
	children []*tree
}

func (t *tree) child(key string) *tree {
	for _, child := range slices.Backward(t.children) {
		if child.key == key {
			return child
		}
	}
	t.children = append(t.children, &tree{key: key})
	return t.children[len(t.children)-1]
}

func (t *tree) appendJSON(dst []byte) []byte {
	if t.value != nil {
		return append(dst, t.value...)
	}
	dst = append(dst, '{')
	for i, child := range t.children {
		if i > 0 {
			dst = append(dst, ',')
		}
		key, _ := json.Marshal(child.key) // a string cannot fail
		dst = child.appendJSON(append(append(dst, key...), ':'))
	}
	return append(dst, '}')
}
