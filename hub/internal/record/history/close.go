package history

import (
	"bytes"
	"context"
	"errors"
	"slices"

	"github.com/throwdown-games/throwdown/hub/internal/store"
)

// Close makes a history refuse new entries, until it expires.
func (x Index) Close(ctx context.Context, player string) error {
	_, _, err := heads.Update(ctx, x.Store, player, func(h *head) error {
		if h.Closed {
			return store.ErrUnchanged
		}
		h.Closed = true
		return nil
	})
	return err
}

// Closed reports whether a history has been closed.
func (x Index) Closed(ctx context.Context, player string) (bool, error) {
	stored, _, err := x.Store.Get(ctx, heads.Key(player))
	if err == nil && !bytes.Contains(stored, []byte(`"closed"`)) { // as nearly always, so the end of a game decodes nothing
		return false, nil
	}
	h, err := x.head(ctx, player)
	return err == nil && h.Closed, err
}

// Clear deletes the entries of a closed history. The oldest go first, so that a repeat finds what a failure left.
func (x Index) Clear(ctx context.Context, player string) error {
	h, err := x.head(ctx, player)
	if err != nil {
		return err
	}
	type stored struct {
		id  string
		rev store.Rev
	}
	var all []stored
	for number := h.Number; ; number-- { // an Add that failed may have made the head's own page
		id := pageID(player, number)
		_, rev, err := pages.Get(ctx, x.Store, id)
		if errors.Is(err, store.ErrNotFound) && number < h.Number {
			break
		}
		if err == nil {
			all = append(all, stored{id, rev})
		} else if !errors.Is(err, store.ErrNotFound) {
			return err
		}
	}
	for _, p := range slices.Backward(all) {
		if err := pages.Delete(ctx, x.Store, p.id, p.rev); err != nil && !errors.Is(err, store.ErrConflict) {
			return err
		}
	}
	_, _, err = heads.Update(ctx, x.Store, player, func(h *head) error {
		if len(h.Entries) == 0 && h.Number == 0 {
			return store.ErrUnchanged
		}
		h.Entries, h.Number = nil, 0
		return nil
	})
	return err
}
