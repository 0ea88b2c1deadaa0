package battle

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/engine/tetris"
)

// rowsCleared plays a whole game by the real rules, with a tick after every eight moves.
func rowsCleared(t testing.TB, seed uint64) int {
	rng := rand.New(rand.NewPCG(seed, 0))
	game := tetris.New(0).New(engine.Setup{Seats: 1}, rng)
	view := *game.View("a").(*tetris.View)
	for step := 1; !game.Result().Over; step++ {
		if move := BestMove(view.Rows, view.Piece); move == "" || step%9 == 0 {
			game.(engine.Ticker).Tick(rng)
		} else {
			effect, err := game.Move(engine.Input{Seat: "a", Move: move}, rng)
			require.NoError(t, err)
			require.NotEqual(t, engine.Unchanged, effect, "the move was blocked")
		}
		view = *game.View("a").(*tetris.View)
	}
	left := tetris.Width*tetris.Height - strings.Count(strings.Join(view.Rows[:], ""), ".")
	return (4*(view.Piece.N-1) - left) / tetris.Width
}

func medianRows(t testing.TB, games uint64) int {
	var rows []int
	for seed := range games {
		rows = append(rows, rowsCleared(t, seed))
	}
	slices.Sort(rows)
	return rows[games/2]
}

// The floor is half of what BenchmarkSkill measures, since a few games vary widely.
func TestABotClearsRows(t *testing.T) {
	require.GreaterOrEqual(t, medianRows(t, 5), 5)
}

func BenchmarkSkill(b *testing.B) {
	for b.Loop() {
		b.ReportMetric(float64(medianRows(b, 101)), "median-rows/game")
	}
}

func TestAPieceSlidesUnderAnOverhang(t *testing.T) {
	view := tetris.View{Piece: tetris.Piece{Kind: tetris.O, X: 2, Y: 18}}
	copy(view.Rows[17:], []string{
		"TT........",
		"....IIIIII",
		"....IIIIII",
	})
	require.Equal(t, "left", BestMove(view.Rows, view.Piece))
}
