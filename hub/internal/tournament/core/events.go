package core

import (
	"time"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/hub/internal/op"
)

// Event is one of the types below.
type Event interface{ event() }

type (
	// Loaded brings the stored tournament and its players' names, or why it cannot be had.
	Loaded struct {
		Document *Document
		Names    map[string]string
		Err      error
	}
	// Request is answered exactly once.
	Request struct {
		Ticket  any // comes back in the answer
		Op      op.Op
		Player  string
		Conn    any // tells a player's connections apart
		Subject string
	}
	// Wake says that [Effects.WakeAt] may have come.
	Wake struct{}
	// Saved ends the save that is under way. After any error but the room's ErrMoved, it may have gone through.
	Saved struct{ Err error }
	// Doubt gives reason to think that another node may own the tournament.
	Doubt struct{}
	// Renamed brings a player's name.
	Renamed struct{ Player, Name string }
	// Checked ends a [Check]. With no result, the match goes on, unless it is lost for good.
	Checked struct {
		Room   string
		Result *wire.Result
		Lost   bool
		Err    error
	}
)

func (Loaded) event()  {}
func (Request) event() {}
func (Wake) event()    {}
func (Saved) event()   {}
func (Doubt) event()   {}
func (Renamed) event() {}
func (Checked) event() {}

// Effects are to be carried out in the order of these fields.
type Effects struct {
	Views   []View
	Answers []Answer
	// Dismiss ends every subscription.
	Dismiss bool
	// Entered is those whose names are needed from now on.
	Entered  []string
	Announce *Announcement
	Checks   []Check
	// Save is to replace the stored tournament, if that has the same owner. It never changes afterwards.
	Save   *Document
	WakeAt time.Time
	// Idle says that the tournament may leave memory, unless an event is on its way.
	Idle bool
}

// View is all that a watcher is to see.
type View struct {
	Player string
	JSON   []byte
}

// Answer ends a request.
type Answer struct {
	Ticket any
	Err    error
	// Reply is an [Announcement] for one who has entered, and a list of [Row] for the standings.
	// After a name is reset, it is whether that player still takes part.
	Reply any
}

// Announcement is for the lists of some players: those who belong to the tournament, and those who no longer do.
type Announcement struct {
	Summary
	Host    string   `json:"host"`
	Players []string `json:"players,omitempty"`
	Removed []string `json:"removed,omitempty"`
}

// Check asks how a match stands, after some steps that are safe to repeat.
type Check struct {
	Room string
	// Players, if set, are those to start the match with, unless it exists. Masked are among them.
	Players, Masked []string
	// Removed are to leave it.
	Removed []string
	End     bool
}

// Row is one line of the whole standings.
type Row struct {
	ID string `json:"id"`
	wire.Standing
}
