package relay

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/hub/internal/op"
	"github.com/throwdown-games/throwdown/hub/internal/room/core"
	"github.com/throwdown-games/throwdown/hub/internal/store"
)

// Message is what nodes say to each other about a room. Two releases run side
// by side in an upgrade, so kinds and fields may be added, but not changed.
type Message struct {
	Kind string `json:"kind"`
	Room string `json:"room,omitempty"`
	// Link is the mirror's attachment that the message belongs to, and Call its request.
	Link int64 `json:"link,omitempty"`
	Call int64 `json:"call,omitempty"`

	Seats   []string `json:"seats,omitempty"`
	Players []string `json:"players,omitempty"`

	// Player makes a request, or is the one whom a view is for. The spectators' view has none.
	Player   string `json:"player,omitempty"`
	Op       op.Op  `json:"op,omitempty"`
	Watching bool   `json:"watching,omitempty"`
	op.Details

	View   json.RawMessage   `json:"view,omitempty"`
	Events []json.RawMessage `json:"events,omitempty"`
	Fault  *fault            `json:"fault,omitempty"`
	Reply  json.RawMessage   `json:"summary,omitempty"`
}

// The kinds of message.
const (
	// To a room's owner.
	kindAttach  = "attach" // the Players watch from this node, whoever did before
	kindDetach  = "detach"
	kindRequest = "request"
	kindTaken   = "taken" // the sender has made itself the owner

	// To a mirror.
	kindView     = "view"     // whole, so that any one of them repairs a mirror
	kindUnseated = "unseated" // the Player is shown the spectators' view from here on
	kindAnswer   = "answer"
	kindMoved    = "moved" // look for the owner again
	kindReset    = "reset" // all of the receiver's links to the sender are gone
	kindBye      = "bye"   // the sender has left, and the requests that it has not answered had no effect
)

// fault is an error between nodes.
type fault struct {
	Cause   string    `json:"cause,omitempty"`
	Code    wire.Code `json:"code,omitempty"`
	Message string    `json:"message"`
}

var causes = map[string]error{"moved": core.ErrMoved, "missing": store.ErrNotFound, "damaged": store.ErrDamaged}

func faultOf(err error) *fault {
	if err == nil {
		return nil
	}
	if errors.Is(err, core.ErrStopped) { // its next owner will take the request
		err = core.ErrMoved
	}
	if refusal, is := errors.AsType[*wire.Error](err); is {
		return &fault{Code: refusal.Code, Message: refusal.Message}
	}
	for name, cause := range causes {
		if errors.Is(err, cause) {
			return &fault{Cause: name, Message: err.Error()}
		}
	}
	return &fault{Message: err.Error()}
}

func (f *fault) err() error {
	switch {
	case f == nil:
		return nil
	case f.Code != "":
		return &wire.Error{Code: f.Code, Message: f.Message}
	case causes[f.Cause] != nil:
		return fmt.Errorf("%w, says its owner: %s", causes[f.Cause], f.Message)
	}
	return errors.New(f.Message)
}
