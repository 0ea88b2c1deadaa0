package hubtest

import (
	"encoding/json"
	"errors"
	"fmt"
	"time"

	jsonpatch "github.com/evanphx/json-patch/v5"

	"github.com/throwdown-games/throwdown/hub/internal/tournament"
)

// Request is a client's message, without its id.
type Request map[string]any

// Message is a frame from the server.
type Message struct {
	Type      string            `json:"type"`
	Topic     string            `json:"topic"`
	Seq       int               `json:"seq"`
	Re        int               `json:"re"`
	Data      json.RawMessage   `json:"data"`
	Events    []json.RawMessage `json:"events"`
	Code      string            `json:"code"`
	Message   string            `json:"message"`
	Challenge string            `json:"challenge"`
	Key       string            `json:"key"`

	Raw   string    `json:"-"` // as text
	Frame []byte    `json:"-"` // as it came
	At    time.Time `json:"-"`
}

type view struct {
	seq  int
	raw  []byte
	tree any
}

// inbox is what a connection has been told. It holds the server to the protocol's invariants.
type inbox struct {
	key     string
	frames  []Message
	views   map[string]view
	pending map[int]Request
	answers map[int]Message
}

// receive takes one frame and its text, and returns the invariant that it broke, if any.
func (in *inbox) receive(raw, frame []byte) error {
	m := Message{Raw: string(raw), Frame: frame, At: time.Now()}
	if err := json.Unmarshal(raw, &m); err != nil {
		return err
	}
	if m.Type == "key" && in.key == "" && len(in.frames) == 0 {
		in.key = m.Key
		return nil
	}
	in.frames = append(in.frames, m)
	if len(in.frames) == 1 && (m.Type != "state" || m.Topic != "me") {
		return errors.New("the first message is not the state of me")
	}
	return errors.Join(in.apply(m), in.answer(m))
}

func (in *inbox) apply(m Message) error {
	switch m.Type {
	case "state":
		if !in.wants(m.Topic) {
			return errors.New("a state for a topic that is not watched")
		}
		if m.Events != nil {
			return errors.New("a state with events")
		}
		return in.show(m, m.Data)
	case "patch":
		return in.patch(m)
	case "gone":
		delete(in.views, m.Topic)
	case "error":
		if m.Code == "" || m.Message == "" {
			return errors.New("an error needs a code and a message")
		}
	case "ok":
		if m.Re == 0 {
			return errors.New("an ok that answers nothing")
		}
	default:
		return errors.New("an unknown type")
	}
	return nil
}

func (in *inbox) wants(topic string) bool {
	for _, request := range in.pending {
		if request["op"] == "open" || request["op"] == "host" || request["op"] == "enter" || request["op"] == "watch" && request["topic"] == topic {
			return true
		}
	}
	_, watched := in.views[topic]
	return watched || len(in.frames) == 1
}

func (in *inbox) patch(m Message) error {
	before, watched := in.views[m.Topic]
	if !watched {
		return errors.New("a patch before the state, or after the topic ended")
	}
	after, err := jsonpatch.MergePatch(before.raw, m.Data)
	if err != nil {
		return err
	}
	err = in.show(m, after)
	if m.Seq != before.seq+1 {
		return fmt.Errorf("seq %d follows %d", m.Seq, before.seq)
	}
	if len(m.Events) > 0 && string(m.Data) == "{}" {
		return err
	}
	return errors.Join(err, checkOnlyChanges(decode(m.Data), before.tree))
}

func (in *inbox) show(m Message, raw []byte) error {
	tree := decode(raw)
	in.views[m.Topic] = view{seq: m.Seq, raw: raw, tree: tree}
	return checkNoBlanks(tree)
}

func (in *inbox) answer(m Message) error {
	if m.Re == 0 {
		return nil
	}
	request, pending := in.pending[m.Re]
	if !pending {
		return errors.New("a second answer, or one to a request that this connection never made")
	}
	delete(in.pending, m.Re)
	in.answers[m.Re] = m
	if m.Type == "error" {
		return nil
	}
	topic, _ := request["topic"].(string)
	switch request["op"] {
	case "unwatch":
		delete(in.views, topic)
	case "leave":
		if !tournament.IsID(topic) {
			delete(in.views, topic)
		}
	case "open", "host", "enter":
		return in.checkShown(m.Topic)
	case "watch":
		return in.checkShown(topic)
	}
	return nil
}

func (in *inbox) checkShown(topic string) error {
	if _, shown := in.views[topic]; !shown {
		return errors.New("an ok before the state that it promises")
	}
	return nil
}
