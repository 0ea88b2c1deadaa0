package room

import (
	"encoding/json"

	"github.com/throwdown-games/throwdown/hub/internal/topic"
)

// Op is what a Request asks for.
type Op int

// The ops mean what they do in the protocol. Their numbers pass between nodes, so new ones go last.
const (
	Watch Op = iota
	Unwatch
	Act
	Start
	Restart
	Leave
	// HandOver makes another node the room's owner.
	HandOver
)

// Door takes the requests of those who watch a room. Post never waits.
type Door interface{ Post(*Request) }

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
	// Successor is the node to hand over to.
	Successor string
	// Done, which may be nil, is called once, after the views that show the
	// request's effect. It must not wait. Answered says that a patch carried Re.
	Done func(answered bool, err error)

	// Room is where the request went, for those that follow it.
	Room Door
	// Summary is the room after a Leave.
	Summary Summary
}

// Finish calls Done, unless it has been called.
func (r *Request) Finish(answered bool, err error) {
	if r == nil || r.Done == nil {
		return
	}
	done := r.Done
	r.Done = nil
	done(answered, err)
}

// Refuse answers a request that reached no room.
func (r *Request) Refuse(err error) { r.Finish(false, err) }
