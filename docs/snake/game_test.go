package main

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/engine/gametest"
)

func anyTurn(seen any, rng *rand.Rand) engine.Input {
	step := seen.(*view).Now/seen.(*view).Pace + rng.IntN(6) - 2
	moves := []string{"up", "down", "left", "right", "ping", "jump"}
	return engine.Input{Move: moves[rng.IntN(len(moves))], Args: fmt.Appendf(nil, `{"step":%d}`, step)}
}

func TestSnakeKeepsTheEnginesPromisesInSmallPatches(t *testing.T) {
	report, err := gametest.Suite{Game: snakes{}, Propose: anyTurn}.Run()
	require.NoError(t, err)
	t.Log(report)
	assert.Less(t, report.PatchBytes, 200, report.LargestPatch)
}

func at(x, y int) int { return y*size + x }

func arenaOf(all ...snake) *arena { return &arena{Pace: 1, End: 100, Snakes: all} }

func (a *arena) run(ticks int) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range ticks {
		a.Tick(rng)
	}
}

func (a *arena) steer(t *testing.T, move string, step int) engine.Effect {
	effect, err := a.Move(engine.Input{Seat: "a", Move: move, Args: fmt.Appendf(nil, `{"step":%d}`, step)}, nil)
	require.NoError(t, err)
	return effect
}

func TestATurnWaitsForItsStepAndALateOneIsMadeAtOnce(t *testing.T) {
	a := arenaOf(snake{Body: []int{at(5, 5)}, Heading: 1, Grow: 9})
	assert.Equal(t, engine.Unchanged, a.steer(t, "left", 0), "straight back")
	a.steer(t, "down", 3)
	a.steer(t, "left", 1)
	a.run(4)
	assert.Equal(t, snakeView{Head: at(6, 6), Bends: []int{at(7, 6), at(7, 5)}, Tail: at(5, 5), Heading: -1, Grow: 5, Turns: []turn{}}, a.Snakes[0].view(nil))
}

func TestAnAppleScoresAndMoves(t *testing.T) {
	a := arenaOf(snake{Body: []int{at(5, 5)}, Heading: 1})
	a.Apples[0] = at(6, 5)
	a.run(5)
	assert.Equal(t, engine.Score(1), a.Score("a"))
	assert.Len(t, a.Snakes[0].Body, 1+growth)
	assert.NotContains(t, a.Apples, at(6, 5))
}

func TestACrashCostsAPointAndTwoSeconds(t *testing.T) {
	a := arenaOf(
		snake{Body: []int{at(5, 5)}, Heading: 1, Points: 3}, snake{Body: []int{at(7, 5)}, Heading: -1}, // head on
		snake{Body: []int{at(1, 9)}, Heading: -1, Points: 1}, // into the wall
	)
	a.run(respawnTicks)
	for i, points := range []int{2, 0, 0} {
		assert.Equal(t, snakeView{Points: points}, a.Snakes[i].view(nil))
	}
	a.run(1)
	assert.Len(t, a.Snakes[0].Body, 1)
}

func TestTheMostPointsWinUnlessTheLeadIsShared(t *testing.T) {
	a := arenaOf(snake{Points: 2}, snake{Points: 5}, snake{Points: 5})
	a.Now = a.End
	assert.Equal(t, engine.Result{Over: true}, a.Result())
	a.Leave("b")
	assert.Equal(t, engine.Result{Over: true, Winner: "c"}, a.Result())
	assert.Greater(t, a.Rank("b"), a.Rank("a"))
}
