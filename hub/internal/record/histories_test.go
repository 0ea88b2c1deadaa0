package record_test

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/hub/internal/ids"
	"github.com/throwdown-games/throwdown/hub/internal/record"
	"github.com/throwdown-games/throwdown/hub/internal/record/history"
	"github.com/throwdown-games/throwdown/hub/internal/room/core"
	"github.com/throwdown-games/throwdown/hub/internal/store"
)

const (
	retention = 30 * 24 * time.Hour
	ada       = "ADAADAADAADAADAA"
	bo        = "BOBOBOBOBOBOBOBO"
)

var errCrash = errors.New("crashed")

// shelf is an archive whose writes can be watched and failed.
type shelf struct {
	store.Memory
	*record.Archive
	t           *testing.T
	beforeWrite func(key string) error
	bytes       atomic.Int64
}

func onShelf(t *testing.T, test func(t *testing.T, s *shelf)) {
	synctest.Test(t, func(t *testing.T) {
		s := &shelf{t: t, beforeWrite: func(string) error { return nil }}
		s.Archive = record.NewArchive(watched{&s.Memory, s}, 0)
		test(t, s)
	})
}

type watched struct {
	store.Store
	shelf *shelf
}

func (w watched) Put(ctx context.Context, key string, value []byte, rev store.Rev) (store.Rev, error) {
	if err := w.shelf.beforeWrite(key); err != nil {
		return 0, err
	}
	w.shelf.bytes.Add(int64(len(value)))
	return w.Store.Put(ctx, key, value, rev)
}

func (w watched) Delete(ctx context.Context, key string, rev store.Rev) error {
	if err := w.shelf.beforeWrite(key); err != nil {
		return err
	}
	return w.Store.Delete(ctx, key, rev)
}

// crashing runs work with a crash at its first write, then at its second and so on, until it gets through.
func (s *shelf) crashing(work func() error, afterCrash func()) {
	for allowed := int64(0); ; allowed++ {
		var writes atomic.Int64
		s.beforeWrite = func(string) error {
			if writes.Add(1) > allowed {
				return errCrash
			}
			return nil
		}
		err := work()
		s.beforeWrite = func(string) error { return nil }
		if err == nil {
			return
		}
		require.ErrorIs(s.t, err, errCrash)
		afterCrash()
	}
}

// match returns a game that ends a second from now, with its players in the order of their ranks.
func match(players ...string) *core.Finished {
	<-time.After(time.Second)
	game := &core.Finished{ID: ids.New(), Ended: time.Now(), Record: engine.Record{Game: "rps", Players: map[engine.Seat]engine.Player{}}}
	_, _ = rand.Read(game.Record.Seed[:])
	game.Record.Result = engine.Outcome{Winner: "a", Reason: engine.Played, Ranks: map[engine.Seat]int{}}
	for i, id := range players {
		game.Record.Players[engine.SeatAt(i)] = engine.Player{ID: id, Name: "name of " + id}
		game.Record.Result.Ranks[engine.SeatAt(i)] = i + 1
	}
	return game
}

func (s *shelf) tryFile(game *core.Finished) error {
	return s.File(s.t.Context(), ids.New(), nil, []*core.Finished{game})
}

func (s *shelf) file(game *core.Finished) string {
	assert.NoError(s.t, s.tryFile(game))
	return game.ID
}

// fileUnindexed stores a record as the first release did.
func (s *shelf) fileUnindexed(game *core.Finished) string {
	_, err := store.Kind[core.Finished]{Name: "record", Version: 1}.Put(s.t.Context(), &s.Memory, game.ID, game, 0)
	require.NoError(s.t, err)
	return game.ID
}

func (*shelf) StoredName(context.Context, string) (string, error) { return "", nil }

func (s *shelf) page(player, before string) wire.History {
	page, err := (&record.Histories{Archive: s.Archive, Retention: retention, Names: s}).Page(s.t.Context(), player, before)
	require.NoError(s.t, err)
	return page
}

// listed returns the records on all of a player's pages, the oldest first.
func (s *shelf) listed(player string) (records []string) {
	for page := s.page(player, ""); ; page = s.page(player, page.Next) {
		for _, game := range page.Games {
			records = slices.Insert(records, 0, game.Result.Record)
		}
		if page.Next == "" {
			return records
		}
	}
}

// holding returns the keys with a prefix whose values have some text.
func (s *shelf) holding(prefix, text string) (keys []string) {
	require.NoError(s.t, s.Keys(s.t.Context(), prefix, func(key string) error {
		value, _, err := s.Memory.Get(s.t.Context(), key)
		if strings.Contains(string(value), text) {
			keys = append(keys, key)
		}
		return err
	}))
	return keys
}

func (s *shelf) sweep() {
	_, err := s.Sweep(s.t.Context(), store.Pass{Now: time.Now(), Thorough: true}, retention)
	require.NoError(s.t, err)
}

func TestEachRecordIsListedOnceWhereverFilingCrashes(t *testing.T) {
	onShelf(t, func(t *testing.T, s *shelf) {
		var filed []string
		for range 45 {
			game := match(ada, bo)
			s.crashing(func() error { return s.tryFile(game) }, func() {
				assert.Equal(t, filed, s.listed(ada))
				assert.Len(t, s.holding("record.", ""), len(filed))
			})
			filed = append(filed, s.file(game))
		}
		assert.Equal(t, filed, s.listed(ada))
		assert.Equal(t, filed, s.listed(bo))
		assert.Equal(t, []wire.Opponent{{Person: wire.Person{ID: bo, Name: "name of " + bo}, Tally: wire.Tally{Wins: 45}}}, s.page(ada, "").Opponents)
	})
}

func TestGamesThatAreFiledAtOnceAreAllListed(t *testing.T) {
	onShelf(t, func(t *testing.T, s *shelf) {
		filed := make([]string, 100)
		var all sync.WaitGroup
		for i := range filed {
			all.Go(func() { filed[i] = s.file(match(ada, bo)) })
		}
		all.Wait()
		assert.ElementsMatch(t, filed, s.listed(ada))
	})
}

func TestAGameThatEndsTwiceCountsByItsLastEnd(t *testing.T) {
	for _, between := range []int{0, 50} {
		onShelf(t, func(t *testing.T, s *shelf) {
			unsaved, late := match(ada, bo), match(ada, bo)
			s.file(unsaved)
			var filed []string
			for range between {
				filed = append(filed, s.file(match(ada, bo)))
			}
			saved := match(bo, ada)
			saved.Record.Seed, late.Record.Seed = unsaved.Record.Seed, unsaved.Record.Seed
			filed = append(filed, s.file(saved))
			s.file(late) // from a node that has lost the room
			assert.Equal(t, filed, s.listed(ada))
			assert.Equal(t, wire.Tally{Wins: between, Losses: 1}, s.page(ada, "").Total)
		})
	}
}

func TestASaveCostsNoMoreAsAHistoryGrows(t *testing.T) {
	onShelf(t, func(t *testing.T, s *shelf) {
		cost := func(games int) int64 {
			before := s.bytes.Load()
			for range games {
				s.file(match(ada))
			}
			return s.bytes.Load() - before
		}
		cost(history.PageSize)
		early := cost(history.PageSize)
		cost(10 * history.PageSize)
		assert.InEpsilon(t, early, cost(history.PageSize), 0.01)
	})
}

func TestAVeryLongHistoryIsTalliedInPartAndListedToItsEnd(t *testing.T) {
	onShelf(t, func(t *testing.T, s *shelf) {
		entries := make([]history.Entry, 5100)
		won := wire.Result{Record: s.fileUnindexed(match(ada, bo)), Ended: time.Now(), Ranks: map[string]int{ada: 1, bo: 2}}
		for i := range entries {
			entries[i] = history.Entry{GameID: ids.New(), Result: won}
		}
		require.NoError(t, history.Index{Store: &s.Memory}.Prepend(t.Context(), ada, entries))
		first, last := s.page(ada, ""), s.page(ada, "-5095")
		assert.True(t, first.Partial)
		assert.Equal(t, wire.Tally{Wins: 5000}, first.Total)
		assert.Len(t, last.Games, 5)
		assert.Empty(t, last.Next)
	})
}

func TestTheTallyComparesRanksAndLeavesOutBotsAndAbandonedMatches(t *testing.T) {
	onShelf(t, func(t *testing.T, s *shelf) {
		cy := ids.New()
		group, drawn, abandoned := match(bo, ada, cy, ids.New()), match(ada, cy), match(ada, bo)
		group.Record.Players["d"] = engine.Player{ID: ids.New(), Name: "Robo", Bot: true}
		drawn.Record.Result.Ranks["b"], abandoned.Record.Result.Reason = 1, engine.Abandoned
		for _, game := range []*core.Finished{group, drawn, abandoned} {
			s.file(game)
		}
		page := s.page(ada, "")
		assert.Len(t, page.Games, 3)
		assert.Equal(t, wire.Tally{Losses: 1, Draws: 1}, page.Total)
		assert.Equal(t, fmt.Sprintf("[{{%[1]s name of %[1]s} {1 0 1}} {{%[2]s name of %[2]s} {0 1 0}}]", cy, bo), fmt.Sprint(page.Opponents))
	})
}

func TestHistoriesExpireWithTheirRecordsEvenIfThoseWereRedacted(t *testing.T) {
	onShelf(t, func(t *testing.T, s *shelf) {
		for range 30 {
			s.file(match(ada, bo))
		}
		<-time.After(retention / 2)
		later := s.file(match(ada))
		require.NoError(t, s.Erase(t.Context(), bo))
		<-time.After(retention/2 + time.Minute)
		assert.Equal(t, []string{later}, s.listed(ada))
		assert.Empty(t, s.page(ada, "").Opponents)
		s.sweep()
		assert.Equal(t, []string{"record." + later}, s.holding("record.", ""))
		<-time.After(retention / 2)
		s.sweep()
		assert.Empty(t, s.holding("", ""))
	})
}

func TestADamagedHistoryIsReportedAndStopsNoGame(t *testing.T) {
	onShelf(t, func(t *testing.T, s *shelf) {
		_, err := s.Put(t.Context(), "history."+ada, []byte("{"), 0)
		require.NoError(t, err)
		assert.Equal(t, []string{s.file(match(ada, bo))}, s.listed(bo))
		assert.ErrorIs(t, record.Check(t.Context(), &s.Memory, "history."+ada), store.ErrDamaged)
	})
}

func TestBackfillPutsOldRecordsBeforeNewOnesWhereverItCrashes(t *testing.T) {
	onShelf(t, func(t *testing.T, s *shelf) {
		var filed []string
		for range 45 {
			filed = append(filed, s.fileUnindexed(match(ada, bo)))
		}
		fileAnother := func() { filed = append(filed, s.file(match(ada, bo))) }
		s.crashing(func() error {
			_, err := s.Backfill(t.Context(), nil)
			return err
		}, fileAnother)
		assert.Equal(t, filed, s.listed(ada))
		assert.Equal(t, wire.Tally{Losses: len(filed)}, s.page(bo, "").Total)

		count, err := s.Backfill(t.Context(), nil)
		require.NoError(t, err)
		assert.Zero(t, count)
	})
}
