package record

import (
	"context"
	"errors"
	"fmt"

	"github.com/throwdown-games/throwdown/hub/internal/journal"
	"github.com/throwdown-games/throwdown/hub/internal/record/history"
	"github.com/throwdown-games/throwdown/hub/internal/room/roomstore"
	"github.com/throwdown-games/throwdown/hub/internal/store"
)

// Check is the [store.Checker] of rooms, histories and records, with the whole chains of their journals.
func Check(ctx context.Context, s store.Store, key string) error {
	newest, err := journalAt(ctx, s, key)
	if err != nil {
		return err
	}
	if _, err := NewArchive(s, 0).inputs(ctx, newest); err != nil {
		return fmt.Errorf("%s: %w", key, err)
	}
	return errors.Join(chunks.Check(ctx, s, key), endings.Check(ctx, s, key),
		redactions.Check(ctx, s, key), backfills.Check(ctx, s, key), history.Check(ctx, s, key))
}

// journalAt returns the journal that an item needs, or an empty one.
func journalAt(ctx context.Context, s store.Store, key string) (none journal.Journal, err error) {
	if id, is := documents.ID(key); is {
		game, _, err := documents.Get(ctx, s, id)
		if err != nil {
			return none, err
		}
		return game.Journal, nil
	}
	id, is := roomstore.ID(key)
	if !is {
		return none, nil
	}
	room, _, err := roomstore.Get(ctx, s, id)
	switch {
	case errors.Is(err, store.ErrNotFound): // it was set aside
		return none, nil
	case err != nil || !room.Ended.IsZero(): // a finished game's chunks expire with its record
		return none, err
	}
	return room.Journal, nil
}
