package record

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"time"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/hub/internal/names"
	"github.com/throwdown-games/throwdown/hub/internal/record/history"
	"github.com/throwdown-games/throwdown/hub/internal/room/core"
	"github.com/throwdown-games/throwdown/hub/internal/room/roomstore"
	"github.com/throwdown-games/throwdown/hub/internal/store"
)

const (
	gamesPerPage = 20
	// reach bounds what one request reads. It is how many entries are tallied, and searched for a later end of a game.
	reach = 5000
)

// Histories reads players' finished games.
type Histories struct {
	Archive   *Archive
	Retention time.Duration
	// Names gives the name that a player has now, or "" if none is stored.
	Names interface {
		StoredName(ctx context.Context, id string) (string, error)
	}
}

// Page returns the player's newest games or, given the Next of a page, those that follow it.
// Rooms are those in which the player has a seat.
func (h *Histories) Page(ctx context.Context, player, before string, rooms ...string) (wire.History, error) {
	below := history.Top
	if before != "" {
		at, err := strconv.ParseInt(before, 10, 32)
		if err != nil {
			return wire.History{}, wire.ErrBadRequest.Errorf(`The field "before" must be the "next" of a page of history.`)
		}
		below = history.Position(at)
	}
	r := &pageReader{Histories: h, player: player, unmet: slices.Clone(rooms), names: map[string]string{}, page: wire.History{Games: []wire.PastGame{}}}
	if before == "" {
		r.tally = newTally(player)
	}
	if err := r.walk(ctx, below); err != nil {
		return wire.History{}, err
	}
	if r.tally == nil {
		return r.page, nil
	}
	rivals, all := r.tally.mostPlayed()
	r.page.Total, r.page.Partial = r.tally.total, r.page.Partial || !all
	for _, rival := range rivals {
		name, err := r.nameOf(ctx, rival.id, rival.lastRecord)
		if err != nil {
			return wire.History{}, err
		}
		r.page.Opponents = append(r.page.Opponents, wire.Opponent{Person: wire.Person{ID: rival.id, Name: name}, Tally: rival.Tally})
	}
	return r.page, nil
}

// pageReader makes one page.
type pageReader struct {
	*Histories
	player string
	unmet  []string // the player's rooms of which no entry has been read
	page   wire.History
	tally  *tally // on the first page
	names  map[string]string
}

func (r *pageReader) walk(ctx context.Context, below history.Position) error {
	cutoff, seen := time.Now().Add(-r.Retention), map[string]bool{}
	var failure error
	err := r.Archive.histories.Walk(ctx, r.player, min(below, history.Top-reach)+reach, func(at history.Position, entry history.Entry) bool {
		if entry.Void || seen[entry.GameID] {
			return true
		}
		seen[entry.GameID] = true
		mayGoOn := r.meet(entry.Room)
		switch {
		case entry.Ended.Before(cutoff): // games are filed only roughly in the order of their ends
			return entry.Ended.After(cutoff.Add(-time.Hour))
		case at >= below:
			return true
		case len(r.page.Games) < gamesPerPage:
			failure = r.list(ctx, entry)
			return failure == nil
		case mayGoOn:
			var game *core.Finished
			game, failure = r.savedGame(ctx, entry)
			if game == nil {
				return failure == nil
			}
		}
		r.page.Next = cmp.Or(r.page.Next, strconv.Itoa(int(at+1)))
		if r.tally == nil {
			return false
		}
		r.page.Partial = len(seen) > reach
		if !r.page.Partial {
			r.tally.add(entry)
		}
		return !r.page.Partial
	})
	if errors.Is(err, store.ErrDamaged) && len(seen) > 0 { // a damaged page costs only its own games
		err = nil
	}
	return cmp.Or(failure, err)
}

// meet reports whether this is the newest entry of one of the player's rooms. No other is worth a read to see if its game goes on.
func (r *pageReader) meet(room string) bool {
	at := slices.Index(r.unmet, room)
	if at >= 0 {
		r.unmet = slices.Delete(r.unmet, at, at+1)
	}
	return at >= 0
}

// savedGame returns an entry's game, or nil if its end was never saved.
func (r *pageReader) savedGame(ctx context.Context, entry history.Entry) (*core.Finished, error) {
	game, _, err := documents.Get(ctx, r.Archive.store, entry.Record)
	if err != nil {
		return nil, unlessUnreadable(err)
	}
	resumable, err := roomstore.Resumable(ctx, r.Archive.store, entry.Room, game.Record.Seed)
	if resumable || unlessUnreadable(err) != nil {
		return nil, err
	}
	return game, nil
}

// list adds a game to the page, unless its end was never saved. The record's id would give away the seed of a game that can go on.
func (r *pageReader) list(ctx context.Context, entry history.Entry) error {
	game, err := r.savedGame(ctx, entry)
	if game == nil {
		return err
	}
	past := wire.PastGame{Game: game.Record.Game, Players: map[string]wire.Player{}, Result: entry.Result}
	for _, other := range game.Record.Players {
		if other.ID == r.player {
			continue
		}
		if !other.Bot {
			other.Name, err = r.nameOf(ctx, other.ID, entry.Record)
			if err != nil {
				return err
			}
		}
		past.Players[other.ID] = wire.Player{Name: other.Name, Bot: other.Bot}
	}
	r.page.Games = append(r.page.Games, past)
	if r.tally != nil {
		r.tally.add(entry)
	}
	return nil
}

// nameOf returns the name that a player has now or, if they are no longer stored, the one in a record.
func (r *pageReader) nameOf(ctx context.Context, player, record string) (name string, err error) {
	if name, known := r.names[player]; known {
		return name, nil
	}
	name, err = r.Names.StoredName(ctx, player)
	if name == "" && unlessUnreadable(err) == nil {
		var game *core.Finished
		game, _, err = documents.Get(ctx, r.Archive.store, record)
		name = nameIn(game, player)
	}
	r.names[player] = name
	return name, unlessUnreadable(err)
}

func nameIn(game *core.Finished, player string) string {
	if game != nil {
		for _, seated := range game.Record.Players {
			if seated.ID == player {
				return seated.Name
			}
		}
	}
	return names.Deleted
}
