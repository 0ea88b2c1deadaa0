package record

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/throwdown-games/throwdown/hub/internal/names"
	"github.com/throwdown-games/throwdown/hub/internal/record/history"
	"github.com/throwdown-games/throwdown/hub/internal/room/core"
	"github.com/throwdown-games/throwdown/hub/internal/store"
)

// A redaction has the end of a game whose record was written again, which would otherwise put off its expiry.
var redactions = store.Kind[time.Time]{Name: "redaction", Version: 1}

// Erase takes a deleted player's name out of every record, also those that are filed later, and drops their history.
// It is safe to repeat, and must be repeated after an error. Records that [Archive.Backfill] has yet to reach are left to that.
func (a *Archive) Erase(ctx context.Context, player string) error {
	if err := a.histories.Close(ctx, player); err != nil {
		return err
	}
	var records []string
	walkErr := a.histories.Walk(ctx, player, history.Top, func(_ history.Position, entry history.Entry) bool {
		records = append(records, entry.Record)
		return true
	})
	for batch := range slices.Chunk(records, writesAtOnce) {
		if _, err := whichOf(batch, func(id string) (bool, error) { return false, a.redact(ctx, id, player) }); err != nil {
			return err
		}
	}
	if walkErr != nil {
		return walkErr
	}
	return a.histories.Clear(ctx, player)
}

// redact removes some players' names from a record, if there is one.
func (a *Archive) redact(ctx context.Context, id string, players ...string) error {
	_, _, err := documents.Update(ctx, a.store, id, func(game *core.Finished) error {
		if !removeNames(game, players) {
			return store.ErrUnchanged
		}
		return create(ctx, a.store, redactions, id, &game.Ended)
	})
	return err
}

// removeNames reports whether there were any. It leaves the map that it found as it was, since a room may share that.
func removeNames(game *core.Finished, players []string) (changed bool) {
	seats := maps.Clone(game.Record.Players)
	for seat, player := range seats {
		if slices.Contains(players, player.ID) && player.Name != names.Deleted {
			player.Name, changed = names.Deleted, true
			seats[seat] = player
		}
	}
	game.Record.Players = seats
	return changed
}

// sweepRedacted deletes the redacted records of games that ended before cutoff, and returns how many.
func (a *Archive) sweepRedacted(ctx context.Context, now, cutoff time.Time) (int, error) {
	return redactions.Sweep(ctx, a.store, store.Pass{Now: now, Thorough: true}, 0, func(id string, ended *time.Time) bool {
		if !ended.Before(cutoff) {
			return false
		}
		_, rev, err := documents.Get(ctx, a.store, id)
		if err == nil {
			err = documents.Delete(ctx, a.store, id, rev)
		}
		return err == nil || errors.Is(err, store.ErrNotFound)
	})
}
