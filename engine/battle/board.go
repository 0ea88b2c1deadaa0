package battle

import (
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/throwdown-games/throwdown/engine/internal/blocks"
	"github.com/throwdown-games/throwdown/engine/tetris"
)

func (b *Board) falling() *blocks.Piece[tetris.Kind] { return (*blocks.Piece[tetris.Kind])(&b.Piece) }

// burden is how high the stack would be with all that is on its way.
func (b *Board) burden() (rows int) {
	if top := slices.IndexFunc(b.Rows[:], func(row string) bool { return row != blocks.EmptyRow }); top >= 0 {
		rows = tetris.Height - top
	}
	for _, volley := range b.Incoming {
		rows += volley.Rows
	}
	return rows
}

// block cancels up to so many incoming rows, the earliest first, and returns how many it did.
func (b *Board) block(rows int) (blocked int) {
	for i := range b.Incoming {
		cancelled := min(rows-blocked, b.Incoming[i].Rows)
		b.Incoming[i].Rows -= cancelled
		blocked += cancelled
	}
	b.Incoming = slices.DeleteFunc(b.Incoming, func(volley Volley) bool { return volley.Rows == 0 })
	return blocked
}

// sink takes up to so many grey rows from the bottom, and returns how many it did.
func (b *Board) sink(rows int) (sunk int) {
	for ; sunk < rows && strings.ContainsRune(b.Rows[tetris.Height-1], Grey); sunk++ {
		copy(b.Rows[1:], b.Rows[:])
		b.Rows[0] = blocks.EmptyRow
	}
	return sunk
}

// takeDue removes the grey rows that are due at a tick, and counts them.
func (b *Board) takeDue(tick, nextFloor int) (rows int) {
	for len(b.Incoming) > 0 && b.Incoming[0].At <= tick {
		rows += b.Incoming[0].Rows
		b.Incoming = b.Incoming[1:]
	}
	if b.FloorAt <= tick {
		rows++
		b.FloorAt = nextFloor
	}
	return rows
}

// raise pushes grey rows in from below. They lift the piece only if they would run into it.
// A stack that has no room to rise is out.
func (b *Board) raise(rows int, rng *rand.Rand) {
	gap := rng.IntN(tetris.Width)
	grey := strings.Repeat(string(Grey), gap) + string(blocks.EmptyCell) + strings.Repeat(string(Grey), tetris.Width-1-gap)
	for range rows {
		if b.Rows[0] != blocks.EmptyRow {
			b.Out = true
			return
		}
		copy(b.Rows[:], b.Rows[1:])
		b.Rows[tetris.Height-1] = grey
		if !b.falling().Fits(b.Rows[:], 0, 0) {
			b.Piece.Y--
		}
	}
}
