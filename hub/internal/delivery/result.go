package delivery

import (
	"context"
	"errors"
	"time"

	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/hub/internal/players"
	"github.com/throwdown-games/throwdown/hub/internal/room"
	"github.com/throwdown-games/throwdown/hub/internal/room/core"
	"github.com/throwdown-games/throwdown/hub/internal/room/roomstore"
	"github.com/throwdown-games/throwdown/hub/internal/store"
)

// Result is package hub's, as it is stored.
type Result struct {
	Game    string                        `json:"game"`
	Room    string                        `json:"room"`
	Record  string                        `json:"record"`
	Winner  engine.Seat                   `json:"winner,omitempty"`
	Ranks   map[engine.Seat]int           `json:"ranks,omitempty"`
	Reason  engine.Reason                 `json:"reason,omitempty"`
	Players map[engine.Seat]engine.Player `json:"players"`
	Users   map[engine.Seat]string        `json:"users"`
	Key     string                        `json:"key,omitempty"`
	Ended   time.Time                     `json:"ended"`
}

// ResultOf describes a finished game. After an error it lacks only the users that could not be read.
func ResultOf(ctx context.Context, people *players.Service, roomID string, game *core.Finished) (result Result, err error) {
	outcome := game.Record.Result
	result = Result{
		Game: game.Record.Game, Room: roomID, Record: game.ID, Winner: outcome.Winner, Ranks: outcome.Ranks, Reason: outcome.Reason,
		Players: game.Record.Players, Users: map[engine.Seat]string{}, Key: game.Key, Ended: game.Ended.UTC(),
	}
	for seat, seated := range result.Players {
		player, _, readErr := people.Get(ctx, seated.ID)
		if readErr != nil {
			err = errors.Join(err, readErr)
		} else if player.User != "" {
			result.Users[seat] = player.User
		}
	}
	return result, err
}

var errNeverStood = errors.New("the room has gone on without this result")

// confirm returns a note's result, once that is known to stand.
func (s *Service) confirm(ctx context.Context, id string, n *note, saved bool) (*Result, error) {
	if !saved {
		if err := s.askRoom(ctx, id, n); err != nil {
			return nil, err
		}
	}
	game, err := s.Archive.Filed(ctx, id)
	if err != nil {
		return nil, err
	}
	result, err := ResultOf(ctx, s.Players, n.Room, game)
	return &result, err
}

// askRoom follows a room's records back to the one with the note's number. It looks in the store first, so as to load no room in vain.
func (s *Service) askRoom(ctx context.Context, id string, n *note) error {
	stored, _, err := roomstore.Get(ctx, s.Store, n.Room)
	switch {
	case errors.Is(err, store.ErrNotFound):
		s.Log.Error("a result is not delivered, because its room is gone and cannot confirm it", "room", n.Room, "record", id)
		return errNeverStood
	case err != nil:
		return err
	case stored.Finished < n.Number:
		return errNotYet
	}
	summary, err := room.Describe(ctx, s.Topics, n.Room)
	if err != nil {
		return err
	} else if summary.Finished < n.Number {
		return errNotYet
	}
	stood := summary.LastRecord
	for range summary.Finished - n.Number {
		later, err := s.Archive.Filed(ctx, stood)
		if err != nil {
			return err
		}
		stood = later.Previous
	}
	if stood != id {
		return errNeverStood
	}
	return nil
}
