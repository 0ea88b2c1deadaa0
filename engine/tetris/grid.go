package tetris

import "strings"

// The size of the grid, in cells.
const (
	Width  = 10
	Height = 20
)

const (
	emptyCell = '.'
	emptyRow  = ".........."
)

func emptyRows() Rows {
	var rows Rows
	for y := range rows {
		rows[y] = emptyRow
	}
	return rows
}

// fits reports whether p is clear of the walls, the floor and the placed cells.
// The walls go on above the grid.
func (r *Rows) fits(p Piece) bool {
	for _, c := range p.Cells() {
		if c.X < 0 || c.X >= Width || c.Y >= Height {
			return false
		}
		if c.Y >= 0 && r[c.Y][c.X] != emptyCell {
			return false
		}
	}
	return true
}

func (r *Rows) place(p Piece) {
	for _, c := range p.Cells() {
		r[c.Y] = r[c.Y][:c.X] + string(p.Kind) + r[c.Y][c.X+1:]
	}
}

// removeFull takes out the full rows. Those above each move down whole.
func (r *Rows) removeFull() {
	for y := range r {
		if !strings.ContainsRune(r[y], emptyCell) {
			copy(r[1:], r[:y])
			r[0] = emptyRow
		}
	}
}
