package rpsls

import (
	"crypto/sha256"
	"encoding/hex"

	"github.com/throwdown-games/throwdown/engine"
)

// Tie is the Winner of a round in which both picked the same shape, or neither picked in time.
const Tie engine.Seat = "tie"

// View is what one audience sees. In a solo game the computer plays seat b.
type View struct {
	// Round is the round being played, from 1. A move must name it.
	Round  int                 `json:"round"`
	Scores map[engine.Seat]int `json:"scores"`
	Ties   int                 `json:"ties"`
	// FirstTo is the score that wins a match. It is 0 in a solo game, which never ends.
	FirstTo int `json:"first_to,omitempty"`
	// Clock is the seconds for each round's picks, or 0 for no limit. The room's view has the time that is left.
	Clock int `json:"clock,omitempty"`
	// Picked has the players who have picked in this round. The computer is never among them.
	Picked map[engine.Seat]bool `json:"picked"`
	// Pick is the viewer's own pick in this round.
	Pick Shape `json:"pick,omitempty"`
	// Commit binds the computer to its pick in this round: it is the hex SHA-256 of "<pick>:<nonce>".
	Commit string `json:"commit,omitempty"`
	// Last is zero until a round has been played.
	Last Round `json:"last,omitzero"`
}

// Round is a finished round.
type Round struct {
	Round int `json:"round"`
	// A and B are the seats' picks. One that was not made in time is empty.
	A Shape `json:"a,omitempty"`
	B Shape `json:"b,omitempty"`
	// Winner is a seat or [Tie].
	Winner engine.Seat `json:"winner"`
	// Reason is a text such as "Spock vaporizes Rock" or "Time ran out". A tie of two shapes has none.
	Reason string `json:"reason,omitempty"`
	// Nonce, with B, opens the commit that the computer showed during this round.
	Nonce string `json:"nonce,omitempty"`
}

func (s *state) View(seat engine.Seat) any {
	view := View{
		Round:   s.Round,
		Scores:  map[engine.Seat]int{seatA: s.Scores[seatA], seatB: s.Scores[seatB]},
		Ties:    s.Ties,
		FirstTo: s.FirstTo,
		Clock:   s.Clock,
		Picked:  map[engine.Seat]bool{},
		Last:    s.Last,
	}
	if s.Solo {
		sum := sha256.Sum256([]byte(string(s.Picks[seatB]) + ":" + s.Nonce))
		view.Commit = hex.EncodeToString(sum[:])
		return view
	}
	for picker := range s.Picks {
		view.Picked[picker] = true
	}
	view.Pick = s.Picks[seat]
	return view
}
