package tetris

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/engine/internal/blocks"
)

var kinds = []Kind{O, I, S, Z, L, J, T}

func (k Kind) height() int { return Piece{Kind: k}.Cells()[3].Y + 1 }

// board is a game whose pieces a test chooses.
type board struct {
	*state
	t   *testing.T
	rng *rand.Rand
}

// drawn reads a drawing of the grid's bottom rows.
func drawn(drawing string) Rows {
	rows, lines := Rows(blocks.Empty()), strings.Fields(drawing)
	copy(rows[Height-len(lines):], lines)
	return rows
}

func newBoard(t *testing.T, drawing string) *board {
	t.Helper()
	return &board{&state{visible: View{Rows: drawn(drawing), Piece: Piece{N: 1}}}, t, rand.New(rand.NewChaCha8(engine.Seed{}))}
}

// next swaps the piece just released for one of the given kind.
func (b *board) next(kind Kind) {
	b.Piece.Kind, b.Piece.Y = kind, -kind.height()
}

// press makes a move several times, and returns the effect of the last.
func (b *board) press(move string, times int) (effect engine.Effect) {
	b.t.Helper()
	for range times {
		var err error
		effect, err = b.Move(engine.Input{Kind: engine.Move, Seat: "a", Move: move}, b.rng)
		require.NoError(b.t, err)
	}
	return effect
}

// fall ticks until the piece lands, and returns how many ticks that took.
func (b *board) fall() int {
	ticks := 1
	for b.Tick(b.rng) == engine.Minor {
		ticks++
	}
	return ticks
}

// drop plays drops such as "Z0 O4": each a kind, and the column of its left edge.
func (b *board) drop(drops string) {
	b.t.Helper()
	for drop := range strings.FieldsSeq(drops) {
		b.next(Kind(drop[:1]))
		b.press("right", int(drop[1]-'0'))
		b.fall()
		require.False(b.t, b.Over, "%s ended the game", drop)
	}
}

func (b *board) is(drawing string) {
	b.t.Helper()
	want := drawn(drawing)
	require.Equal(b.t, strings.Join(want[:], "\n"), strings.Join(b.Rows[:], "\n"))
}
