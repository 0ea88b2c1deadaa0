package engine

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
)

// RecordVersion is the format of the records that this release writes.
const RecordVersion = 1

// Record is a finished game: all that it takes to play it again, and how it ended.
type Record struct {
	Version      int             `json:"version"`
	Game         string          `json:"game"`
	RulesVersion int             `json:"rules_version"`
	Players      map[Seat]Player `json:"players"`
	// Seats is how many there were at the start, if others joined later. Players has the last to sit in each.
	Seats   int     `json:"seats,omitempty"`
	Options Options `json:"options"`
	Seed    Seed    `json:"seed"`
	// Inputs leaves out those that were refused or changed nothing.
	Inputs []TimedInput `json:"inputs"`
	// Truncated marks a game so long that Inputs stops before its end.
	Truncated bool    `json:"truncated,omitempty"`
	Result    Outcome `json:"result"`
}

// Player is who sat in a seat, under the name that they had when the game ended.
type Player struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	Bot  bool   `json:"bot,omitempty"`
}

// TimedInput is an input and its time, in milliseconds of play since the start.
type TimedInput struct {
	MS int64 `json:"ms"`
	Input
}

// Outcome is how a game ended.
type Outcome struct {
	Winner Seat `json:"winner,omitempty"`
	// Ranks and Reason are those of a match. The first release did not record them.
	Ranks  map[Seat]int `json:"ranks,omitempty"`
	Reason Reason       `json:"reason,omitempty"`
	// State is the spectators' last view.
	State json.RawMessage `json:"state"`
}

// MarshalText writes the seed in hex.
func (s Seed) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, s[:]), nil }

// UnmarshalText reads a seed in hex.
func (s *Seed) UnmarshalText(text []byte) error {
	if len(text) != hex.EncodedLen(len(s)) {
		return fmt.Errorf("a seed has %d hex digits, not %d", hex.EncodedLen(len(s)), len(text))
	}
	_, err := hex.Decode(s[:], text)
	return err
}
