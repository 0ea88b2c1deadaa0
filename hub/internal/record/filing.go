package record

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/hub/internal/record/history"
	"github.com/throwdown-games/throwdown/hub/internal/room/core"
	"github.com/throwdown-games/throwdown/hub/internal/store"
)

// fileGame writes the players' histories before the record, so that no crash can leave a record that they lack.
func (a *Archive) fileGame(ctx context.Context, room string, game core.Finished) error {
	entry, people := entryOf(room, &game), peopleIn(&game)
	erased, err := whichOf(people, func(player string) (bool, error) { return a.histories.Add(ctx, player, entry) })
	if err != nil {
		return err
	}
	game.Indexed = true
	removeNames(&game, erased)
	if err := create(ctx, a.store, documents, game.ID, &game); err != nil {
		return err
	}
	// An Erase that ran between those two writes found no record to change.
	erased, err = whichOf(people, func(player string) (bool, error) { return a.histories.Closed(ctx, player) })
	if err != nil || len(erased) == 0 {
		return err
	}
	return a.redact(ctx, game.ID, erased...)
}

// whichOf asks about players all at once, so that writes share a commit. A damaged history must not keep a game from ending.
func whichOf(players []string, ask func(player string) (bool, error)) (those []string, failure error) {
	var mu sync.Mutex
	var all sync.WaitGroup
	for _, player := range players {
		all.Go(func() {
			yes, err := ask(player)
			mu.Lock()
			defer mu.Unlock()
			if yes {
				those = append(those, player)
			}
			if !errors.Is(err, store.ErrDamaged) {
				failure = cmp.Or(failure, err)
			}
		})
	}
	all.Wait()
	return those, failure
}

func peopleIn(game *core.Finished) (people []string) {
	for _, player := range game.Record.Players {
		if !player.Bot && !slices.Contains(people, player.ID) {
			people = append(people, player.ID)
		}
	}
	return people
}

func entryOf(room string, game *core.Finished) history.Entry {
	outcome := game.Record.Result
	entry := history.Entry{GameID: core.GameID(game.Record.Seed), Room: room, Result: wire.Result{
		Reason: cmp.Or(wire.Reason(outcome.Reason), wire.Played), Ranks: map[string]int{}, Scores: map[string]int{},
		Ended: game.Ended.UTC().Truncate(time.Millisecond), Record: game.ID,
	}}
	for seat, player := range game.Record.Players {
		if rank, ranked := outcome.Ranks[seat]; ranked {
			entry.Ranks[player.ID] = rank
			if seat == outcome.Winner {
				entry.Winner = player.ID
			}
		}
		if score, kept := game.Scores[seat]; kept {
			entry.Scores[player.ID] = score
		}
		if player.Bot {
			entry.Bots = append(entry.Bots, player.ID)
		}
	}
	return entry
}
