package battle

import (
	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/engine/internal/blocks"
	"github.com/throwdown-games/throwdown/engine/tetris"
)

// View is what every player and spectator sees.
type View struct {
	// Ticks counts the game's ticks. It is the clock for [Board.FloorAt] and [Volley.At].
	Ticks  int                    `json:"ticks"`
	Boards map[engine.Seat]*Board `json:"boards"`
}

// Board is one player's part of the game.
type Board struct {
	Rows  Rows         `json:"rows"`
	Piece tetris.Piece `json:"piece"`
	// Cleared counts the rows that the player has cleared.
	Cleared int `json:"cleared"`
	// Incoming are the attacks that have yet to rise, the earliest first.
	Incoming []Volley `json:"incoming,omitempty"`
	// FloorAt is the tick at which a grey row rises, unless the player clears a row first.
	FloorAt int `json:"floor_at,omitempty"`
	// Out says that the player has topped out or forfeited. The board then stays as it was.
	Out bool `json:"out,omitempty"`
	// Place is the player's rank, from 1, as soon as it is settled.
	Place int `json:"place,omitempty"`
}

// Volley is a number of grey rows that rise at a tick, all with their gap in one column.
type Volley struct {
	Rows int `json:"rows"`
	At   int `json:"at"`
}

// Attack is the event that a clear sends to everybody.
type Attack struct {
	From engine.Seat `json:"from"`
	To   engine.Seat `json:"to"`
	Rows int         `json:"rows"`
	// Blocked counts the rows on their way to From that the clear cancelled.
	Blocked int `json:"blocked,omitempty"`
	// Sunk counts the grey rows that it took from the bottom of From's board.
	Sunk int `json:"sunk,omitempty"`
}

// Grey is a cell of a row that has risen from below.
const Grey = '#'

// Rows are like [tetris.Rows], in JSON too, but may hold [Grey].
type Rows [tetris.Height]string

var format = blocks.Format{Game: name, Cells: string(blocks.EmptyCell) + string(Grey) + blocks.Kinds}

// MarshalJSON encodes the rows as an object. It fails on a byte that is not a cell.
func (r Rows) MarshalJSON() ([]byte, error) { return format.Marshal(r[:]) }

// UnmarshalJSON replaces the rows that data names and keeps the others.
func (r *Rows) UnmarshalJSON(data []byte) error { return format.Unmarshal(data, r[:]) }
