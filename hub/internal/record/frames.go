package record

import (
	"encoding/json"
	"errors"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/engine"
)

// Film is a game as a spectator saw it: the opening view, and a patch for each change.
type Film struct {
	View      json.RawMessage `json:"view"`
	Frames    []Frame         `json:"frames"`
	Truncated bool            `json:"truncated,omitempty"`
}

// Frame is one change, at its time in the game.
type Frame struct {
	MS    int64           `json:"ms"`
	Patch json.RawMessage `json:"patch"`
}

// Shoot replays a record and films it.
func Shoot(record *engine.Record, game engine.Game) (*Film, error) {
	film := &Film{Frames: []Frame{}, Truncated: record.Truncated}
	room := wire.Room[any]{Game: record.Game, Status: wire.Playing, Seats: map[string]wire.Seat{}}
	for seat, player := range record.Players {
		room.Seats[string(seat)] = wire.Seat{ID: player.ID, Name: player.Name}
	}
	var last []byte
	var viewErr error
	_, err := record.Replay(game, func(ms int64, session *engine.Session) {
		room.State = session.View(engine.Spectator)
		if result := session.Result(); result.Over {
			room.Status, room.Winner = wire.Over, string(result.Winner)
		}
		view, err := json.Marshal(room)
		if err != nil {
			viewErr = err
			return
		}
		if last == nil {
			film.View = view
		} else if patch := wire.AppendDiff(nil, last, view); len(patch) > 0 {
			film.Frames = append(film.Frames, Frame{MS: ms, Patch: patch})
		}
		last = view
	})
	return film, errors.Join(err, viewErr)
}
