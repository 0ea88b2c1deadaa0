package rig

import (
	"math/rand/v2"
	"runtime"
	"sync"
	"time"
	"weak"

	"github.com/throwdown-games/throwdown/engine"
)

// Tally is a game that counts its moves, and can be told to panic.
type Tally struct {
	Seats int
	Tick  time.Duration

	mu     sync.Mutex
	states []weak.Pointer[tallyState]
}

type tallyState struct {
	Count int
	Fault string
}

func (g *Tally) Info() engine.Info {
	return engine.Info{Name: "tally", Title: "Tally", Version: 1, Solo: true, Seats: g.Seats, Tick: g.Tick}
}

func (g *Tally) New(engine.Setup, *rand.Rand) engine.State {
	g.mu.Lock()
	defer g.mu.Unlock()
	state := &tallyState{}
	g.states = append(g.states, weak.Make(state))
	return state
}

// InMemory reports whether anything still holds one of the game's states.
func (g *Tally) InMemory() bool {
	runtime.GC()
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, state := range g.states {
		if state.Value() != nil {
			return true
		}
	}
	return false
}

// Move counts the move "count". Any other names the method that is to panic.
func (s *tallyState) Move(in engine.Input, _ *rand.Rand) (engine.Effect, error) {
	if in.Move == "count" {
		s.Count++
	} else {
		s.Fault = in.Move
	}
	s.panicIn("Move")
	return engine.Changed, nil
}

func (s *tallyState) Tick(*rand.Rand) engine.Effect {
	s.panicIn("Tick")
	return engine.Unchanged
}

func (s *tallyState) View(engine.Seat) any {
	s.panicIn("View")
	return Object{"count": s.Count}
}

func (s *tallyState) Result() engine.Result {
	s.panicIn("Result")
	return engine.Result{}
}

func (s *tallyState) panicIn(method string) {
	if s.Fault == method {
		panic("a bug in " + method)
	}
}
