package main

import (
	_ "embed"
	"encoding/json"
	"math/rand/v2"
	"slices"

	"github.com/throwdown-games/throwdown/engine"
)

//go:embed draw.js
var module string

type ticTacToe struct{}

func (ticTacToe) Info() engine.Info {
	return engine.Info{Name: "tictactoe", Title: "Tic-tac-toe", Version: 1, Seats: 2, Module: module}
}

// New tosses a coin for the first turn.
func (ticTacToe) New(_ engine.Setup, rng *rand.Rand) engine.State {
	return &board{Turn: engine.SeatAt(rng.IntN(2))}
}

// board is saved as JSON after every move, so its fields are exported.
type board struct {
	Cells [9]engine.Seat `json:"cells"` // row by row, and "" where free
	Turn  engine.Seat    `json:"turn"`
}

// Move checks everything before it changes anything.
func (b *board) Move(in engine.Input, _ *rand.Rand) (engine.Effect, error) {
	args := struct{ Cell int }{Cell: -1}
	switch err := json.Unmarshal(in.Args, &args); {
	case in.Move != "mark":
		return engine.Unchanged, engine.Refuse(engine.BadMove, "The only move is mark.")
	case err != nil || args.Cell < 0 || args.Cell >= len(b.Cells):
		return engine.Unchanged, engine.Refuse(engine.BadRequest, "A mark needs a cell from 0 to 8.")
	case in.Seat != b.Turn:
		return engine.Unchanged, engine.Refuse(engine.NotAllowed, "It is not your turn.")
	case b.Cells[args.Cell] != "":
		return engine.Unchanged, engine.Refuse(engine.NotAllowed, "That cell is taken.")
	}
	b.Cells[args.Cell] = in.Seat
	b.Turn = engine.SeatAt(1 - in.Seat.Index())
	return engine.Changed, nil
}

// View is the same for everybody, as this game has no secrets.
func (b *board) View(engine.Seat) any {
	return struct {
		board
		Line []int `json:"line,omitempty"`
	}{*b, b.line()}
}

func (b *board) Result() engine.Result {
	if line := b.line(); line != nil {
		return engine.Result{Over: true, Winner: b.Cells[line[0]]}
	}
	return engine.Result{Over: !slices.Contains(b.Cells[:], "")}
}

// Awaits lets a player leave without losing if the other one stalls.
func (b *board) Awaits(seat engine.Seat) bool { return seat == b.Turn }

// line returns three cells in a row that one seat holds, or nil.
func (b *board) line() []int {
	for _, line := range [][]int{
		{0, 1, 2}, {3, 4, 5}, {6, 7, 8},
		{0, 3, 6}, {1, 4, 7}, {2, 5, 8},
		{0, 4, 8}, {2, 4, 6},
	} {
		if seat := b.Cells[line[0]]; seat != "" && seat == b.Cells[line[1]] && seat == b.Cells[line[2]] {
			return line
		}
	}
	return nil
}
