package core

import (
	"encoding/json"
	"time"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/hub/internal/op"
)

// Event is one of the types below.
type Event interface{ event() }

type (
	// Loaded brings the stored room and the names in its seats, or why it cannot be had.
	Loaded struct {
		Game   Restored
		Names  map[string]string
		Tenure uint64 // as it was before the read
		Err    error
	}
	// Request is answered exactly once.
	Request struct {
		Ticket any // comes back in the answer
		Op     op.Op
		Player string
		Conn   any // tells a player's connections apart; nil if this one does not watch the room
		op.Details
	}
	// Wake says that [Effects.WakeAt] may have come.
	Wake struct{}
	// Saved ends the save that is under way. After any error but [ErrMoved], it may have gone through.
	Saved struct{ Err error }
	// Lease gives reason to doubt that this node owns the room. Tenure is 0 while
	// others may take the node for dead, and has a new value after each such lapse.
	Lease struct{ Tenure uint64 }
	// Pressure says whether the server's saves are behind.
	Pressure struct{ Behind bool }
	// Renamed brings a player's name.
	Renamed struct{ Player, Name string }
)

func (Loaded) event()   {}
func (Request) event()  {}
func (Wake) event()     {}
func (Saved) event()    {}
func (Lease) event()    {}
func (Pressure) event() {}
func (Renamed) event()  {}

// Effects are to be carried out in the order of these fields.
type Effects struct {
	Fault *Fault
	// TickedLate is by how much, if the step was a tick.
	TickedLate *time.Duration
	// Promised is a record whose id is shown before it is filed.
	Promised    *Finished
	Updates     []Update
	SeatChanges []SeatChange
	Answers     []Answer
	// Players, if set, are the people who now have seats.
	Players []string
	// Listing, if set, is what the lobby may show from now on: nothing, if it is zero.
	Listing *Listing
	// Dismiss ends every subscription.
	Dismiss bool
	// Announce, if set, is for the players' lists, and Filed for the host. Both have been saved.
	Announce *Summary
	Filed    []*Finished
	Save     *Save
	Unsaved  Unsaved
	WakeAt   time.Time
	// Idle says that the room may leave memory, unless an event is on its way.
	Idle bool

	patches []byte // holds those of Updates
}

func (e *Effects) reset() {
	clear(e.Answers)
	*e = Effects{Updates: e.Updates[:0], Answers: e.Answers[:0], patches: e.patches[:0]}
}

// Fault is for the operator's log.
type Fault struct {
	What, Game string
	Cause      error
}

// Update is a change to what a seated player sees or, with no player, the spectators.
type Update struct {
	Player string
	Patch  []byte // the spectators get none, since their crowd makes its own
	Events []json.RawMessage
	View   *View
	Status wire.Status
	// Within is how long the patch may wait for others.
	Within time.Duration
}

// SeatChange moves a player's connections to their seat's view or, without one, to the spectators'.
type SeatChange struct {
	Player string
	Conns  []any
	View   *View
}

// Answer ends a request.
type Answer struct {
	Ticket any
	Err    error
	// Shown says that this step's updates show the request's effect.
	Shown bool
	// View is where a seated player's watch starts from.
	View *View
	// Summary is the room after a leave or a join.
	Summary *Summary
}

// Listing is a running game, for the lobby.
type Listing struct {
	wire.Listing
	Solo bool
	// Practice has no end.
	Practice bool
}

// Unsaved is a room's oldest change that must be kept, and is not yet.
type Unsaved struct {
	Since time.Time // zero if there is none
	Shown bool
	// Failed says that the store has refused it, which may be the fault of this one room.
	Failed bool
}

// Save is one write of the room, to be ended by [Saved]. One is under way at a time.
type Save struct {
	// Chunks and Records go first, so that nothing names one that is missing.
	Chunks  []Chunk
	Records []*Finished
	// Inputs are to be appended to the stored room, if there is no Document to replace it.
	Inputs   []byte
	Document *Document
	// Owner is whom the stored room must still name.
	Owner Ownership
	// Unhurried says that nobody waits for it.
	Unhurried bool
}
