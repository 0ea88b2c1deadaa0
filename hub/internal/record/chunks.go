package record

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/hub/internal/journal"
	"github.com/throwdown-games/throwdown/hub/internal/room/core"
	"github.com/throwdown-games/throwdown/hub/internal/room/roomstore"
	"github.com/throwdown-games/throwdown/hub/internal/store"
)

var (
	chunks = store.Kind[core.Chunk]{Name: "chunk", Version: 1}
	// An ending, under its game's [core.GameID], keeps that game's chunks for as long as its record.
	endings = store.Kind[time.Time]{Name: "ending", Version: 1}
)

func (a *Archive) noteEnding(ctx context.Context, game *core.Finished) error {
	if game.Journal.Earlier == "" {
		return nil
	}
	_, _, err := endings.Update(ctx, a.store, core.GameID(game.Record.Seed), func(ended *time.Time) error {
		*ended = game.Ended
		return nil
	})
	return err
}

// needs reports whether a record or a room may still use a chunk.
func (a *Archive) needs(ctx context.Context, part *core.Chunk) bool {
	// The room first: by the time that it has gone on to another game, the ending has been stored.
	room, _, err := roomstore.Get(ctx, a.store, part.Room)
	if !errors.Is(err, store.ErrNotFound) && (err != nil || (core.GameID(room.Seed) == part.Game && room.Ended.IsZero())) {
		return true
	}
	_, _, err = endings.Get(ctx, a.store, part.Game)
	return !errors.Is(err, store.ErrNotFound)
}

// maxInputs bounds the memory that one record takes to serve. It is more than four times what eight fast seats make in ten minutes.
const maxInputs = 500_000

// inputs reads a journal, and stops once it has more than maxInputs.
func (a *Archive) inputs(ctx context.Context, newest journal.Journal) (inputs []engine.TimedInput, err error) {
	parts := []journal.Journal{newest}
	for id, unread := newest.Earlier, newest.Size; id != ""; {
		part, _, err := chunks.Get(ctx, a.store, id)
		if errors.Is(err, store.ErrNotFound) || (err == nil && unread <= 0) {
			err = fmt.Errorf("%w: the chain of its journal breaks at %s", store.ErrDamaged, id)
		}
		if err != nil {
			return nil, err
		}
		parts, id, unread = append(parts, part.Journal), part.Journal.Earlier, unread-max(1, len(part.Journal.Packed))
	}
	inputs = []engine.TimedInput{}
	for _, part := range slices.Backward(parts) {
		inputs, err = part.AppendInputs(inputs, 0)
		if err != nil {
			return nil, err
		}
		if len(inputs) > maxInputs {
			break
		}
	}
	return inputs, nil
}
