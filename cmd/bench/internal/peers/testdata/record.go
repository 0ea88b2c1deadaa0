// This takes the place of docs/snake/main.go, since nothing can import that game. It plays all four
// games with seeded players, and writes them to the file that it is given, a room to a line.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"strconv"

	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/engine/battle"
	"github.com/throwdown-games/throwdown/engine/rpsls"
	"github.com/throwdown-games/throwdown/engine/tetris"
)

type recordedRoom struct {
	Game    string         `json:"game"`
	Options map[string]int `json:"options"`
	Games   []recordedGame `json:"games"`
}

type recordedGame struct {
	Draws []string       `json:"draws"`
	Steps []recordedStep `json:"steps"`
}

type recordedStep struct {
	Kind    engine.Kind     `json:"kind"`
	Seat    int             `json:"seat"`
	Move    string          `json:"move,omitempty"`
	Aim     int             `json:"aim"`
	Changed bool            `json:"changed"`
	View    json.RawMessage `json:"view,omitempty"`
	Events  []any           `json:"events,omitempty"`
	Over    bool            `json:"over"`
	Winner  int             `json:"winner"`
}

// chooser returns a seat's next move, if any, and the value of its argument.
type chooser func(seen any, seat engine.Seat, rng *rand.Rand) (move string, aim int)

type table struct {
	game         engine.Game
	seats        int
	options      engine.Options
	games        int
	arg          string
	choose       chooser
	movesPerTick int
}

func main() {
	var lines []byte
	for _, t := range []table{
		{tetris.New(0), 1, nil, 4, "n", chooseTetris, 8},
		{battle.New(0), 8, nil, 2, "n", chooseBattle, 60},
		{battle.New(0), 2, nil, 3, "n", chooseBattle, 20},
		{battle.New(0), 3, engine.Options{"fast_floor": 1}, 8, "n", chooseBattle, 3},
		{snakes{}, 4, engine.Options{"speed": 2, "time": 0}, 3, "step", chooseSnake, 3},
		{snakes{}, 8, engine.Options{"speed": 1, "time": 0}, 1, "step", chooseSnake, 8},
		{snakes{}, 2, engine.Options{"speed": 0, "time": 0}, 1, "step", chooseSnake, 0}, // a tie
		{rpsls.New(), 2, engine.Options{"first_to": 3}, 40, "round", chooseShape, 1},
	} {
		room := recordedRoom{Game: t.game.Info().Name, Options: map[string]int{"seats": t.seats}}
		for name, value := range t.options {
			room.Options[name] = value
		}
		for i := range t.games {
			room.Games = append(room.Games, t.play(engine.Seed{byte(i), byte(t.seats)}))
		}
		lines = append(append(lines, mustJSON(room)...), '\n')
	}
	if err := os.WriteFile(os.Args[1], lines, 0o600); err != nil {
		log.Fatal(err)
	}
}

func (t table) play(seed engine.Seed) (game recordedGame) {
	source := rand.NewChaCha8(seed)
	for range 3000 {
		game.Draws = append(game.Draws, strconv.FormatUint(source.Uint64(), 10))
	}
	session := engine.Start(t.game, engine.Setup{Seats: t.seats, Options: t.options}, seed)
	rng := rand.New(rand.NewPCG(uint64(seed[0]), 1))
	ticks := t.game.Info().Tick > 0
	record := func(step recordedStep) {
		step.Over, step.Winner = session.Result().Over, session.Result().Winner.Index()
		if step.Kind != engine.Move || !ticks || rng.IntN(20) == 0 {
			step.View = mustJSON(session.View(engine.Spectator))
		}
		for _, event := range session.Events() {
			step.Events = append(step.Events, event.Value)
		}
		game.Steps = append(game.Steps, step)
	}
	record(recordedStep{Kind: "start"})
	for !session.Result().Over {
		for range t.movesPerTick {
			seat := engine.SeatAt(rng.IntN(t.seats))
			if move, aim := t.choose(session.View(seat), seat, rng); move != "" {
				args := fmt.Appendf(nil, `{%q:%d}`, t.arg, aim)
				effect, _ := session.Step(engine.Input{Kind: engine.Move, Seat: seat, Move: move, Args: args}) // a refusal is Unchanged
				record(recordedStep{Kind: engine.Move, Seat: seat.Index(), Move: move, Aim: aim, Changed: effect != engine.Unchanged})
			}
		}
		if ticks {
			if _, err := session.Step(engine.Input{Kind: engine.Tick}); err != nil {
				log.Fatal(err)
			}
			record(recordedStep{Kind: engine.Tick})
		}
	}
	return game
}

var keys = []string{"left", "right", "down", "up"}

// chooseBattle plays well enough to clear rows, with some stray keys and some for the piece before.
func chooseBattle(seen any, seat engine.Seat, rng *rand.Rand) (string, int) {
	n := seen.(*battle.View).Boards[seat].Piece.N
	if rng.IntN(15) == 0 {
		return keys[rng.IntN(len(keys))], n - rng.IntN(2)
	}
	in, _ := battle.New(0).(engine.BotPlayer).Bot(seen, seat, rng)
	return in.Move, n
}

func chooseTetris(seen any, seat engine.Seat, rng *rand.Rand) (string, int) {
	v := seen.(*tetris.View)
	if v.Piece.N > 80 {
		return "down", v.Piece.N
	}
	return chooseBattle(&battle.View{Boards: map[engine.Seat]*battle.Board{seat: {Rows: battle.Rows(v.Rows), Piece: v.Piece}}}, seat, rng)
}

func chooseSnake(seen any, seat engine.Seat, rng *rand.Rand) (string, int) {
	if rng.IntN(12) == 0 {
		var clock struct{ Now, Pace int }
		if err := json.Unmarshal(mustJSON(seen), &clock); err != nil {
			log.Fatal(err)
		}
		return keys[rng.IntN(len(keys))], clock.Now/clock.Pace + rng.IntN(1+rng.IntN(2)*rng.IntN(30))
	}
	in, _ := snakes{}.Bot(seen, seat, rng)
	return in.Move, 0
}

func chooseShape(seen any, _ engine.Seat, rng *rand.Rand) (string, int) {
	var now struct{ Round int }
	if err := json.Unmarshal(mustJSON(seen), &now); err != nil {
		log.Fatal(err)
	}
	return []string{"rock", "paper", "scissors", "lizard", "spock"}[rng.IntN(5)], now.Round - rng.IntN(8)/7
}

func mustJSON(value any) []byte {
	data, err := json.Marshal(value)
	if err != nil {
		log.Fatal(err)
	}
	return data
}
