package room

import (
	"encoding/json"

	"github.com/throwdown-games/throwdown/hub/internal/topic"
)

// Op is what a Request asks for.
type Op int

// The ops mean what they do in the protocol.
const (
	Watch Op = iota
	Unwatch
	Act
	Start
	Restart
	Leave
)

// Request is one thing that a connection asks of a room. A connection has one
// at a time under way in each room, which is what bounds the room's inbox.
type Request struct {
	Op     Op
	Player string
	Sub    *topic.Sub // nil if the connection does not watch the room
	// Re is the id that a patch may answer, or 0.
	Re   int64
	Move string
	Args json.RawMessage
	// Done, which may be nil, is called once, after the views that show the
	// request's effect. It must not wait. Answered says that a patch carried Re.
	Done func(answered bool, err error)

	// Room is where the request went, for those that follow it.
	Room *Room
	// Summary is the room after a Leave.
	Summary Summary
}

func (r *Request) finish(answered bool, err error) {
	if r == nil || r.Done == nil {
		return
	}
	done := r.Done
	r.Done = nil
	done(answered, err)
}

// Refuse answers a request that reached no room.
func (r *Request) Refuse(err error) { r.finish(false, err) }
