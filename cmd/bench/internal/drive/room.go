package drive

// cursor walks through a message once, and builds nothing. Each method but field takes one value.
// A value of another type, such as null, counts as zero.
type cursor interface {
	// enter steps into an object, and returns how many fields it has, or less than 0 if only its end tells.
	enter() int
	// field returns the next key of an object that has so many left, or nil once it has stepped out.
	field(left int) []byte
	integer() int
	text() []byte
	truth() bool
	skip()
}

// room is what a connection to Throwdown keeps of its room's view.
type room struct {
	View
	game                     Game
	started, over, countdown bool
}

// path is a place in a room's view. The zero path is any that a player has no use for.
type path struct {
	part       part
	board, row int
}

type part int

const (
	unused part = iota
	whole
	state
	boards
	board
	rows
	piece
	status
	resumesIn
	ack
	you
	round
	out
	row
	pieceKind
	pieceX
	pieceY
	pieceN
)

var children = [...]map[string]part{
	whole: {"status": status, "resumes_in": resumesIn, "ack": ack, "you": you, "state": state},
	state: {"round": round, "boards": boards, "rows": rows, "piece": piece},
	board: {"out": out, "rows": rows, "piece": piece},
	piece: {"kind": pieceKind, "x": pieceX, "y": pieceY, "n": pieceN},
}

func (p path) child(key []byte) path {
	switch {
	case p.part == boards:
		return path{part: board, board: seatIndex(key)}
	case p.part == rows:
		return path{row, p.board, number(key)}
	case int(p.part) < len(children):
		return path{part: children[p.part][string(key)], board: p.board}
	}
	return path{}
}

// merge applies the next value, which is a state or a patch of the given path.
func (r *room) merge(c cursor, at path) {
	switch at.part {
	case unused:
		c.skip()
	case whole, state, boards, board, rows, piece:
		for left := c.enter(); ; left-- {
			key := c.field(left)
			if key == nil {
				break
			}
			r.merge(c, at.child(key))
		}
	case status:
		text := c.text()
		r.started, r.over = string(text) == "playing", string(text) == "over"
	case resumesIn:
		r.countdown = c.integer() > 0
	case ack:
		r.Ack = max(r.Ack, c.integer())
	case you:
		r.Seat = seatIndex(c.text())
	case round:
		r.Round = c.integer()
	case out:
		r.Boards[at.board].Out = c.truth()
	case row:
		r.Boards[at.board].Rows[at.row] = Row(c.text())
	case pieceKind:
		r.Boards[at.board].Piece.Kind = initial(c.text())
	case pieceX:
		r.Boards[at.board].Piece.X = c.integer()
	case pieceY:
		r.Boards[at.board].Piece.Y = c.integer()
	case pieceN:
		r.Boards[at.board].Piece.N = c.integer()
	}
	r.Playing = r.started && !r.countdown
}

func initial(text []byte) byte {
	if len(text) == 0 {
		return 0
	}
	return text[0]
}

func seatIndex(seat []byte) int { return max(0, int(initial(seat))-'a') }
