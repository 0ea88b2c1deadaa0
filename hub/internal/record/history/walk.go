package history

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/throwdown-games/throwdown/hub/internal/store"
)

// Position is an entry's place in a history. It never changes, and a newer entry has a higher one.
type Position int

// Top is above every entry.
const Top Position = math.MaxInt32

// Walk calls visit with a player's entries below a position, the newest first, until it returns false.
// It goes on past a damaged page, and then returns [store.ErrDamaged].
func (x Index) Walk(ctx context.Context, player string, below Position, visit func(Position, Entry) bool) (damage error) {
	h, err := x.head(ctx, player)
	if err != nil {
		return err
	}
	for number := min(h.Number, int(math.Floor(float64(below-1)/PageSize))); ; number-- {
		p := &h.page
		if number < h.Number {
			p, _, err = pages.Get(ctx, x.Store, pageID(player, number))
		}
		switch {
		case errors.Is(err, store.ErrNotFound): // pages expire from the oldest on
			return damage
		case errors.Is(err, store.ErrDamaged):
			damage = err
			continue
		case err != nil:
			return err
		}
		for i, entry := range slices.Backward(p.Entries) {
			if at := Position(number*PageSize + i); at < below && !visit(at, entry) {
				return damage
			}
		}
	}
}
