package core_test

import (
	"math/rand/v2"
	"slices"
	"time"

	"github.com/throwdown-games/throwdown/engine"
)

// race is the game of these tests. The move "run" scores a point, and the first to two wins.
type race struct {
	seats, minSeats int
	tick, batch     time.Duration
	absence         engine.Absence
	perFrame        bool
	still           bool // its ticks change nothing
	sharedView      bool
	goesOn          bool // without a player who has left
	dropIn          bool
	turnTime        time.Duration
}

type raceState struct {
	engine.Events
	raceView
	Last     engine.Seat   `json:"last,omitempty"`
	Fallen   []engine.Seat `json:"fallen,omitempty"`
	Turn     int           `json:"turn"`
	TurnTime time.Duration `json:"turn_time"`
	Still    bool          `json:"still,omitempty"`
}

type raceView struct {
	Points map[engine.Seat]int `json:"points,omitempty"`
	Ticks  int                 `json:"ticks,omitempty"`
	Waves  int                 `json:"waves,omitempty"`
	Missed int                 `json:"missed,omitempty"`
	Joined engine.Seat         `json:"joined,omitempty"`
}

type (
	raceThatGoesOn struct{ raceState }
	raceToDropInOn struct{ raceThatGoesOn }
)

func (g race) Info() engine.Info {
	return engine.Info{
		Name: "race", Title: "Race", Version: 1, Solo: true, Seats: g.seats, MinSeats: g.minSeats,
		Tick: g.tick, Batch: g.batch, Absence: g.absence, PerFrame: g.perFrame, SharedView: g.sharedView,
	}
}

func (g race) New(engine.Setup, *rand.Rand) engine.State {
	state := raceState{TurnTime: g.turnTime, Still: g.still}
	switch {
	case g.dropIn:
		return &raceToDropInOn{raceThatGoesOn{state}}
	case g.goesOn:
		return &raceThatGoesOn{state}
	}
	return &state
}

func (race) Bot(any, engine.Seat, *rand.Rand) (engine.Input, time.Duration) {
	return engine.Input{Move: "wave"}, 2 * time.Second
}

func (*raceThatGoesOn) Leave(engine.Seat) {}

func (s *raceToDropInOn) Join(seat engine.Seat, _ *rand.Rand) { s.Joined = seat }

func (s *raceState) Move(in engine.Input, _ *rand.Rand) (engine.Effect, error) {
	switch in.Move {
	case "run":
		if s.Points == nil {
			s.Points = map[engine.Seat]int{}
		}
		s.Points[in.Seat]++
		s.Last = in.Seat
		s.Turn++
	case "wave":
		s.Waves++
	case "fall":
		s.Fallen = append(s.Fallen, in.Seat)
	case "shout":
		s.Emit("hey")
		s.EmitTo(in.Seat, "heard you")
	case "babble":
		s.Emit(make([]int, engine.MaxEventSize))
		s.Emit("short")
	case "panic":
		panic("a bug in the game")
	default:
		return engine.Unchanged, engine.Refuse(engine.BadMove, "There is no such move.")
	}
	return engine.Changed, nil
}

func (s *raceState) Tick(*rand.Rand) engine.Effect {
	if s.Still {
		return engine.Unchanged
	}
	s.Ticks++
	return engine.Minor
}

func (s *raceState) Deadline() engine.Deadline { return engine.Deadline{ID: s.Turn, After: s.TurnTime} }

func (s *raceState) Expire(*rand.Rand) { s.Missed++ }

func (s *raceState) Out(seat engine.Seat) engine.Out {
	return engine.Out(slices.Contains(s.Fallen, seat))
}

func (s *raceState) Awaits(seat engine.Seat) bool { return seat != s.Last }

func (s *raceState) View(engine.Seat) any { return s.raceView }

func (s *raceState) Result() engine.Result {
	if s.Points[s.Last] >= 2 {
		return engine.Result{Over: true, Winner: s.Last}
	}
	return engine.Result{Over: s.Missed >= 2}
}
