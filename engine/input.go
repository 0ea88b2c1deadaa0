package engine

import (
	"encoding/json"
	"fmt"
)

// Seat is a player's place in a game: "a", "b" and so on.
type Seat string

// Spectator is the audience that has no seat.
const Spectator Seat = ""

const seatLetters = "abcdefghijklmnopqrstuvwxyz"

// SeatAt returns the seat with the given index, from 0 to 25.
func SeatAt(index int) Seat { return Seat(seatLetters[index : index+1]) }

// Index returns 0 for seat a, 1 for seat b and so on, and -1 for anything that is not a seat.
func (s Seat) Index() int {
	if len(s) != 1 || s[0] < 'a' || s[0] > 'z' {
		return -1
	}
	return int(s[0] - 'a')
}

// Kind tells the sorts of input apart.
type Kind string

const (
	// Move is a player's move.
	Move Kind = "move"
	// Tick is the passing of one [Info.Tick].
	Tick Kind = "tick"
	// Forfeit takes a player out of a match. The last one left in it wins.
	Forfeit Kind = "forfeit"
	// Abandon is a player's leaving that ends a match with no winner.
	Abandon Kind = "abandon"
	// Join gives a seat to a player in a running game whose State is a [Joiner].
	Join Kind = "join"
	// Expire is the passing of a [Timer]'s deadline.
	Expire Kind = "expire"
)

// Input is one thing that happens to a game.
type Input struct {
	Kind Kind   `json:"kind"`
	Seat Seat   `json:"seat,omitempty"`
	Move string `json:"move,omitempty"`
	// Args is a JSON object as the player sent it, or empty.
	Args json.RawMessage `json:"args,omitempty"`
}

// Code is the error code that a client gets for a refused input.
type Code string

const (
	// BadRequest is for missing or mistyped arguments.
	BadRequest Code = "bad_request"
	// NotAllowed is for a move that is not this player's to make, or not now.
	NotAllowed Code = "not_allowed"
	// BadMove is for a move that the game does not have.
	BadMove Code = "bad_move"
	// StaleRound is for a move that was meant for another round.
	StaleRound Code = "stale_round"
)

// Refusal is an error with a code for programs and a message for the player.
type Refusal struct {
	Code    Code
	Message string
}

// Error returns the message.
func (r *Refusal) Error() string { return r.Message }

// Refuse returns a [*Refusal] with a formatted message.
func Refuse(code Code, format string, args ...any) error {
	return &Refusal{Code: code, Message: fmt.Sprintf(format, args...)}
}
