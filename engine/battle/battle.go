// Package battle is Tetris for two to eight players, who get the same pieces in the
// same order. Clearing rows sends grey rows to an opponent, and the last one in wins.
//
// Its moves, and their argument n, are those of package tetris.
package battle

import (
	"cmp"
	"math/rand/v2"
	"time"

	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/engine/internal/blocks"
	"github.com/throwdown-games/throwdown/engine/tetris"
)

const (
	name  = "battle"
	title = "Battle"
	// fastFloor is the option that makes a game short enough for a tournament.
	fastFloor = "fast_floor"
	maxSeats  = 8
)

// New returns the game "battle", which is an [engine.BotPlayer]. A tick of 0 means
// one second. Its views are of type *[View], and its events of type [Attack].
func New(tick time.Duration) engine.Game {
	return game{tick: cmp.Or(tick, time.Second)}
}

type game struct {
	tick time.Duration
}

func (g game) Info() engine.Info {
	return engine.Info{
		Name: name, Title: title, Version: 1, Seats: maxSeats, MinSeats: 2, Absence: engine.Wait,
		Tick: g.tick, Batch: 50 * time.Millisecond, SharedView: true,
		Options: map[string]engine.Option{fastFloor: {Max: 1, Arena: 1}},
		Labels:  map[string]engine.Label{fastFloor: {Title: "Floor", Choices: []string{"Slow", "Fast"}, Off: "Slow"}},
	}
}

func (game) New(setup engine.Setup, rng *rand.Rand) engine.State {
	s := &state{visible: View{Boards: map[engine.Seat]*Board{}}, FastFloor: setup.Options[fastFloor] > 0}
	for i := range setup.Seats {
		b := &Board{Rows: blocks.Empty(), FloorAt: s.nextFloor()}
		s.release(b, rng)
		s.Boards[engine.SeatAt(i)] = b
	}
	return s
}

// visible is embedded under a name that does not clash with the method View.
type visible = View

type state struct {
	visible
	engine.Events
	// Dealt has a letter for each piece that the fastest player has had.
	Dealt     string `json:"dealt"`
	FastFloor bool   `json:"fast_floor,omitempty"`
}

func (s *state) release(b *Board, rng *rand.Rand) {
	if b.Piece.N == len(s.Dealt) {
		s.Dealt += blocks.Draw(rng)
	}
	b.falling().Release(tetris.Kind(s.Dealt[b.Piece.N]))
}

func (s *state) Move(in engine.Input, _ *rand.Rand) (engine.Effect, error) {
	b := s.Boards[in.Seat]
	return b.falling().Move(b.Rows[:], title, in)
}

func (s *state) View(engine.Seat) any { return &s.visible }

// standing returns the seats that are not out, in order.
func (s *state) standing() []engine.Seat {
	seats := make([]engine.Seat, 0, maxSeats)
	for i := range len(s.Boards) {
		if seat := engine.SeatAt(i); !s.Out(seat) {
			seats = append(seats, seat)
		}
	}
	return seats
}
