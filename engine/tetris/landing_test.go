package tetris

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/engine"
)

func TestTheSevenOutlines(t *testing.T) {
	b := newBoard(t, "")
	b.drop("O0 I3 S4 Z7")
	b.is(`
		...I......
		...I......
		OO.I.SSZZ.
		OO.ISS..ZZ`)

	b = newBoard(t, "")
	b.drop("L0 J3 T6")
	b.is(`
		L...J.....
		L...J.TTT.
		LL.JJ..T..`)
}

func TestAPieceReachesTheFloorOnTick20AndLandsOnTick21(t *testing.T) {
	for _, kind := range kinds {
		b := newBoard(t, "")
		b.next(kind)
		for range 20 {
			require.Equal(t, engine.Minor, b.Tick(b.rng))
		}
		assert.Equal(t, Height-1, b.Piece.Cells()[3].Y)
		b.is("")

		assert.Equal(t, engine.Changed, b.Tick(b.rng))
		assert.Contains(t, b.Rows[Height-1], kind)
		assert.Equal(t, 2, b.Piece.N, "the next piece comes in the same tick")
	}
}

func TestFullRowsGo(t *testing.T) {
	for name, c := range map[string]struct{ before, drops, after string }{
		"one": {`
			IIIIIIII..`, "O8", `
			........OO`},
		"none with a gap": {`
			IIIIIII...`, "O8", `
			........OO
			IIIIIII.OO`},
		"four at once": {`
			T.........
			LLLLLLLLL.
			JJJJJJJJJ.
			SSSSSSSSS.
			ZZZZZZZZZ.`, "I9", `
			T.........`},
		"16, 18 and 19 but not 17": {`
			LLLLLLLLL.
			J.JJJJJJJ.
			SSSSSSSSS.
			ZZZZZZZZZ.`, "I9", `
			J.JJJJJJJI`},
		"with no cascade into the holes below": {`
			TT........
			LLLLLLLL..
			..SSSSSSSS`, "O8", `
			TT......OO
			..SSSSSSSS`},
		"the top one too": {
			"LLLLLLLL.. J......... " + strings.Repeat("........ZZ ", 18), "O8",
			"J.......OO " + strings.Repeat("........ZZ ", 18),
		},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBoard(t, c.before)
			b.drop(c.drops)
			b.is(c.after)
		})
	}
}

func tower(t *testing.T) *board {
	t.Helper()
	b := newBoard(t, "")
	b.drop("Z0 Z2 S0 O1 J1 S0 L1 S1 J0 O2 J1")
	return b
}

func TestPiecesRestOnEachOther(t *testing.T) {
	tower(t).is(`
		..J.......
		..J.......
		.JJ.......
		.JOO......
		.JOO......
		JJSS......
		.SS.......
		.L........
		.L........
		.LL.......
		.SS.......
		SSJ.......
		..J.......
		.JJ.......
		.OO.......
		.OO.......
		.SS.......
		SS........
		ZZZZ......
		.ZZZZ.....`)
}

func TestAPieceThatJustFitsIsPlaced(t *testing.T) {
	b := tower(t)
	b.drop("O0")
	assert.Equal(t, []string{"OOJ.......", "OOJ......."}, b.Rows[:2])
}

func TestAPieceThatCannotEnterEndsTheGameUnplaced(t *testing.T) {
	b := tower(t)
	rows := b.Rows
	b.next(L)
	assert.Equal(t, 3, b.fall())
	assert.Equal(t, engine.Result{Over: true}, b.Result())
	assert.Equal(t, &View{Rows: rows, Piece: Piece{Kind: L, X: 0, Y: -1, N: 12}}, b.View("a"))
}

func TestAPieceThatSticksOutClearsNoRow(t *testing.T) {
	grid := "..LLLLLLLL " + strings.Repeat("ZZ........ ", 19)
	b := newBoard(t, grid)
	b.next(O)
	b.fall()
	assert.True(t, b.Over)
	b.is(grid)
}
