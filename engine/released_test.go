package engine_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/throwdown-games/throwdown/engine"
)

// namesake is a game of the first release, whose own helpers are named like optional methods that came later.
type namesake struct{ Winner engine.Seat }

func (*namesake) Info() engine.Info {
	return engine.Info{Name: "namesake", Title: "Namesake", Version: 1, Seats: 2}
}

func (*namesake) New(engine.Setup, *rand.Rand) engine.State { return &namesake{} }

func (n *namesake) Move(in engine.Input, _ *rand.Rand) (engine.Effect, error) {
	n.Winner = in.Seat
	return engine.Changed, nil
}

func (n *namesake) View(engine.Seat) any { return n }
func (n *namesake) Result() engine.Result {
	return engine.Result{Over: n.Winner != "", Winner: n.Winner}
}

func (*namesake) Out(engine.Seat) bool      { return true }
func (*namesake) Rank(seat engine.Seat) int { return seat.Index() }
func (*namesake) Score(engine.Seat) int     { return 21 }

func TestAnOldGamesOwnMethodsAreNotTakenForOptionalOnes(t *testing.T) {
	s := start(&namesake{}, 2)
	play(t, s, move("b", "win"))
	assert.Equal(t, ranks{"a": 2, "b": 1}, s.Ranks())
	_, kept := s.Score("b")
	assert.False(t, kept)
}
