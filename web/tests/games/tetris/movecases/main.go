// Movecases plays seeded games of Tetris on the engine and prints every move as a line of JSON,
// with the view before it and the piece after. The browser's prediction is tested against them.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"math/rand/v2"
	"os"

	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/engine/tetris"
)

const games = 60

type moveCase struct {
	Before tetris.View  `json:"before"`
	Move   string       `json:"move"`
	N      int          `json:"n"`
	After  tetris.Piece `json:"after"`
}

func main() {
	out := json.NewEncoder(os.Stdout)
	for seed := range byte(games) {
		if err := play(seed, out); err != nil {
			log.Fatal(err)
		}
	}
}

// play holds a random key for a while between ticks, which reaches the walls, the floor and overhangs.
func play(seed byte, out *json.Encoder) error {
	session := engine.Start(tetris.New(0), engine.Setup{Seats: 1}, engine.Seed{seed})
	rng := rand.New(rand.NewChaCha8([32]byte{1: seed})) //nolint:gosec // the cases must be the same on every run
	for !session.Result().Over {
		move := []string{"left", "right", "down"}[rng.IntN(3)]
		for range rng.IntN(10) {
			if err := try(session, move, rng.IntN(20) == 0, out); err != nil {
				return err
			}
		}
		if _, err := session.Step(engine.Input{Kind: engine.Tick}); err != nil {
			return err
		}
	}
	return nil
}

// try makes one move and prints it. A late move names the piece before this one.
func try(session *engine.Session, move string, late bool, out *json.Encoder) error {
	before := view(session)
	n := before.Piece.N
	if late {
		n--
	}
	args := fmt.Appendf(nil, `{"n":%d}`, n)
	if _, err := session.Step(engine.Input{Kind: engine.Move, Seat: "a", Move: move, Args: args}); err != nil {
		return err
	}
	return out.Encode(moveCase{Before: before, Move: move, N: n, After: view(session).Piece})
}

func view(session *engine.Session) tetris.View {
	view := *session.View(engine.Spectator).(*tetris.View)
	return view
}
