package engine

import (
	"math/rand/v2"
	"slices"
)

// Seed decides every random draw of one game. It is a secret until that game is over.
type Seed [32]byte

// Session runs one game: it holds the state and the random stream, and applies
// the rules on leaving that all games share. It is not safe for concurrent use.
type Session struct {
	setup  Setup
	state  State
	source *rand.ChaCha8
	rng    *rand.Rand
	out    []Seat // those who forfeited
	ended  Result // set when leaving, not the rules, ended the game
	last   Kind   // of the input that ended it
}

// Start begins a game. The setup's options must have been through [Info.Resolve].
func Start(game Game, setup Setup, seed Seed) *Session {
	s := &Session{setup: setup, source: rand.NewChaCha8(seed)}
	s.rng = rand.New(s.source) //nolint:gosec // ChaCha8 is a cryptographic generator
	s.state = game.New(setup, s.rng)
	return s
}

// Step applies one input. After an error nothing has changed.
func (s *Session) Step(in Input) (Effect, error) {
	if s.Result().Over {
		return Unchanged, Refuse(NotAllowed, "The game is over.")
	}
	s.clearEvents()
	effect, err := s.apply(in)
	if err != nil || effect == Unchanged {
		s.clearEvents()
	} else if s.Result().Over {
		s.last = in.Kind
	}
	return effect, err
}

func (s *Session) apply(in Input) (Effect, error) {
	ticker, ticks := s.state.(Ticker)
	switch {
	case in.Kind == Tick && ticks:
		return ticker.Tick(s.rng), nil
	case in.Kind == Expire && s.Deadline().After > 0:
		s.state.(Timer).Expire(s.rng)
	case in.Kind == Join && s.Vacant(in.Seat):
		s.setup.Seats = max(s.setup.Seats, in.Seat.Index()+1)
		s.out = slices.DeleteFunc(s.out, func(seat Seat) bool { return seat == in.Seat })
		s.state.(Joiner).Join(in.Seat, s.rng)
	case s.eliminated(in.Seat):
		return Unchanged, Refuse(NotAllowed, "You are out of this game.")
	case !s.Playing(in.Seat):
		return Unchanged, Refuse(NotAllowed, "Seat %q is not in this game.", in.Seat)
	case in.Kind == Move:
		return s.state.Move(in, s.rng)
	case in.Kind == Forfeit:
		s.forfeit(in.Seat)
	case in.Kind == Abandon:
		s.ended.Over = true
	default:
		return Unchanged, Refuse(BadRequest, "This game takes no %q input.", in.Kind)
	}
	return Changed, nil
}

func (s *Session) forfeit(seat Seat) {
	s.out = append(s.out, seat)
	var remaining []Seat
	for i := range s.setup.Seats {
		if s.Playing(SeatAt(i)) {
			remaining = append(remaining, SeatAt(i))
		}
	}
	leaver, isLeaver := s.state.(Leaver)
	if _, ranks := s.state.(Ranker); isLeaver && (ranks || len(remaining) > 1) {
		leaver.Leave(seat)
	}
	if s.GoesOnWith(len(remaining)) || s.state.Result().Over {
		return
	}
	s.ended.Over = true
	if len(remaining) == 1 {
		s.ended.Winner = remaining[0]
	}
}

func (s *Session) has(seat Seat) bool { return seat.Index() >= 0 && seat.Index() < s.setup.Seats }

func (s *Session) eliminated(seat Seat) bool {
	eliminator, eliminates := s.state.(Eliminator)
	return eliminates && s.has(seat) && bool(eliminator.Out(seat))
}

// Playing reports whether seat is one of the game's, and has neither forfeited nor been put out.
func (s *Session) Playing(seat Seat) bool {
	return s.has(seat) && !slices.Contains(s.out, seat) && !s.eliminated(seat)
}

// Vacant reports whether a [Join] could give seat to a player.
func (s *Session) Vacant(seat Seat) bool {
	_, joins := s.state.(Joiner)
	return joins && (seat.Index() == s.setup.Seats || slices.Contains(s.out, seat))
}

// GoesOnWith reports whether the game can be played by so many of its seats.
func (s *Session) GoesOnWith(players int) bool {
	_, leaver := s.state.(Leaver)
	return players == s.setup.Seats || (leaver && players > 1)
}

// Deadline returns the one that runs, if the game's State is a [Timer].
func (s *Session) Deadline() Deadline {
	if timer, timed := s.state.(Timer); timed && !s.Result().Over {
		return timer.Deadline()
	}
	return Deadline{}
}

// Awaits reports whether the game needs a move from seat. Unless its State is
// an [Awaiter], it needs one from everybody.
func (s *Session) Awaits(seat Seat) bool {
	awaiter, knows := s.state.(Awaiter)
	return !knows || awaiter.Awaits(seat)
}

// Score returns a seat's score, if the game's State is a [Scorer].
func (s *Session) Score(seat Seat) (score int, kept bool) {
	if scorer, keeps := s.state.(Scorer); keeps {
		return int(scorer.Score(seat)), true
	}
	return 0, false
}

// View returns what a seat, or a [Spectator], may see.
func (s *Session) View(seat Seat) any { return s.state.View(seat) }

// Result says whether the game has ended, and how.
func (s *Session) Result() Result {
	if s.ended.Over {
		return s.ended
	}
	return s.state.Result()
}
