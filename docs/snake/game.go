package main

import (
	_ "embed"
	"encoding/json"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/throwdown-games/throwdown/engine"
)

const (
	size         = 32 // cell y*size+x is in a square whose edge is wall
	perSecond    = 20
	respawnTicks = 2 * perSecond
	growth       = 3 // at birth, and for an apple
	maxTurns     = 3
)

// headings are what each move adds to the head's cell.
var headings = map[string]int{"up": -size, "down": size, "left": -1, "right": 1}

//go:embed snake.js
var module string

type snakes struct{}

func (snakes) Info() engine.Info {
	return engine.Info{
		Name: "snake", Title: "Snake", Version: 1, Module: module,
		MinSeats: 2, Seats: 8, Absence: engine.BotPlays,
		Tick: time.Second / perSecond, PerFrame: true, SharedView: true,
		Options: map[string]engine.Option{"speed": {Default: 1, Max: 2}, "time": {Default: 1, Max: 2}},
		Labels: map[string]engine.Label{
			"speed": {Title: "Speed", Choices: []string{"Easy", "Brisk", "Wild"}},
			"time":  {Title: "Time", Choices: []string{"30 seconds", "1 minute", "3 minutes"}},
		},
	}
}

func (snakes) New(setup engine.Setup, rng *rand.Rand) engine.State {
	a := &arena{Pace: 3 - setup.Options["speed"], End: []int{30, 60, 180}[setup.Options["time"]] * perSecond}
	for i := range setup.Seats {
		a.Join(engine.SeatAt(i), rng)
	}
	for i := range a.Apples {
		a.Apples[i] = a.freeCell(rng)
	}
	return a
}

type arena struct {
	engine.Events
	Now, End int // in ticks
	Pace     int // the ticks in one step of the snakes
	Apples   [6]int
	Snakes   []snake // by seat
	shown    *view   // unexported, so it is not saved
}

// A misspelt optional method would otherwise just never be called.
var _ interface {
	engine.Ticker
	engine.Joiner
	engine.Leaver
	engine.Ranker
	engine.Scorer
} = (*arena)(nil)

type snake struct {
	Body                  []int // from the head, and empty after a crash
	Heading, Grow, Points int
	Turns                 []turn
	BackAt                int
	Gone                  bool
}

// turn waits for the step at which its player saw it happen, so that an uneven link does not shift it by a cell.
type turn struct {
	Step    int `json:"step"`
	Heading int `json:"heading"`
}

// event is an "apple" or a "crash".
type event struct {
	Kind string      `json:"kind"`
	Seat engine.Seat `json:"seat"`
	Cell int         `json:"cell"`
}

func (a *arena) Move(in engine.Input, _ *rand.Rand) (engine.Effect, error) {
	var args struct{ Step int }
	s, heading := &a.Snakes[in.Seat.Index()], headings[in.Move]
	last := s.Heading
	if len(s.Turns) > 0 {
		last = s.Turns[len(s.Turns)-1].Heading
	}
	switch {
	case in.Move == "ping": // the client times its ack
		return engine.Unchanged, nil
	case heading == 0:
		return engine.Unchanged, engine.Refuse(engine.BadMove, "The moves are up, down, left, right and ping.")
	case len(in.Args) > 0 && json.Unmarshal(in.Args, &args) != nil:
		return engine.Unchanged, engine.Refuse(engine.BadRequest, "A turn's step is a whole number.")
	case len(s.Body) == 0 || len(s.Turns) == maxTurns || heading == last || heading == -last:
		return engine.Unchanged, nil
	}
	s.Turns = append(s.Turns, turn{min(max(args.Step, 0), (a.Now+perSecond)/a.Pace), heading})
	return engine.Changed, nil
}

// Tick moves all the snakes before it judges any, so that no seat has an advantage.
func (a *arena) Tick(rng *rand.Rand) engine.Effect {
	a.Now++
	if a.Now%a.Pace != 0 {
		return engine.Changed
	}
	for i := range a.Snakes {
		a.Snakes[i].advance(a.Now / a.Pace)
	}
	var crashed []int
	for i, s := range a.Snakes {
		if len(s.Body) > 0 && (isWall(s.Body[0]) || a.occupants(s.Body[0]) > 1) {
			crashed = append(crashed, i)
		}
	}
	for i := range a.Snakes {
		switch s := &a.Snakes[i]; {
		case slices.Contains(crashed, i):
			a.Emit(event{"crash", engine.SeatAt(i), s.Body[0]})
			*s = snake{Points: max(s.Points-1, 0), BackAt: a.Now + respawnTicks}
		case len(s.Body) > 0 && slices.Contains(a.Apples[:], s.Body[0]):
			a.Emit(event{"apple", engine.SeatAt(i), s.Body[0]})
			a.Apples[slices.Index(a.Apples[:], s.Body[0])] = a.freeCell(rng)
			s.Points, s.Grow = s.Points+1, s.Grow+growth
		case len(s.Body) == 0 && !s.Gone && a.Now >= s.BackAt:
			a.hatch(s, rng)
		}
	}
	return engine.Changed
}

func (s *snake) advance(step int) {
	if len(s.Body) == 0 {
		return
	}
	if len(s.Turns) > 0 && s.Turns[0].Step <= step {
		s.Heading = s.Turns[0].Heading
		s.Turns = slices.Delete(s.Turns, 0, 1)
	}
	s.Body = slices.Insert(s.Body, 0, s.Body[0]+s.Heading)
	if s.Grow > 0 {
		s.Grow--
	} else {
		s.Body = s.Body[:len(s.Body)-1]
	}
}

// hatch starts a snake towards the farther side.
func (a *arena) hatch(s *snake, rng *rand.Rand) {
	*s = snake{Body: []int{a.freeCell(rng)}, Heading: 1, Grow: growth, Points: s.Points}
	if s.Body[0]%size >= size/2 {
		s.Heading = -1
	}
}

// freeCell settles for a taken cell if the arena is all but full.
func (a *arena) freeCell(rng *rand.Rand) (cell int) {
	for range 100 {
		cell = (2+rng.IntN(size-4))*size + 2 + rng.IntN(size-4)
		if a.occupants(cell) == 0 && !slices.Contains(a.Apples[:], cell) {
			break
		}
	}
	return cell
}

func (a *arena) occupants(cell int) (count int) {
	for _, s := range a.Snakes {
		for _, part := range s.Body {
			if part == cell {
				count++
			}
		}
	}
	return count
}

func isWall(cell int) bool {
	return min(cell%size, cell/size) == 0 || max(cell%size, cell/size) == size-1
}

func (a *arena) Join(seat engine.Seat, rng *rand.Rand) {
	if seat.Index() == len(a.Snakes) {
		a.Snakes = append(a.Snakes, snake{})
	}
	a.hatch(&a.Snakes[seat.Index()], rng)
}

func (a *arena) Leave(seat engine.Seat) { a.Snakes[seat.Index()] = snake{Gone: true} }

func (a *arena) Score(seat engine.Seat) engine.Score {
	return engine.Score(a.Snakes[seat.Index()].Points)
}

// Rank puts the most points first, and those who have gone last.
func (a *arena) Rank(seat engine.Seat) engine.Rank {
	if a.Snakes[seat.Index()].Gone {
		return 1
	}
	return engine.Rank(-a.Score(seat))
}

// Result has no winner if the lead is shared.
func (a *arena) Result() engine.Result {
	result, best := engine.Result{Over: a.Now >= a.End}, engine.Rank(1)
	for i := 0; result.Over && i < len(a.Snakes); i++ {
		if rank := a.Rank(engine.SeatAt(i)); rank < best {
			best, result.Winner = rank, engine.SeatAt(i)
		} else if rank == best {
			result.Winner = ""
		}
	}
	return result
}
