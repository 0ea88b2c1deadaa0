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
	"github.com/throwdown-games/throwdown/engine/internal/moves"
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
	return engine.Info{Name: "tetris", Title: title, Version: 1, Solo: true, Tick: g.tick, Ready: &View{Rows: emptyRows()}}
}

func (game) New(_ engine.Setup, rng *rand.Rand) engine.State {
	s := &state{visible: View{Rows: emptyRows()}}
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
	n, aimed, err := moves.IntArg(in.Args, "n")
	if err != nil {
		return engine.Unchanged, err
	}
	var dx, dy int
	switch in.Move {
	case "left":
		dx = -1
	case "right":
		dx = 1
	case "down":
		dy = 1
	default:
		return engine.Unchanged, moves.Unknown(title, in.Move, "left, right or down")
	}
	if (aimed && n != s.Piece.N) || !s.shift(dx, dy) {
		return engine.Unchanged, nil
	}
	return engine.Minor, nil
}

func (s *state) Tick(rng *rand.Rand) engine.Effect {
	switch {
	case s.shift(0, 1):
		return engine.Minor
	case s.Piece.Y < 0:
		s.Over = true
	default:
		s.Rows.place(s.Piece)
		s.Rows.removeFull()
		s.release(rng)
	}
	return engine.Changed
}

func (s *state) View(engine.Seat) any { return &s.visible }

func (s *state) Result() engine.Result { return engine.Result{Over: s.Over} }

// shift moves the piece unless it is blocked, and reports whether it moved.
func (s *state) shift(dx, dy int) bool {
	moved := s.Piece
	moved.X += dx
	moved.Y += dy
	if !s.Rows.fits(moved) {
		return false
	}
	s.Piece = moved
	return true
}

// release puts the next piece at the left edge, just above the grid.
func (s *state) release(rng *rand.Rand) {
	kind := kinds[rng.IntN(len(kinds))]
	s.Piece = Piece{Kind: kind, Y: -kind.height(), N: s.Piece.N + 1}
}
