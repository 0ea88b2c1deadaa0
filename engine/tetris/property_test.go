package tetris

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/engine/internal/rulestest"
)

var tick = engine.Input{Kind: engine.Tick}

func start(seed engine.Seed) *engine.Session {
	return engine.Start(New(0), engine.Setup{Seats: 1}, seed)
}

// drawInputs draws runs of one input, as from a held key, so that pieces spread out and land.
func drawInputs(t *rapid.T) []engine.Input {
	choices := rapid.SampledFrom([]engine.Input{
		tick, move("right", ""), move("down", ""), move("left", ""), move("right", `{"n":2}`), move("rotate", ""),
	})
	var inputs []engine.Input
	for range 20 {
		inputs = append(inputs, slices.Repeat([]engine.Input{choices.Draw(t, "input")}, rapid.IntRange(1, 25).Draw(t, "times"))...)
	}
	return inputs
}

// drawRows draws a stack with a well in it, so that random play fills some rows.
func drawRows(t *rapid.T) Rows {
	rows, well := drawn(""), rapid.IntRange(0, 3).Draw(t, "well")
	for y := Height - rapid.IntRange(0, Height).Draw(t, "height"); y < Height; y++ {
		width := rapid.IntRange(1, 3).Draw(t, "width")
		rows[y] = strings.Repeat("O", well) + strings.Repeat(".", width) + strings.Repeat("O", Width-well-width)
	}
	return rows
}

func placedCells(rows Rows) int { return Width*Height - strings.Count(strings.Join(rows[:], ""), ".") }

// filledRows counts the rows that the piece would complete where it is.
func filledRows(s *state) (filled int) {
	added := map[int]int{}
	for _, c := range s.Piece.Cells() {
		added[c.Y]++
	}
	for y, cells := range added {
		if strings.Count(s.Rows[y], ".") == cells {
			filled++
		}
	}
	return filled
}

func TestCellsAreConserved(t *testing.T) {
	cleared := 0
	rulestest.Check(t, func(t *rapid.T) {
		rng := rand.New(rand.NewChaCha8(rulestest.Seed(t)))
		s := &state{visible: View{Rows: drawRows(t)}}
		s.release(rng)
		for _, in := range drawInputs(t) {
			before := *s
			if in.Kind == engine.Tick {
				s.Tick(rng)
			} else {
				_, _ = s.Move(in, rng) // a refused move must conserve cells too
			}
			if s.Piece.N == before.Piece.N {
				require.Equal(t, before.Rows, s.Rows, "only a landing changes the rows")
			} else {
				cleared += filledRows(&before)
				require.Equal(t, placedCells(before.Rows)+4-Width*filledRows(&before), placedCells(s.Rows))
			}
			if s.Over {
				break
			}
		}
	})
	assert.Greater(t, cleared, 10, "too few rows were cleared to tell")
}

func TestTheSameSeedAndInputsGiveTheSameGame(t *testing.T) {
	rulestest.Check(t, func(t *rapid.T) {
		rulestest.SameGame(t, New(0), engine.Setup{Seats: 1}, drawInputs(t))
	})
}

func TestPiecesAreReleasedAtTheLeftEdgeJustAboveTheGrid(t *testing.T) {
	got := map[Piece]bool{}
	for seed := range byte(100) {
		got[start(engine.Seed{seed}).View("a").(*View).Piece] = true
	}
	assert.Equal(t, map[Piece]bool{
		{O, 0, -2, 1}: true, {I, 0, -4, 1}: true, {S, 0, -2, 1}: true, {Z, 0, -2, 1}: true,
		{L, 0, -3, 1}: true, {J, 0, -3, 1}: true, {T, 0, -2, 1}: true,
	}, got)
}

// A bag would make a repeat of the last piece rare.
func TestEveryPieceIsAsLikelyAfterEveryOther(t *testing.T) {
	const pairs, each = 7 * 7, 1000
	b := newBoard(t, "")
	b.release(b.rng)
	counts := map[Kind]int{}
	for range pairs * each {
		last := b.Piece.Kind
		b.release(b.rng)
		counts[last+b.Piece.Kind]++
	}
	assert.Len(t, counts, pairs)
	for pair, count := range counts {
		assert.InDelta(t, each, count, 130, "%s is off by over 4 standard deviations", pair)
	}
}

// If this fails, old records no longer replay: raise Info.Version.
func TestASeedsPiecesArePinned(t *testing.T) {
	b := newBoard(t, "")
	var pieces strings.Builder
	for range 30 {
		b.release(b.rng)
		pieces.WriteString(string(b.Piece.Kind))
	}
	assert.Equal(t, "LSOZTSITOZLLZOSSIJLOSZSSIZJLJI", pieces.String())
}
