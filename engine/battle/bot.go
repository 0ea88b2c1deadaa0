package battle

import (
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/engine/tetris"
)

// misjudgement is the most by which a bot overrates a place. A covered hole costs about 45.
const misjudgement = 40

// Bot plays at a person's pace: it looks at a new piece, taps it sideways, and holds it down.
func (g game) Bot(view any, seat engine.Seat, rng *rand.Rand) (engine.Input, time.Duration) {
	b := view.(*View).Boards[seat]
	untouched := b.Piece.X == 0 && b.Piece.Cells()[3].Y < 0
	if untouched && b.falling().Fits(b.Rows[:], 0, 1) && rng.IntN(3) > 0 {
		return engine.Input{}, g.tick / 4
	}
	// A bot has no memory, so it must misjudge a place alike each time, and unlike the other bots.
	move := plan(b.Rows, b.Piece, func(p tetris.Piece) int {
		return int(rand.NewPCG(uint64(seat[0]), uint64(p.N*tetris.Width+p.X)).Uint64() % misjudgement) //nolint:gosec // small numbers, and no secret
	})
	in := engine.Input{Move: move, Args: fmt.Appendf(nil, `{"n":%d}`, b.Piece.N)}
	switch move {
	case "":
		return engine.Input{}, g.tick / 4
	case "down":
		return in, g.tick / 10
	}
	return in, g.tick / 5
}
