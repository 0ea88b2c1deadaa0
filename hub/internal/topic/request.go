package topic

import (
	"encoding/json"

	"github.com/throwdown-games/throwdown/hub/internal/op"
)

// Request is one thing that a connection asks of a topic. A connection has one
// at a time under way on each topic, which is what bounds the topic's inbox.
type Request struct {
	Op     op.Op
	Player string
	Sub    *Sub // nil if the connection does not watch the topic
	// Re is the id that a patch may answer, or 0.
	Re int64
	op.Details
	// Done, which may be nil, is called once, after the views that show the
	// request's effect. It must not wait. Answered says that a patch carried Re.
	Done func(answered bool, err error)

	// Handler is set by whoever takes the request, if those that follow a watch may go straight there.
	Handler Handler
	// Reply is what the answer holds besides: after a leave, the room's summary.
	Reply json.RawMessage
}

// Handler takes the requests of those who watch one topic. Post never waits.
type Handler interface{ Post(*Request) }

// Finish calls Done, unless it has been called.
func (r *Request) Finish(answered bool, err error) {
	if done := r.Done; done != nil {
		r.Done = nil
		done(answered, err)
	}
}

// Await sends a request, and waits for its answer. No loop may call it.
func (r *Request) Await(send func(*Request)) error {
	done := make(chan error, 1)
	r.Done = func(_ bool, err error) { done <- err }
	send(r)
	return <-done
}

// Refuse answers a request with an error.
func (r *Request) Refuse(err error) { r.Finish(false, err) }
