// Package tetris is Tetris at its barest: pieces fall, move and fill rows.
// There is no rotation, score or level.
//
// Its moves are "left", "right" and "down". With the optional argument n, a
// move is meant for the game's n-th piece, and does nothing to any other.
package tetris

import (
	"cmp"
	"math/rand/v2"
	"time"

	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/engine/internal/blocks"
)

const title = "Tetris"

// New returns the game "tetris", in which the piece falls a row every tick.
// A tick of 0 means one second. Its views are of type *[View].
func New(tick time.Duration) engine.Game {
	return game{tick: cmp.Or(tick, time.Second)}
}

type game struct {
	tick time.Duration
}

func (g game) Info() engine.Info {
	return engine.Info{Name: "tetris", Title: title, Version: 1, Solo: true, Tick: g.tick, Ready: &View{Rows: blocks.Empty()}}
}

func (game) New(_ engine.Setup, rng *rand.Rand) engine.State {
	s := &state{visible: View{Rows: blocks.Empty()}}
	s.release(rng)
	return s
}

// visible is embedded under a name that does not clash with the method View.
type visible = View

type state struct {
	visible
	Over bool `json:"over,omitempty"`
}

func (s *state) Move(in engine.Input, _ *rand.Rand) (engine.Effect, error) {
	return s.Piece.falling().Move(s.Rows[:], title, in)
}

func (s *state) Tick(rng *rand.Rand) engine.Effect {
	switch outcome, _ := s.Piece.falling().Fall(s.Rows[:]); outcome {
	case blocks.Fell:
		return engine.Minor
	case blocks.ToppedOut:
		s.Over = true
	case blocks.Landed:
		s.release(rng)
	}
	return engine.Changed
}

func (s *state) View(engine.Seat) any { return &s.visible }

func (s *state) Result() engine.Result { return engine.Result{Over: s.Over} }

func (s *state) release(rng *rand.Rand) { s.Piece.falling().Release(Kind(blocks.Draw(rng))) }
