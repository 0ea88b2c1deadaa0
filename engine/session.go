package engine

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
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
	if ticker, ticks := s.state.(Ticker); ticks && in.Kind == Tick {
		return ticker.Tick(s.rng), nil
	}
	if !s.Playing(in.Seat) {
		return Unchanged, Refuse(NotAllowed, "Seat %q is not in this game.", in.Seat)
	}
	switch in.Kind {
	case Move:
		return s.state.Move(in, s.rng)
	case Forfeit:
		s.forfeit(in.Seat)
	case Abandon:
		s.ended.Over = true
	default:
		return Unchanged, Refuse(BadRequest, "This game takes no %q input.", in.Kind)
	}
	return Changed, nil
}

func (s *Session) forfeit(seat Seat) {
	s.out = append(s.out, seat)
	remaining := s.setup.Seats - len(s.out)
	if leaver, goesOn := s.state.(Leaver); goesOn && remaining > 1 {
		leaver.Leave(seat)
		return
	}
	s.ended.Over = true
	for i := range s.setup.Seats {
		if remaining == 1 && s.Playing(SeatAt(i)) {
			s.ended.Winner = SeatAt(i)
		}
	}
}

// Playing reports whether seat is one of the game's and has not forfeited.
func (s *Session) Playing(seat Seat) bool {
	index := seat.Index()
	return index >= 0 && index < s.setup.Seats && !slices.Contains(s.out, seat)
}

// Awaits reports whether the game needs a move from seat. Unless its State is
// an [Awaiter], it needs one from everybody.
func (s *Session) Awaits(seat Seat) bool {
	awaiter, knows := s.state.(Awaiter)
	return !knows || awaiter.Awaits(seat)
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

const snapshotVersion = 1

type snapshot struct {
	Version int    `json:"version"`
	Setup   Setup  `json:"setup"`
	Random  []byte `json:"random"`
	Out     []Seat `json:"out,omitempty"`
	Ended   Result `json:"ended,omitzero"`
	State   any    `json:"state"`
}

// Save returns the session as JSON, for [Restore]. It holds the game's secrets.
func (s *Session) Save() ([]byte, error) {
	random, err := s.source.MarshalBinary()
	if err != nil {
		return nil, err
	}
	return json.Marshal(snapshot{snapshotVersion, s.setup, random, s.out, s.ended, s.state})
}

// Restore returns a session that goes on exactly as the saved one would have.
func Restore(game Game, saved []byte) (*Session, error) {
	var state json.RawMessage
	snap := snapshot{State: &state}
	if err := json.Unmarshal(saved, &snap); err != nil {
		return nil, fmt.Errorf("reading a saved game: %w", err)
	}
	if snap.Version != snapshotVersion {
		return nil, fmt.Errorf("the saved game has format %d; this release reads format %d", snap.Version, snapshotVersion)
	}
	s := Start(game, snap.Setup, Seed{})
	s.out, s.ended = snap.Out, snap.Ended
	// Decoding merges into maps and skips omitted fields, so the opening position must go first.
	reflect.ValueOf(s.state).Elem().SetZero()
	if err := json.Unmarshal(state, s.state); err != nil {
		return nil, fmt.Errorf("reading a saved game's state: %w", err)
	}
	if err := s.source.UnmarshalBinary(snap.Random); err != nil {
		return nil, fmt.Errorf("reading a saved game's random state: %w", err)
	}
	return s, nil
}
