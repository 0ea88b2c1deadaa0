// Package drive says what a workload needs of a server's client, and holds the
// clients of Throwdown and of the floor.
package drive

import (
	"context"
	"io"

	"github.com/throwdown-games/throwdown/cmd/bench/internal/proc"
)

// Contender is a server at one setting, and its client.
type Contender struct {
	proc.Spec
	Client Client
	// Workloads are those that it takes part in, of those in package versus.
	// Each costs the short run about 13 s, and capacity 45 s, so a server has at most two settings in each.
	// The settings of Colyseus have names that begin with "colyseus", and each figure is held against the best of them.
	Workloads []string
}

// Game is a game with fixed options.
type Game string

// The games.
const (
	Tetris Game = "tetris" // one seat
	Battle Game = "battle" // eight seats, and the slow floor
	Snake  Game = "snake"  // four seats in docs/snake, where each of 20 ticks a second moves every snake, for 3 minutes
	RPSLS  Game = "rpsls"  // two seats, first to 3, with no clock
)

// Client speaks one server's protocol, and decides nothing: the same players choose the moves for every server.
// A url is the server's root, as in http://127.0.0.1:8080. A ctx bounds only the call, not the connection.
// Up to 200 calls run at once.
type Client interface {
	// Play makes a room, gives each observer a connection and a seat in it, and has the game begin.
	// It need not wait for a countdown. Whenever the game is over, the client or the server begins another.
	Play(ctx context.Context, url string, game Game, seats []Observer) (room string, players []Seat, err error)
	// Watch joins a room of Tetris as a spectator, and returns once it has the state.
	Watch(ctx context.Context, url, room string, spectator Observer) (io.Closer, error)
	// Idle returns a connection that does nothing but stay open.
	Idle(ctx context.Context, url string, failed func(error)) (io.Closer, error)
}

// Seat is a player's connection.
type Seat interface {
	// Send does not wait for an answer. It runs beside the connection's reader, but not beside itself.
	Send(Move) error
	io.Closer
}

// Move is a key press or a pick.
type Move struct {
	// Seq counts a seat's moves from 1, through all its games.
	Seq int
	// Name is left, right or down; in Snake also up; in RPSLS a shape.
	Name string
	// Arg is the piece's n in Tetris and Battle, the step in Snake, and the round in RPSLS.
	Arg int
}

// Observer is told what a connection receives, on that connection's reader. It may be called before Play returns.
type Observer interface {
	// Update is called for every WebSocket message from the first state on, whether or not it changed the view.
	// The size is that of the whole payload. The view is the client's own, and is read only during the call.
	Update(view *View, size int)
	// Failed reports an error from the server, or a connection that ended without Close.
	Failed(error)
}

// View is the little that a player needs of a room. A client skips the rest of a message as cheaply as it can,
// with no allocation, since one core carries the whole load.
type View struct {
	// Playing says that the game takes moves: it has begun, and is not counting down, paused or over.
	Playing bool
	// Ack is the Seq of this seat's newest move that the server has dealt with, and whose effect the view shows.
	// Every move must be acknowledged, by itself or by a later one, even if it was blocked or came after the game's end.
	Ack int
	// Seat is the index of this player's board. A spectator's is 0.
	Seat int
	// Boards has one board in Tetris, and eight in Battle, in the same order for every player.
	// Only the player's own needs its Rows.
	Boards []Board
	// Round is the round of RPSLS that is being played, from 1 in each game.
	Round int
}

// Board is a board of Tetris or Battle.
type Board struct {
	// Rows are the placed cells, top row first. Bit x is column x.
	Rows  [20]uint16
	Piece Piece
	Out   bool
}

// Piece is the falling piece, as in package tetris. A server with no rules leaves Kind 0, and
// gives the player and the spectators the Seq of the newest move in N.
type Piece struct {
	Kind    byte // its letter
	X, Y, N int
}

// Row turns a row's text, in which '.' is an empty cell, into its bits.
func Row(text []byte) (bits uint16) {
	for x, cell := range text {
		if cell != '.' {
			bits |= 1 << x
		}
	}
	return bits
}
