package topic

import (
	"context"

	"github.com/throwdown-games/throwdown/client/wire"
)

// ErrNoTopic is the answer for a name that no kind of topic has.
var ErrNoTopic = wire.ErrNotFound.Errorf("There is no such room.")

// ErrOutOfReach refuses a request on a room whose owner cannot be asked for now.
var ErrOutOfReach = wire.ErrUnavailable.Errorf("This game is out of reach at the moment. Try again.")

// Sender passes a request to the topic of that name. It never waits.
type Sender interface {
	Send(name string, request *Request)
}

// SenderFunc is a function as a [Sender].
type SenderFunc func(name string, request *Request)

// Send implements [Sender].
func (f SenderFunc) Send(name string, request *Request) { f(name, request) }

// Kinds is every kind of topic. Each registers itself before the first request.
type Kinds struct{ kinds []kind }

type kind struct {
	has func(name string) bool
	Sender
}

// Register adds a kind. The names that it has must need no escaping in JSON.
func (k *Kinds) Register(has func(name string) bool, sender Sender) {
	k.kinds = append(k.kinds, kind{has, sender})
}

// Ask sends the server's own request to a topic, and waits for the answer. No loop may call it.
func (k *Kinds) Ask(ctx context.Context, name string, request *Request) error {
	kind := k.Of(name)
	if kind == nil {
		return ErrNoTopic
	}
	answer := make(chan error, 1)
	request.Done = func(_ bool, err error) { answer <- err }
	kind.Send(name, request)
	select {
	case err := <-answer:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Of returns the kind that has a name, or nil.
func (k *Kinds) Of(name string) Sender {
	for _, kind := range k.kinds {
		if kind.has(name) {
			return kind.Sender
		}
	}
	return nil
}
