package bots

import (
	"cmp"
	"math"
	"math/bits"

	"github.com/throwdown-games/throwdown/engine/tetris"
)

const fullRow = 1<<tetris.Width - 1

// board has a bit for each placed cell, top row first.
type board [tetris.Height]uint

func boardOf(rows tetris.Rows) (b board) {
	for y, row := range rows {
		for x, cell := range row {
			if cell != '.' {
				b[y] |= 1 << x
			}
		}
	}
	return b
}

func (b *board) fits(p tetris.Piece) bool {
	for _, c := range p.Cells() {
		if c.X < 0 || c.X >= tetris.Width || c.Y >= tetris.Height || (c.Y >= 0 && b[c.Y]&(1<<c.X) != 0) {
			return false
		}
	}
	return true
}

func moved(p tetris.Piece, dx, dy int) tetris.Piece {
	p.X, p.Y = p.X+dx, p.Y+dy
	return p
}

// steps has the sideways moves first, so that a piece lines up before it drops.
var steps = []struct {
	move   string
	dx, dy int
}{{"left", -1, 0}, {"right", 1, 0}, {"down", 0, 1}}

// nextMove returns the first move towards the best place that the piece can reach,
// under overhangs too, or "" if it is there.
func nextMove(view tetris.View) string {
	b := boardOf(view.Rows)
	firstMove := map[tetris.Piece]string{view.Piece: ""}
	best, least := view.Piece, math.MaxInt
	for queue := []tetris.Piece{view.Piece}; len(queue) > 0; queue = queue[1:] {
		p := queue[0]
		for _, step := range steps {
			next := moved(p, step.dx, step.dy)
			if _, seen := firstMove[next]; !seen && b.fits(next) {
				firstMove[next] = cmp.Or(firstMove[p], step.move)
				queue = append(queue, next)
			}
		}
		if p.Y >= 0 && !b.fits(moved(p, 0, 1)) {
			if cost := b.costOf(p); cost < least {
				best, least = p, cost
			}
		}
	}
	return firstMove[best]
}

// costOf says how bad the board would be with p landed. Most features are
// from Pierre Dellacherie's player; the weights come from a search over games without rotation.
func (b board) costOf(p tetris.Piece) int {
	for _, c := range p.Cells() {
		b[c.Y] |= 1 << c.X
	}
	cleared := 0
	for y := range b {
		if b[y] == fullRow {
			copy(b[1:], b[:y])
			b[0] = 0
			cleared++
		}
	}
	var edgesAcross, edgesDown, holes, holedRows, wells int
	var above, covered uint
	for _, row := range b {
		walled := row<<1 | 1 | 1<<(tetris.Width+1)
		edgesAcross += bits.OnesCount((walled ^ walled>>1) & (fullRow<<1 | 1))
		edgesDown += bits.OnesCount(row ^ above)
		holes += bits.OnesCount(covered &^ row)
		holedRows += min(1, bits.OnesCount(covered&^row))
		wells += bits.OnesCount(walled & (walled >> 2) &^ row &^ covered & fullRow)
		above, covered = row, covered|row
	}
	edgesDown += bits.OnesCount(fullRow &^ above)
	return 3*(tetris.Height-p.Y) - 12*cleared + 7*edgesAcross + 4*edgesDown + 16*holes + 17*holedRows + 9*wells
}
