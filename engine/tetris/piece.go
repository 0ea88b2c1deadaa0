package tetris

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

// kinds is in the order of the random draw: reordering it changes every game.
var kinds = [...]Kind{O, I, S, Z, L, J, T}

// outlines lists each kind's cells from the top down, within its bounding box.
var outlines = map[Kind][4]Cell{
	O: {{0, 0}, {1, 0}, {0, 1}, {1, 1}},
	I: {{0, 0}, {0, 1}, {0, 2}, {0, 3}},
	S: {{1, 0}, {2, 0}, {0, 1}, {1, 1}},
	Z: {{0, 0}, {1, 0}, {1, 1}, {2, 1}},
	L: {{0, 0}, {0, 1}, {0, 2}, {1, 2}},
	J: {{1, 0}, {1, 1}, {0, 2}, {1, 2}},
	T: {{0, 0}, {1, 0}, {2, 0}, {1, 1}},
}

func (k Kind) height() int { return outlines[k][3].Y + 1 }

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
func (p Piece) Cells() [4]Cell {
	cells := outlines[p.Kind]
	for i := range cells {
		cells[i].X += p.X
		cells[i].Y += p.Y
	}
	return cells
}
