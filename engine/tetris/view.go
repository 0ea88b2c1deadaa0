package tetris

import "github.com/throwdown-games/throwdown/engine/internal/blocks"

// The size of the grid, in cells.
const (
	Width  = blocks.Width
	Height = blocks.Height
)

// View is what the player and the spectators see. It is comparable, and a copy
// shares nothing with the game that it was taken from.
type View struct {
	Rows Rows `json:"rows"`
	// Piece is zero until the game starts. When the game is over, it stays where it stopped.
	Piece Piece `json:"piece,omitzero"`
}

// Rows are the placed cells, top row first. A row has a byte per column: '.'
// or the letter of a [Kind].
//
// In JSON they are an object with the keys "0" to "19", so that a patch
// carries only the rows that changed.
type Rows [Height]string

var format = blocks.Format{Game: "tetris", Cells: string(blocks.EmptyCell) + blocks.Kinds}

// MarshalJSON encodes the rows as an object. It fails on a byte that is not a cell.
func (r Rows) MarshalJSON() ([]byte, error) { return format.Marshal(r[:]) }

// UnmarshalJSON replaces the rows that data names and keeps the others, so it
// also applies a patch. Unless that gives a whole grid, it fails and changes nothing.
func (r *Rows) UnmarshalJSON(data []byte) error { return format.Unmarshal(data, r[:]) }
