// Package blocks is the one board that Tetris and Battle are played on: how a piece
// appears, moves, falls and lands. Rows are strings with a byte per cell, top row first.
package blocks

import (
	"math/rand/v2"

	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/engine/internal/moves"
)

// Kinds has the pieces' letters in the order of the random draw: reordering it changes every game.
const Kinds = "OISZLJT"

// Cell is a column and a row.
type Cell struct{ X, Y int }

// outlines lists each kind's cells from the top down, within its bounding box.
var outlines = map[string][4]Cell{
	"O": {{0, 0}, {1, 0}, {0, 1}, {1, 1}},
	"I": {{0, 0}, {0, 1}, {0, 2}, {0, 3}},
	"S": {{1, 0}, {2, 0}, {0, 1}, {1, 1}},
	"Z": {{0, 0}, {1, 0}, {1, 1}, {2, 1}},
	"L": {{0, 0}, {0, 1}, {0, 2}, {1, 2}},
	"J": {{1, 0}, {1, 1}, {0, 2}, {1, 2}},
	"T": {{0, 0}, {1, 0}, {2, 0}, {1, 1}},
}

// Piece has the fields of tetris.Piece, so that each converts to the other.
type Piece[Kind ~string] struct {
	Kind    Kind
	X, Y, N int
}

// Draw returns a random kind.
func Draw(rng *rand.Rand) string {
	i := rng.IntN(len(Kinds))
	return Kinds[i : i+1]
}

// Release makes p the next piece, at the left edge and just above the grid.
func (p *Piece[Kind]) Release(kind Kind) {
	*p = Piece[Kind]{Kind: kind, Y: -1 - outlines[string(kind)][3].Y, N: p.N + 1}
}

// Cells returns the four cells that the piece covers.
func (p *Piece[Kind]) Cells() [4]Cell {
	cells := outlines[string(p.Kind)]
	for i := range cells {
		cells[i].X += p.X
		cells[i].Y += p.Y
	}
	return cells
}

// Fits reports whether the piece, once shifted, is clear of the walls, the floor and the placed cells.
// The walls go on above the grid.
func (p *Piece[Kind]) Fits(rows []string, dx, dy int) bool {
	for _, c := range p.Cells() {
		x, y := c.X+dx, c.Y+dy
		if x < 0 || x >= Width || y >= Height || (y >= 0 && rows[y][x] != EmptyCell) {
			return false
		}
	}
	return true
}

// Move applies a player's move in the game with the given title.
func (p *Piece[Kind]) Move(rows []string, title string, in engine.Input) (engine.Effect, error) {
	n, aimed, err := moves.IntArg(in.Args, "n")
	if err != nil {
		return engine.Unchanged, err
	}
	var dx, dy int
	switch in.Move {
	case "left":
		dx = -1
	case "right":
		dx = 1
	case "down":
		dy = 1
	default:
		return engine.Unchanged, moves.Unknown(title, in.Move, "left, right or down")
	}
	if (aimed && n != p.N) || !p.Fits(rows, dx, dy) {
		return engine.Unchanged, nil
	}
	p.X, p.Y = p.X+dx, p.Y+dy
	return engine.Minor, nil
}

// Outcome is what a tick did to a piece.
type Outcome int

// A piece falls a row, lands in the grid, or stops with a cell above it.
const (
	Fell Outcome = iota
	Landed
	ToppedOut
)

// Fall applies a tick. A piece that lands is placed, and the rows that it fills are cleared.
func (p *Piece[Kind]) Fall(rows []string) (_ Outcome, cleared int) {
	switch {
	case p.Fits(rows, 0, 1):
		p.Y++
		return Fell, 0
	case p.Y < 0:
		return ToppedOut, 0
	}
	for _, c := range p.Cells() {
		rows[c.Y] = rows[c.Y][:c.X] + string(p.Kind) + rows[c.Y][c.X+1:]
	}
	return Landed, removeFull(rows)
}
