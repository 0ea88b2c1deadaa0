package gametest_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/engine/gametest"
)

// fast is a game of frames, which opens with the state that it returns.
type fast func() engine.State

func (fast) Info() engine.Info {
	return engine.Info{Name: "fast", Title: "Fast", Seats: 2, Tick: time.Second / 60, PerFrame: true}
}

func (f fast) New(engine.Setup, *rand.Rand) engine.State { return f() }

// counter ends at its 2000th tick. Each move emits Noise events.
type counter struct {
	engine.Events
	Now, Noise int
	Winner     engine.Seat
}

func (c *counter) Move(engine.Input, *rand.Rand) (engine.Effect, error) {
	for range c.Noise {
		c.Emit(0)
	}
	return engine.Changed, nil
}

func (c *counter) Tick(*rand.Rand) engine.Effect { c.Now++; return engine.Changed }
func (c *counter) View(engine.Seat) any          { return map[string]int{"now": 1000 + c.Now, "still": 1} }

func (c *counter) Result() engine.Result {
	if c.Now < 2000 {
		return engine.Result{}
	}
	return engine.Result{Over: true, Winner: c.Winner}
}

type namedEvents struct {
	counter
	News engine.Events
}

type joinable struct{ counter }

func (*joinable) Join(engine.Seat, *rand.Rand) {}

func TestTheReportHasThePatchesAndTheTicks(t *testing.T) {
	report, err := gametest.Suite{Game: fast(func() engine.State { return &counter{} }), Propose: anyMove}.Run()
	require.NoError(t, err)
	assert.Equal(t, len(`{"now":1001}`), report.PatchBytes)
	assert.JSONEq(t, `{"now":1001}`, report.LargestPatch)
	assert.Positive(t, report.SlowestTick)
	assert.LessOrEqual(t, report.TickTime, report.SlowestTick)
	assert.Contains(t, report.String(), "a tick takes")
}

func TestEachFlawInAFastGameIsNamed(t *testing.T) {
	for want, game := range map[string]fast{
		"a patch has 80 events":        func() engine.State { return &counter{Noise: 40} },
		`the winner "z" is not a seat`: func() engine.State { return &counter{Winner: "z"} },
		"must embed engine.Events":     func() engine.State { return &namedEvents{} },
		"unless Info has a MinSeats":   func() engine.State { return &joinable{} },
	} {
		t.Run(want, func(t *testing.T) { assert.ErrorContains(t, gametest.Check(game, anyMove), want) })
	}
}
