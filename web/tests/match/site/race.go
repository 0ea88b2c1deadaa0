package main

import (
	"math/rand/v2"
	"slices"
	"time"

	"github.com/throwdown-games/throwdown/engine"
)

// race is won by the first to take enough steps. Its bots never take one.
type race engine.Info

func (g race) Info() engine.Info {
	g.Version = 1
	g.Options = map[string]engine.Option{"goal": {Default: 2, Min: 1, Max: 9}, "ground": {Max: 1}}
	g.Labels = map[string]engine.Label{"goal": {Title: "Steps to win"}, "ground": {Title: "Ground", Choices: []string{"Grass", "Ice"}}}
	return engine.Info(g)
}

func (race) New(setup engine.Setup, _ *rand.Rand) engine.State {
	return &track{Goal: setup.Options["goal"], Steps: make([]int, setup.Seats), Fallen: make([]bool, setup.Seats)}
}

func (race) Bot(any, engine.Seat, *rand.Rand) (engine.Input, time.Duration) {
	return engine.Input{}, time.Minute
}

type track struct {
	engine.Events
	Goal   int    `json:"goal"`
	Steps  []int  `json:"steps"`
	Fallen []bool `json:"fallen"`
}

func (t *track) Move(in engine.Input, _ *rand.Rand) (engine.Effect, error) {
	switch in.Move {
	case "step":
		t.Steps[in.Seat.Index()]++
		t.Emit(in.Seat)
	case "fall":
		t.Leave(in.Seat)
	default:
		return engine.Unchanged, engine.Refuse(engine.BadMove, "No shortcuts.")
	}
	return engine.Changed, nil
}

func (t *track) Result() engine.Result {
	if first := slices.Index(t.Steps, t.Goal); first >= 0 {
		return engine.Result{Over: true, Winner: engine.SeatAt(first)}
	}
	return engine.Result{Over: !slices.Contains(t.Fallen, false)}
}

func (t *track) View(engine.Seat) any            { return t }
func (t *track) Tick(*rand.Rand) engine.Effect   { return engine.Unchanged }
func (t *track) Leave(seat engine.Seat)          { t.Fallen[seat.Index()] = true }
func (t *track) Out(seat engine.Seat) engine.Out { return engine.Out(t.Fallen[seat.Index()]) }
func (t *track) Rank(seat engine.Seat) engine.Rank {
	return engine.Rank(t.Goal - t.Steps[seat.Index()])
}
func (t *track) Deadline() engine.Deadline { return engine.Deadline{ID: 1, After: 10 * time.Minute} }
func (t *track) Expire(*rand.Rand)         {}
