package engine

import (
	"encoding/json"
	"fmt"
	"reflect"
)

const snapshotVersion = 1

type snapshot struct {
	Version int    `json:"version"`
	Setup   Setup  `json:"setup"`
	Random  []byte `json:"random"`
	Out     []Seat `json:"out,omitempty"`
	Ended   Result `json:"ended,omitzero"`
	Last    Kind   `json:"last,omitempty"`
	State   any    `json:"state"`
}

// Save returns the session as JSON, for [Restore]. It holds the game's secrets.
func (s *Session) Save() ([]byte, error) {
	random, err := s.source.MarshalBinary()
	if err != nil {
		return nil, err
	}
	return json.Marshal(snapshot{snapshotVersion, s.setup, random, s.out, s.ended, s.last, s.state})
}

// Restore returns a session that goes on exactly as the saved one would have.
func Restore(game Game, saved []byte) (*Session, error) {
	var state json.RawMessage
	snap := snapshot{State: &state}
	if err := json.Unmarshal(saved, &snap); err != nil {
		return nil, fmt.Errorf("reading a saved game: %w", err)
	}
	if snap.Version != snapshotVersion {
		return nil, fmt.Errorf("the saved game has format %d; this release reads format %d", snap.Version, snapshotVersion)
	}
	s := Start(game, snap.Setup, Seed{})
	s.out, s.ended, s.last = snap.Out, snap.Ended, snap.Last
	// Decoding merges into maps and skips omitted fields, so the opening position must go first.
	reflect.ValueOf(s.state).Elem().SetZero()
	if err := json.Unmarshal(state, s.state); err != nil {
		return nil, fmt.Errorf("reading a saved game's state: %w", err)
	}
	if err := s.source.UnmarshalBinary(snap.Random); err != nil {
		return nil, fmt.Errorf("reading a saved game's random state: %w", err)
	}
	return s, nil
}
