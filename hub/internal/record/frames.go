package record

import (
	"encoding/json"
	"errors"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/hub/internal/room/core"
)

// Replay is a game as a spectator saw it: the opening view, and a patch for each change.
type Replay struct {
	View      json.RawMessage `json:"view"`
	Frames    []Frame         `json:"frames"`
	Truncated bool            `json:"truncated,omitempty"`
}

// Frame is one change, at its time in the game.
type Frame struct {
	MS    int64           `json:"ms"`
	Patch json.RawMessage `json:"patch"`
	// Events are those that everybody was sent.
	Events []json.RawMessage `json:"events,omitempty"`
}

// Render plays a record again, for a viewer.
func Render(record *engine.Record, game engine.Game) (*Replay, error) {
	replay := &Replay{Frames: []Frame{}, Truncated: record.Truncated}
	room := wire.Room[any]{Game: record.Game, Status: wire.Playing, Seats: map[string]wire.Seat{}}
	for seat, player := range record.Players {
		room.Seats[string(seat)] = wire.Seat{ID: player.ID, Name: player.Name, Bot: player.Bot}
	}
	var last []byte
	var viewErr error
	_, err := record.Replay(game, func(ms int64, session *engine.Session) {
		room.State = session.View(engine.Spectator)
		if result := session.Result(); result.Over {
			room.Status, room.Winner = wire.Over, string(result.Winner)
			if len(record.Players) > 1 {
				room.Reason, room.Ranks = wire.Reason(session.Reason()), map[string]int{}
				for seat, rank := range session.Ranks() {
					room.Ranks[string(seat)] = rank
				}
			}
		}
		view, err := json.Marshal(room)
		if err != nil {
			viewErr = err
			return
		}
		if last == nil {
			replay.View = view
		} else {
			replay.add(ms, wire.AppendDiff(nil, last, view), session.Events())
		}
		last = view
	})
	return replay, errors.Join(err, viewErr)
}

func (r *Replay) add(ms int64, patch []byte, emitted []engine.Event) {
	events, _ := core.AppendEvents(nil, emitted) // the room has logged what it dropped
	frame := Frame{MS: ms, Patch: patch, Events: events.For(engine.Spectator)}
	if len(patch) == 0 {
		frame.Patch = []byte("{}")
	}
	if len(patch) > 0 || len(frame.Events) > 0 {
		r.Frames = append(r.Frames, frame)
	}
}
