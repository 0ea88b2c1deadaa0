// Package party is two small games for tests of rooms with several players.
package party

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/throwdown-games/throwdown/engine"
)

// Frame is the tick of [Arena], and ArenaFrames how many its game lasts.
const (
	Frame       = 50 * time.Millisecond
	ArenaFrames = 400
)

// New returns "party", a game for two to four, in which each holds a secret card and the first to the goal wins.
func New() engine.Game { return game{Name: "party", Title: "Party"} }

// Arena returns "arena", which is the same at 20 frames a second, with players who drop in, and a time limit.
func Arena() engine.Game {
	return game{Name: "arena", Title: "Arena", Tick: Frame, PerFrame: true, Absence: engine.Wait}
}

type game engine.Info

func (g game) Info() engine.Info {
	g.Version, g.MinSeats, g.Seats = 1, 2, 4
	g.Options = map[string]engine.Option{"goal": {Default: 2, Min: 1, Max: 3}}
	g.Labels = map[string]engine.Label{"goal": {Title: "Length", Choices: []string{"Short", "Usual", "Long"}}}
	return engine.Info(g)
}

func (g game) New(setup engine.Setup, rng *rand.Rand) engine.State {
	s := &arenaState{partyState{Goal: setup.Options["goal"]}}
	for i := range setup.Seats {
		s.Join(engine.SeatAt(i), rng)
	}
	if g.PerFrame {
		return s
	}
	return &s.partyState
}

// Bot draws a card every two seconds, and never scores.
func (game) Bot(any, engine.Seat, *rand.Rand) (engine.Input, time.Duration) {
	return engine.Input{Move: "draw"}, 2 * time.Second
}

type partyState struct {
	engine.Events
	Goal, Frames int
	Hands        []hand
}

type hand struct {
	Card   string
	Points int
	Out    bool
}

func (s *partyState) Move(in engine.Input, rng *rand.Rand) (engine.Effect, error) {
	switch own := &s.Hands[in.Seat.Index()]; in.Move {
	case "score":
		own.Points++
	case "fold":
		own.Out = true
	case "draw":
		own.Card = newCard(in.Seat, rng)
		s.Emit(map[string]any{"drawer": in.Seat})
		s.EmitTo(in.Seat, map[string]any{"drew": own.Card})
	case "shout":
		var shout struct{ Times, Length int }
		if err := json.Unmarshal(in.Args, &shout); err != nil {
			return engine.Unchanged, err
		}
		for range shout.Times {
			s.Emit(strings.Repeat("a", shout.Length))
		}
	default:
		return engine.Unchanged, fmt.Errorf("there is no move %q", in.Move)
	}
	return engine.Changed, nil
}

func newCard(seat engine.Seat, rng *rand.Rand) string {
	return fmt.Sprintf("card-%s-%016x", seat, rng.Uint64())
}

func (s *partyState) View(seat engine.Seat) any {
	points := map[string]any{}
	for i, hand := range s.Hands {
		points[string(engine.SeatAt(i))] = hand.Points
	}
	view := map[string]any{"frames": s.Frames, "points": points}
	if seat != engine.Spectator {
		view["card"] = s.Hands[seat.Index()].Card
	}
	return view
}

func (s *partyState) Leave(seat engine.Seat) { s.Hands[seat.Index()].Points = -1 }

func (s *partyState) Out(seat engine.Seat) engine.Out { return engine.Out(s.Hands[seat.Index()].Out) }

func (s *partyState) Rank(seat engine.Seat) engine.Rank {
	return engine.Rank(-s.Hands[seat.Index()].Points)
}

func (s *partyState) Result() engine.Result {
	if winner := slices.IndexFunc(s.Hands, func(h hand) bool { return h.Points == s.Goal }); winner >= 0 {
		return engine.Result{Over: true, Winner: engine.SeatAt(winner)}
	}
	return engine.Result{Over: s.Frames == ArenaFrames}
}

func (s *partyState) Reason() engine.Reason {
	if s.Frames == ArenaFrames {
		return engine.TimedOut
	}
	return ""
}

type arenaState struct{ partyState }

func (s *arenaState) Tick(*rand.Rand) engine.Effect {
	s.Frames++
	return engine.Minor
}

func (s *arenaState) Join(seat engine.Seat, rng *rand.Rand) {
	if seat.Index() == len(s.Hands) {
		s.Hands = append(s.Hands, hand{})
	}
	s.Hands[seat.Index()] = hand{Card: newCard(seat, rng)}
}
