// Package engine says what a game is, and runs one.
//
// A game is a function of its seed, its options and its inputs. Its rules use
// no clock, goroutine, I/O or randomness other than what they are handed, so a
// [Session] can be saved, restored and replayed with the same result.
package engine

import (
	"math/rand/v2"
	"time"
)

// Game is a set of rules. It must be safe for concurrent use.
type Game interface {
	// Info describes the game. It always returns the same value.
	Info() Info
	// New returns the opening position, as a pointer to a struct.
	New(setup Setup, rng *rand.Rand) State
}

// Info is what a server needs to know to host a game.
type Info struct {
	// Name identifies the game on the wire and in the store: 1 to 32 of a-z, 0-9, - and _.
	Name string
	// Title is the name that people see.
	Title string
	// Version must be raised when the same inputs would give another game, or
	// a saved State would no longer load. Games of another version are kept but not opened.
	Version int
	// Solo says that one player may play alone.
	Solo bool
	// Endless says that a solo game never ends, so that its inputs need not be kept for a record.
	Endless bool
	// Seats is the number of players in a match, from 2 to 26, or 0 if the game has no matches.
	Seats int
	// MinSeats, if set, lets a match start with as few as this. An invite then makes a room with a host.
	MinSeats int
	// Absence is what a match does without one of its players.
	Absence Absence
	// Tick is the time between ticks, or 0 for none. A ticking game's State is a [Ticker].
	Tick time.Duration
	// PerFrame makes a ticking game show the moves made between two ticks together with the second, in one patch.
	// It is saved about once a second, whatever its effects say. Its Tick may be as short as a 60th of a second.
	PerFrame bool
	// Batch, at most 100 ms, is how long a move may wait to share a packet with later ones on its way to the other seats.
	// The player who made it, ticks and events never wait.
	Batch time.Duration
	// SharedView says that every seat sees what the spectators do, so that the view is encoded once for them all.
	SharedView bool
	// Options are what a challenge may choose, by name.
	Options map[string]Option
	// Labels are how the lobby shows options, by the same names.
	Labels map[string]Label
	// Module is the source of an ES module that draws the game inside Throwdown's own pages.
	Module string
	// Page is the path of the web page that draws the game, such as "/tictactoe/".
	// The lobby and all links to one of its rooms lead to Page?room=ID.
	Page string
	// Ready, if not nil, makes a solo room wait for a start, and is its view meanwhile.
	Ready any
}

// Absence is what a match does without one of its players.
type Absence int

const (
	// Usual is Pause for a game that ticks, and otherwise Wait.
	Usual Absence = iota
	// Pause stops the game for everybody. The player forfeits after the grace time.
	Pause
	// Wait lets the game go on as far as it can. The player forfeits after the grace time.
	Wait
	// PlayOn lets the game go on, and keeps the seat for as long as it lasts.
	PlayOn
	// BotPlays has the game's [BotPlayer] take the seat until its player returns.
	BotPlays
)

// Setup is what one game is played with.
type Setup struct {
	// Seats is the number of players at the start: 1 in a solo game.
	Seats int `json:"seats"`
	// Options has a value for each of the game's options, but for those that are off, which read as 0.
	Options Options `json:"options,omitempty"`
}

// State is one game in progress. It is saved and restored with encoding/json,
// so everything that matters belongs in exported fields. One goroutine uses it at a time.
type State interface {
	// Move applies a player's move. After an error the state must be as it was.
	// The player is shown the error's text, with the code of a [Refusal] or else [BadMove].
	Move(in Input, rng *rand.Rand) (Effect, error)
	// View returns all that a seat, or a [Spectator], may see. It must encode
	// as a JSON object with no null in it. Arrays are resent whole when they change.
	// It may point into the state, and is used only until the next input.
	View(seat Seat) any
	// Result says whether the game has ended, and how.
	Result() Result
}

// Effect says how much an input changed.
type Effect int

const (
	// Changed is a change that must survive a crash.
	Changed Effect = iota
	// Minor is a change to a ticking game that is not worth a write of its own.
	// It is saved with the next change that is.
	Minor
	// Unchanged is a valid input that did nothing. It is neither saved nor recorded.
	Unchanged
)

// Result is how a game stands. A solo game, a draw and an abandoned game have no winner.
type Result struct {
	Over   bool `json:"over"`
	Winner Seat `json:"winner,omitempty"`
}
