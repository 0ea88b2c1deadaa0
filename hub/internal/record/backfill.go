package record

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/hub/internal/ids"
	"github.com/throwdown-games/throwdown/hub/internal/loop"
	"github.com/throwdown-games/throwdown/hub/internal/record/history"
	"github.com/throwdown-games/throwdown/hub/internal/room/core"
	"github.com/throwdown-games/throwdown/hub/internal/room/roomstore"
	"github.com/throwdown-games/throwdown/hub/internal/store"
)

const (
	// writesAtOnce is how many writes of a long job share a commit.
	writesAtOnce = 64
	// readsBetweenPauses leaves the core to the games.
	readsBetweenPauses = 32
)

// A store's one backfill says when all its records came to be in their players' histories.
var (
	backfills  = store.Kind[time.Time]{Name: "backfill", Version: 1}
	backfillID = ids.Derive("histories")
)

// Backfilled reports whether [Archive.Backfill] is known to have succeeded, on any node.
func (a *Archive) Backfilled(ctx context.Context) bool {
	_, _, err := backfills.Get(ctx, a.store, backfillID)
	return err == nil
}

// Backfill puts the records that the first release filed in their players' histories, and returns how many.
// It is safe to repeat and to run beside games. Once it has succeeded, it costs one read.
func (a *Archive) Backfill(ctx context.Context, games roomstore.Games) (count int, err error) {
	if _, _, err := backfills.Get(ctx, a.store, backfillID); !errors.Is(err, store.ErrNotFound) {
		return 0, err
	}
	played := map[string][]*history.Entry{}
	read := 0
	err = a.store.Keys(ctx, documents.Key(""), func(key string) error {
		read++
		if read%readsBetweenPauses == 0 && !loop.Pause(ctx, time.Millisecond) {
			return ctx.Err()
		}
		id, _ := documents.ID(key)
		game, err := a.unindexed(ctx, id, games)
		if game == nil {
			return err
		}
		entry := entryOf(game.Room, game)
		for _, player := range peopleIn(game) {
			played[player] = append(played[player], &entry)
		}
		count++
		return nil
	})
	if err != nil && !errors.Is(err, store.ErrDamaged) {
		return 0, err
	}
	for batch := range slices.Chunk(slices.Collect(maps.Keys(played)), writesAtOnce) {
		if _, err := whichOf(batch, func(player string) (bool, error) { return false, a.prepend(ctx, player, played[player]) }); err != nil {
			return 0, err
		}
	}
	return count, create(ctx, a.store, backfills, backfillID, new(time.Now()))
}

// unindexed returns a game that is in no history, with all of its result, or else nil.
func (a *Archive) unindexed(ctx context.Context, id string, games roomstore.Games) (*core.Finished, error) {
	game, _, err := documents.Get(ctx, a.store, id)
	if err != nil || game.Indexed {
		return nil, unlessUnreadable(err)
	}
	game.ID = id
	if len(game.Record.Players) == 1 {
		return game, nil
	}
	game.Record.Inputs, err = a.inputs(ctx, game.Journal)
	if unlessUnreadable(err) != nil {
		return nil, err
	}
	completeResult(game, games)
	return game, nil
}

func unlessUnreadable(err error) error {
	if errors.Is(err, store.ErrNotFound) || errors.Is(err, store.ErrDamaged) {
		return nil
	}
	return err
}

// completeResult replays a match for its ranks, reason and scores. If it cannot be replayed, its winner gives the ranks.
func completeResult(game *core.Finished, games roomstore.Games) {
	outcome := &game.Record.Result
	outcome.Ranks, game.Scores = map[engine.Seat]int{}, map[engine.Seat]int{}
	for seat := range game.Record.Players {
		outcome.Ranks[seat] = 1
		if outcome.Winner != "" && outcome.Winner != seat {
			outcome.Ranks[seat] = 2
		}
	}
	rules, err := games.Rules(game.Record.Game, game.Record.RulesVersion)
	if err != nil {
		return
	}
	defer func() { _ = recover() }() // a game's panic must not end the server
	session, err := game.Record.Replay(rules, nil)
	if err != nil || !session.Result().Over {
		return
	}
	outcome.Ranks, outcome.Reason, game.Scores = session.Ranks(), session.Reason(), core.ScoresOf(session)
}

func (a *Archive) prepend(ctx context.Context, player string, played []*history.Entry) error {
	slices.SortFunc(played, func(a, b *history.Entry) int {
		return cmp.Or(a.Ended.Compare(b.Ended), cmp.Compare(a.Record, b.Record))
	})
	entries := make([]history.Entry, len(played))
	for i, entry := range played {
		entries[i] = *entry
	}
	if err := a.histories.Prepend(ctx, player, entries); err != nil {
		return err
	}
	erased, err := a.histories.Closed(ctx, player)
	if !erased {
		return err
	}
	for _, entry := range entries { // not through the index, which an Erase may be clearing
		if err := unlessUnreadable(a.redact(ctx, entry.Record, player)); err != nil {
			return err
		}
	}
	return a.Erase(ctx, player)
}
