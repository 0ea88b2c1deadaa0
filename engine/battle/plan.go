package battle

import (
	"cmp"
	"math/bits"

	"github.com/throwdown-games/throwdown/engine/tetris"
)

const (
	fullRow  = 1<<tetris.Width - 1
	openRows = 4 // above the grid
)

// bitmap has a bit for each placed cell, top row first.
type bitmap [tetris.Height]uint

func bitmapOf(rows Rows) (b bitmap) {
	for y, row := range rows {
		for x, cell := range row {
			if cell != '.' {
				b[y] |= 1 << x
			}
		}
	}
	return b
}

func (b *bitmap) fits(shape [4]tetris.Cell, p tetris.Piece) bool {
	for _, c := range shape {
		if x, y := p.X+c.X, p.Y+c.Y; x < 0 || x >= tetris.Width || y >= tetris.Height || (y >= 0 && b[y]&(1<<x) != 0) {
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

// BestMove returns the first move towards the best place that a piece can reach, under
// overhangs too, or "" if it is there. It takes the rows of Tetris as well as those of Battle.
func BestMove(rows [tetris.Height]string, piece tetris.Piece) string {
	return plan(rows, piece, func(tetris.Piece) int { return 0 })
}

// plan adds bias to the cost of each place.
func plan(rows Rows, piece tetris.Piece, bias func(tetris.Piece) int) string {
	b, shape := bitmapOf(rows), tetris.Piece{Kind: piece.Kind}.Cells()
	type route struct {
		to        tetris.Piece
		firstMove string
	}
	var seen [tetris.Height + openRows][tetris.Width]bool
	best, least := "", 1<<30
	for queue := append(make([]route, 0, len(seen)*tetris.Width), route{to: piece}); len(queue) > 0; queue = queue[1:] {
		p, firstMove := queue[0].to, queue[0].firstMove
		for _, step := range steps {
			if next := moved(p, step.dx, step.dy); b.fits(shape, next) && !seen[next.Y+openRows][next.X] {
				seen[next.Y+openRows][next.X] = true
				queue = append(queue, route{next, cmp.Or(firstMove, step.move)})
			}
		}
		if p.Y >= 0 && !b.fits(shape, moved(p, 0, 1)) {
			if cost := b.costOf(p) + bias(p); cost < least {
				best, least = firstMove, cost
			}
		}
	}
	return best
}

// costOf says how bad the board would be with p landed. Most features are
// from Pierre Dellacherie's player; the weights come from a search over games without rotation.
func (b bitmap) costOf(p tetris.Piece) int {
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
