package client

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"

	"github.com/throwdown-games/throwdown/client/wire"
)

// Fairness is the result of checking a round against the computer's commit.
type Fairness int

const (
	// NotChecked means that no round has been played against the computer, or that the client did not see its commit.
	NotChecked Fairness = iota
	// Verified means that the computer played the pick to which it had committed before the round.
	Verified
	// Forged means that it did not: the server cheats.
	Forged
)

// String returns "not checked", "verified" or "forged".
func (f Fairness) String() string {
	switch f {
	case Verified:
		return "verified"
	case Forged:
		return "forged"
	default:
		return "not checked"
	}
}

// commitment is the part of a game's view that the check reads.
type commitment struct {
	Round  int
	Commit string
	Last   struct {
		Round    int
		B, Nonce string
	}
}

// audit checks each round of one room.
type audit struct {
	held    commitment
	verdict Fairness
}

// see takes the room's next view. patched says that it came as a patch, and picking that the player's move is on its way.
func (a *audit) see(view []byte, patched, picking bool) {
	var room wire.Room[commitment]
	err := json.Unmarshal(view, &room)
	if err != nil || (room.Game != "rpsls" && room.Game != "rps") {
		return
	}
	now := room.State
	// Otherwise a whole new game may have begun unseen, and a mismatch would prove nothing.
	unbroken := picking || (patched && room.You != "")
	if now.Round == a.held.Round && now.Last == a.held.Last {
		// Only a restart may change a commit, and that leads to round 1.
		if restarted := now.Round == 1 && !picking; restarted || !unbroken {
			a.held = now
		}
		return
	}
	sum := sha256.Sum256([]byte(now.Last.B + ":" + now.Last.Nonce))
	opensHeld := a.held.Commit != "" && now.Last.Round == a.held.Round
	switch {
	case opensHeld && hex.EncodeToString(sum[:]) == a.held.Commit:
		a.verdict = Verified
	case opensHeld && unbroken:
		a.verdict = Forged
	default:
		a.verdict = NotChecked
	}
	a.held = now
}
