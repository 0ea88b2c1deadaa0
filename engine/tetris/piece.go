package tetris

import "github.com/throwdown-games/throwdown/engine/internal/blocks"

// Kind is one of the seven pieces. Its letter also marks its placed cells in [Rows].
type Kind string

// The seven pieces, each named for the letter that it looks like.
const (
	O Kind = "O"
	I Kind = "I"
	S Kind = "S"
	Z Kind = "Z"
	L Kind = "L"
	J Kind = "J"
	T Kind = "T"
)

// Cell is a column and a row. The grid's top left cell is (0, 0); rows above it are negative.
type Cell struct {
	X, Y int
}

// Piece is the falling piece.
type Piece struct {
	Kind Kind `json:"kind"`
	// X and Y are the top left cell of its bounding box.
	X int `json:"x"`
	Y int `json:"y"`
	// N counts the game's pieces, from 1.
	N int `json:"n"`
}

// Cells returns the four cells that the piece covers.
func (p Piece) Cells() (cells [4]Cell) {
	for i, c := range p.falling().Cells() {
		cells[i] = Cell(c)
	}
	return cells
}

func (p *Piece) falling() *blocks.Piece[Kind] { return (*blocks.Piece[Kind])(p) }
