// Package rpsls is Rock, Paper, Scissors, Lizard, Spock, and the classic game
// with three shapes. Both are played against the computer or as a match of two.
//
// A move is a [Shape]. Its argument round must name the round being played, so
// that a double click cannot fall into the next one. A match has the options
// first_to, the score that wins it, and clock, the seconds for each round's picks.
package rpsls

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/engine/internal/moves"
)

const (
	seatA engine.Seat = "a"
	seatB engine.Seat = "b"

	firstTo = "first_to"
	clock   = "clock"
)

// New returns the game "rpsls", with five shapes. Its views are of type [View].
func New() engine.Game {
	return &game{"rpsls", variant{"Rock Paper Scissors Lizard Spock", []Shape{Rock, Paper, Scissors, Lizard, Spock}}}
}

// Classic returns the game "rps", with three shapes. Its views are of type [View].
func Classic() engine.Game {
	return &game{"rps", variant{"Rock Paper Scissors", []Shape{Rock, Paper, Scissors}}}
}

type game struct {
	name    string
	variant variant
}

// variant is what tells the two games apart. Each state keeps it, as a saved state must stand alone.
type variant struct {
	Title  string  `json:"title"`
	Shapes []Shape `json:"shapes"`
}

// choices lists the shapes for a message: "rock, paper or scissors".
func (v variant) choices() string {
	names := make([]string, len(v.Shapes))
	for i, shape := range v.Shapes {
		names[i] = string(shape)
	}
	last := len(names) - 1
	return strings.Join(names[:last], ", ") + " or " + names[last]
}

func (g *game) Info() engine.Info {
	return engine.Info{
		Name: g.name, Title: g.variant.Title, Version: 1, Solo: true, Endless: true, Seats: 2,
		Options: map[string]engine.Option{firstTo: {Default: 3, Min: 1, Max: 99, Arena: 2}, clock: {Max: 600, Arena: 10}},
		Labels:  map[string]engine.Label{clock: {Title: "Seconds to pick", Off: "no limit"}},
	}
}

func (g *game) New(setup engine.Setup, rng *rand.Rand) engine.State {
	s := &state{Variant: g.variant, Solo: setup.Seats == 1, Scores: map[engine.Seat]int{}, Picks: map[engine.Seat]Shape{}}
	if !s.Solo {
		s.FirstTo, s.Clock = setup.Options[firstTo], setup.Options[clock]
	}
	s.nextRound(rng)
	return s
}

type state struct {
	Variant variant               `json:"variant"`
	Solo    bool                  `json:"solo,omitempty"`
	FirstTo int                   `json:"first_to,omitempty"`
	Clock   int                   `json:"clock,omitempty"`
	Round   int                   `json:"round"`
	Scores  map[engine.Seat]int   `json:"scores"`
	Ties    int                   `json:"ties"`
	Picks   map[engine.Seat]Shape `json:"picks"`
	Nonce   string                `json:"nonce,omitempty"`
	Last    Round                 `json:"last,omitzero"`
	// Idle counts the latest rounds in a row in which nobody picked.
	Idle int `json:"idle,omitempty"`
}

func (s *state) Move(in engine.Input, rng *rand.Rand) (engine.Effect, error) {
	if err := s.check(in); err != nil {
		return engine.Unchanged, err
	}
	s.Picks[in.Seat] = Shape(in.Move)
	if len(s.Picks) == 2 {
		s.finishRound(rng)
	}
	return engine.Changed, nil
}

func (s *state) check(in engine.Input) error {
	round, given, err := moves.IntArg(in.Args, "round")
	switch {
	case err != nil:
		return err
	case !given:
		return engine.Refuse(engine.BadRequest, `A pick must name its round: "args":{"round":%d}.`, s.Round)
	case !slices.Contains(s.Variant.Shapes, Shape(in.Move)):
		return moves.Unknown(s.Variant.Title, in.Move, s.Variant.choices())
	case round != s.Round:
		return engine.Refuse(engine.StaleRound, "That pick was for round %d, and this is round %d.", round, s.Round)
	case !s.Awaits(in.Seat):
		return engine.Refuse(engine.StaleRound, "You have already picked in round %d.", s.Round)
	}
	return nil
}

func (s *state) finishRound(rng *rand.Rand) {
	s.Last = judge(s.Picks[seatA], s.Picks[seatB])
	s.Last.Round, s.Last.Nonce = s.Round, s.Nonce
	if s.Last.Winner == Tie {
		s.Ties++
	} else {
		s.Scores[s.Last.Winner]++
	}
	if len(s.Picks) == 0 {
		s.Idle++
	} else {
		s.Idle = 0
	}
	s.nextRound(rng)
}

// nextRound clears the picks. The computer makes its own at once, before the player can.
func (s *state) nextRound(rng *rand.Rand) {
	s.Round++
	clear(s.Picks)
	if s.Solo {
		s.Picks[seatB] = s.Variant.Shapes[rng.IntN(len(s.Variant.Shapes))]
		s.Nonce = fmt.Sprintf("%016x%016x", rng.Uint64(), rng.Uint64())
	}
}

func (s *state) Awaits(seat engine.Seat) bool {
	_, picked := s.Picks[seat]
	return !picked
}

func (s *state) Score(seat engine.Seat) engine.Score { return engine.Score(s.Scores[seat]) }

func (s *state) Result() engine.Result {
	a, b := s.Scores[seatA], s.Scores[seatB]
	switch {
	case s.Solo || (max(a, b) < s.FirstTo && s.Idle < idleLimit):
		return engine.Result{}
	case a > b:
		return engine.Result{Over: true, Winner: seatA}
	case b > a:
		return engine.Result{Over: true, Winner: seatB}
	}
	return engine.Result{Over: true}
}
