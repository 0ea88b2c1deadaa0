package peers

import (
	"slices"

	"github.com/throwdown-games/throwdown/cmd/bench/internal/drive"
)

// use is what a field of a Colyseus state means to a [drive.View].
type use uint8

const (
	unused use = iota
	useStatus
	useAck
	useX
	useY
	useKind
	useN
	useRow
	useOut
	useRound
	usePicked
)

// The values of a state's status.
const (
	playing = 1
	over    = 2
)

// colyseusGame mirrors a file in cmd/bench/peers/colyseus/games.
type colyseusGame struct {
	options string   // for its room, in JSON
	moves   []string // in the order of their numbers
	boards  int
	state   field
}

var (
	keys = []string{"left", "right", "down", "up"}

	boardFields = []field{
		{kind: u8, use: useX}, {kind: i8, use: useY}, {kind: u8, use: useKind}, {kind: u16, use: useN}, {kind: u8, use: useAck},
		arrayOf(field{kind: u32, use: useRow}),
	}
	battleBoard = field{kind: object, fields: slices.Concat(boardFields, []field{
		{kind: u16},               // cleared
		{kind: u16},               // floorAt
		{kind: u8, use: useOut},   // out
		{kind: u8},                // place
		arrayOf(field{kind: u16}), // incoming
	})}
	snakeLine = field{kind: object, fields: []field{
		{kind: u16}, {kind: u16}, {kind: i8}, {kind: u8}, {kind: u16}, // head, tail, heading, grow, points
		{kind: u8, use: useAck},
		arrayOf(field{kind: u16}), arrayOf(field{kind: u16}), // bends, turns
	}}
)

var colyseusGames = map[drive.Game]*colyseusGame{
	drive.Tetris: {options: `{}`, moves: keys, boards: 1, state: gameState(boardFields...)},
	drive.Battle: {options: `{"seats":8}`, moves: keys, boards: 8, state: gameState(
		field{kind: u16}, arrayOf(battleBoard), arrayOf(field{kind: u32}), // ticks, boards, events
	)},
	drive.Snake: {options: `{"seats":4,"speed":2,"time":2}`, moves: keys, state: gameState(
		field{kind: u16}, field{kind: u16}, field{kind: u8}, // now, end, pace
		arrayOf(field{kind: u16}), arrayOf(snakeLine), arrayOf(field{kind: u16}), // apples, snakes, events
	)},
	drive.RPSLS: {options: `{"first_to":3}`, moves: []string{"rock", "paper", "scissors", "lizard", "spock"}, state: gameState(
		field{kind: u16, use: useRound}, field{kind: u8, use: usePicked},
		field{kind: u8}, field{kind: u8}, field{kind: u16}, field{kind: u8}, // scoreA, scoreB, ties, firstTo
		field{kind: u8}, field{kind: u8}, field{kind: i8}, // lastA, lastB, lastWinner
	)},
}

// gameState puts a game's fields after status, winner, again, watchers and players.
func gameState(own ...field) field {
	shared := []field{{kind: u8, use: useStatus}, {kind: i8}, {kind: u8}, {kind: u16}, arrayOf(field{kind: text})}
	return field{kind: object, fields: append(shared, own...)}
}

// mirror keeps a view up to date.
type mirror struct {
	decoder
	view   drive.View
	plays  bool
	status int

	picked    bool      // in this round of RPSLS
	picks     int       // how many of this seat's the game of RPSLS has shown
	unchanged [256]bool // by the low byte of their Seq, the moves after Ack that changed nothing
}

func newMirror(game *colyseusGame, seat int, plays bool) mirror {
	return mirror{decoder: newDecoder(&game.state), plays: plays, view: drive.View{Seat: seat, Boards: make([]drive.Board, game.boards)}}
}

func (m *mirror) apply(changes []byte) error {
	err := m.decode(changes, m.set)
	if m.view.Round > 0 {
		m.countPicks()
	}
	m.catchUp()
	return err
}

func (m *mirror) set(use use, seat, index, value int) {
	v := &m.view
	switch use {
	case useStatus:
		m.status, v.Playing = value, value == playing
	case useAck:
		for m.plays && seat == v.Seat && v.Ack&0xff != value {
			m.acknowledge()
		}
	case useX:
		v.Boards[seat].Piece.X = value
	case useY:
		v.Boards[seat].Piece.Y = value
	case useKind:
		v.Boards[seat].Piece.Kind = ".OISZLJT"[value&7]
	case useN:
		v.Boards[seat].Piece.N = value
	case useRow:
		v.Boards[seat].Rows[index] = takenCells(value)
	case useOut:
		v.Boards[seat].Out = value != 0
	case useRound:
		v.Round = value
	case usePicked:
		m.picked = value>>v.Seat&1 != 0
	case unused:
	}
}

// countPicks takes a pick as answered once the seat is shown to have picked, or the round is over.
func (m *mirror) countPicks() {
	shown := m.view.Round - 1
	if m.picked {
		shown++
	}
	if shown > m.picks {
		m.acknowledge()
	}
	m.picks = shown
}

// changedNothing notes such a move's answer, which can overtake the patch that shows an earlier move.
func (m *mirror) changedNothing(seq byte) {
	m.unchanged[seq] = true
	m.catchUp()
}

func (m *mirror) catchUp() {
	for m.unchanged[(m.view.Ack+1)&0xff] {
		m.acknowledge()
	}
}

func (m *mirror) acknowledge() {
	m.view.Ack++
	m.unchanged[m.view.Ack&0xff] = false
}

// takenCells turns a row's three bits for each cell into one.
func takenCells(row int) (bits uint16) {
	for x := range 10 {
		if row>>(3*x)&7 != 0 {
			bits |= 1 << x
		}
	}
	return bits
}
