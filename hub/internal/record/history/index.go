// Package history is the index from each player to the records of their games. It holds ids and results, and no names.
//
// A player's newest entries are in their head. A full head moves to a page, which never changes, so adding an entry
// costs the same however many there are. Pages are numbered up from 0, and those that [Index.Prepend] makes down from -1.
package history

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/hub/internal/ids"
	"github.com/throwdown-games/throwdown/hub/internal/store"
)

// PageSize is the most entries in a head or a page.
const PageSize = 20

// Entry is one record. A game whose end was not saved ends again, and so can have several, of which the last counts.
type Entry struct {
	wire.Result
	// GameID is the same in all the entries of one game.
	GameID string   `json:"game_id"`
	Room   string   `json:"room,omitempty"`
	Bots   []string `json:"bots,omitempty"`
	// Void marks an entry that arrived after a later end of its game.
	Void bool `json:"void,omitempty"`
}

// page has its oldest entry first.
type page struct {
	Entries []Entry `json:"entries"`
}

type head struct {
	page
	// Number is that of the page that these entries will become.
	Number int  `json:"number"`
	Closed bool `json:"closed,omitempty"`
}

// rawHead is a head for adding to, which seldom needs to know what its entries say.
type rawHead struct {
	head
	Entries []json.RawMessage `json:"entries"`
}

// containing decodes the entries whose stored form has a text in it.
func (h *rawHead) containing(text string) (entries []Entry, err error) {
	for _, stored := range h.Entries {
		if !bytes.Contains(stored, []byte(text)) {
			continue
		}
		var entry Entry
		if err := json.Unmarshal(stored, &entry); err != nil {
			return nil, errors.Join(store.ErrDamaged, err)
		}
		entries = append(entries, entry)
	}
	return entries, nil
}

var (
	heads    = store.Kind[head]{Name: "history", Version: 1}
	rawHeads = store.Kind[rawHead](heads)
	pages    = store.Kind[page]{Name: "historypage", Version: 1}
)

func pageID(player string, number int) string {
	return ids.Derive(fmt.Sprint(player, " page ", number))
}

// Index is the histories in a store. It is safe for concurrent use, on any number of nodes.
type Index struct{ Store store.Store }

func (x Index) head(ctx context.Context, player string) (*head, error) {
	h, _, err := heads.Get(ctx, x.Store, player)
	if errors.Is(err, store.ErrNotFound) {
		return &head{}, nil
	}
	return h, err
}

// Add puts an entry in a player's history, unless that is closed. It is safe to repeat.
func (x Index) Add(ctx context.Context, player string, entry Entry) (closed bool, err error) {
	_, _, err = rawHeads.Update(ctx, x.Store, player, func(h *rawHead) error {
		closed = h.Closed
		ends, err := h.containing(entry.GameID)
		if err != nil {
			return err
		}
		if closed || slices.ContainsFunc(ends, func(e Entry) bool { return e.Record == entry.Record }) {
			return store.ErrUnchanged
		}
		entry.Void = slices.ContainsFunc(ends, func(e Entry) bool { return e.GameID == entry.GameID && e.Ended.After(entry.Ended) })
		if len(h.Entries) >= PageSize { // so it changes no more, and every writer makes the same page of it
			if err := x.turnPage(ctx, player, h); err != nil {
				return err
			}
		}
		stored, err := json.Marshal(entry)
		h.Entries = append(h.Entries, stored)
		return err
	})
	return closed, err
}

func (x Index) turnPage(ctx context.Context, player string, h *rawHead) error {
	all, err := h.containing("")
	if err == nil {
		err = x.putPage(ctx, player, h.Number, all)
	}
	h.Number, h.Entries = h.Number+1, nil
	return err
}

// putPage overwrites, since a page can outlast the head that it came from, whose successor counts from 0 again.
func (x Index) putPage(ctx context.Context, player string, number int, entries []Entry) error {
	_, _, err := pages.Update(ctx, x.Store, pageID(player, number), func(p *page) error {
		p.Entries = entries
		return nil
	})
	return err
}

// Prepend stores entries, oldest first, that are older than all that Add is given. A repeat replaces them.
func (x Index) Prepend(ctx context.Context, player string, entries []Entry) error {
	for number := -1; len(entries) > 0; number-- {
		cut := max(0, len(entries)-PageSize)
		if err := x.putPage(ctx, player, number, entries[cut:]); err != nil {
			return err
		}
		entries = entries[:cut]
	}
	return nil
}

// Sweep deletes the heads and pages that have gone unwritten for age, and returns how many.
func (x Index) Sweep(ctx context.Context, pass store.Pass, age time.Duration) (int, error) {
	expired := func(_ string, p *page) bool {
		return !slices.ContainsFunc(p.Entries, func(e Entry) bool { return pass.Now.Sub(e.Ended) < age })
	}
	oldPages, pagesErr := pages.Sweep(ctx, x.Store, pass, age, expired)
	oldHeads, headsErr := heads.Sweep(ctx, x.Store, pass, age, func(id string, h *head) bool { return expired(id, &h.page) })
	return oldPages + oldHeads, errors.Join(pagesErr, headsErr)
}

// Check is the [store.Checker] of histories.
func Check(ctx context.Context, s store.Store, key string) error {
	return errors.Join(heads.Check(ctx, s, key), pages.Check(ctx, s, key))
}
