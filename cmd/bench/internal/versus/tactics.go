package versus

import (
	"math"
	"math/rand/v2"

	"github.com/throwdown-games/throwdown/cmd/bench/internal/drive"
	"github.com/throwdown-games/throwdown/engine/tetris"
)

const (
	keysPerSecond   = 4
	secondsPerPiece = 5
)

// tactics choose one player's moves from what the player has seen, whichever server showed it.
type tactics interface {
	see(*drive.View)
	// next returns a move, with no Name to sit this turn out.
	next(seq int) drive.Move
}

func newTactics(game drive.Game, seed uint64) tactics {
	switch game {
	case drive.Snake:
		return circler{}
	case drive.RPSLS:
		return &picker{rng: rand.New(rand.NewPCG(seed, 0))} //nolint:gosec // the same picks for every server
	case drive.Tetris, drive.Battle:
	}
	return &stacker{}
}

// stacker takes each piece to the column where it fits best, dithers there for the keys that it can spare, and presses it down.
type stacker struct {
	piece, rights, dithers int
	dither                 [2]string
	out                    bool
}

func (s *stacker) see(view *drive.View) {
	board := &view.Boards[view.Seat]
	s.out = board.Out
	if board.Piece.N == s.piece || board.Piece.Kind == 0 {
		return
	}
	x, y := bestPlace(board)
	s.piece, s.rights, s.dither = board.Piece.N, max(0, x-board.Piece.X), [2]string{"left", "right"}
	if x == 0 {
		s.dither = [2]string{"right", "left"}
	}
	// Each second brings its keys and a tick, and the last tick lands the piece.
	steps := s.rights + y - board.Piece.Y + 1
	seconds := max(secondsPerPiece, (steps+keysPerSecond)/(keysPerSecond+1))
	s.dithers = (seconds*(keysPerSecond+1) - steps) / 2 * 2
}

func (s *stacker) next(seq int) drive.Move {
	move := drive.Move{Seq: seq, Name: "down", Arg: s.piece}
	switch {
	case s.out:
		move.Name = ""
	case s.rights > 0:
		move.Name = "right"
		s.rights--
	case s.dithers > 0:
		move.Name = s.dither[s.dithers%2]
		s.dithers--
	}
	return move
}

// bestPlace returns where the piece would rest lowest, and over the fewest holes.
func bestPlace(board *drive.Board) (bestX, bestY int) {
	var tops [tetris.Width]int
	for x := range tops {
		for tops[x] < tetris.Height && board.Rows[tops[x]]&(1<<x) == 0 {
			tops[x]++
		}
	}
	var depths [3]int // of each of the piece's columns
	width := 0
	for _, cell := range (tetris.Piece{Kind: tetris.Kind(rune(board.Piece.Kind))}).Cells() {
		depths[cell.X], width = max(depths[cell.X], cell.Y+1), max(width, cell.X+1)
	}
	best := math.MinInt
	for x := range tetris.Width - width + 1 {
		y, room := tetris.Height, 0
		for i, depth := range depths[:width] {
			y, room = min(y, tops[x+i]-depth), room+tops[x+i]-depth
		}
		if holes := room - width*y; y-2*holes > best {
			best, bestX, bestY = y-2*holes, x, y
		}
	}
	return bestX, bestY
}

// circler steers a snake round a square.
type circler struct{}

func (circler) see(*drive.View) {}

func (circler) next(seq int) drive.Move {
	return drive.Move{Seq: seq, Name: [...]string{"up", "right", "down", "left"}[seq%4], Arg: seq}
}

// picker picks a shape at random, once in each round.
type picker struct {
	rng           *rand.Rand
	round, picked int
}

func (p *picker) see(view *drive.View) { p.round = view.Round }

func (p *picker) next(seq int) drive.Move {
	if p.picked == p.round {
		return drive.Move{}
	}
	p.picked = p.round
	return drive.Move{Seq: seq, Name: [...]string{"rock", "paper", "scissors", "lizard", "spock"}[p.rng.IntN(5)], Arg: p.round}
}
