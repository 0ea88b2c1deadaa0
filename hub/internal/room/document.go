package room

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/hub/internal/record"
	"github.com/throwdown-games/throwdown/hub/internal/store"
)

// Summary is the part of a room that its players' lists are made from.
type Summary struct {
	Game      string `json:"game"`
	Challenge string `json:"challenge,omitempty"`
	Seats     []Seat `json:"seats"`
	// Epoch rises whenever the lists must change, so that a late update can be told from a new one.
	Epoch int       `json:"epoch"`
	Ended time.Time `json:"ended,omitzero"`
	// SetAside marks a room whose game panicked. It is kept as evidence, and never opened again.
	SetAside bool `json:"set_aside,omitempty"`
}

// Seat is a player's place in a room.
type Seat struct {
	Player  string `json:"player"`
	Came    bool   `json:"came,omitempty"`
	Rematch bool   `json:"rematch,omitempty"`
	Left    bool   `json:"left,omitempty"`
}

// Solo reports whether this is one player's own room, and not a match.
func (s *Summary) Solo() bool { return len(s.Seats) == 1 }

// SeatOf returns the index of a player's seat, or -1.
func (s *Summary) SeatOf(player string) int {
	return slices.IndexFunc(s.Seats, func(seat Seat) bool { return seat.Player == player })
}

// document is a room as it is stored.
type document struct {
	Summary
	Ownership
	RulesVersion int            `json:"rules_version"`
	Options      engine.Options `json:"options"`
	Saved        time.Time      `json:"saved"`

	// The game in progress. A room that is ready has no snapshot.
	Seed      engine.Seed     `json:"seed"`
	Snapshot  json.RawMessage `json:"snapshot,omitempty"`
	Journal   record.Journal  `json:"journal"`
	LastInput int64           `json:"last_input"` // Unix milliseconds
	Record    string          `json:"record,omitempty"`
}

var documents = store.Kind[document]{Name: "room", Version: 1}

// Plan is what a new room is made from.
type Plan struct {
	ID        string
	Game      engine.Game
	Options   engine.Options
	Players   []string
	Challenge string
}

// Create stores a new room, unless one with that id exists, and returns whichever is there.
func Create(ctx context.Context, s store.Store, plan Plan) (Summary, error) {
	doc, _, err := documents.Update(ctx, s, plan.ID, func(doc *document) error {
		if doc.Game != "" {
			return store.ErrUnchanged
		}
		return contained(func() { *doc = plan.open(time.Now()) })
	})
	if err != nil {
		return Summary{}, err
	}
	return doc.Summary, nil
}

func (p Plan) open(now time.Time) document {
	info := p.Game.Info()
	t := &table{game: p.Game, info: &info, document: document{
		Summary: Summary{Game: info.Name, Challenge: p.Challenge}, RulesVersion: info.Version, Options: p.Options,
	}}
	for _, player := range p.Players {
		t.Seats = append(t.Seats, Seat{Player: player})
	}
	if !t.Solo() || info.Ready == nil {
		t.begin(now)
	}
	return t.snapshot(now)
}

// Sweep deletes the rooms that were last saved before cutoff, except those that keep picks.
func Sweep(ctx context.Context, s store.Store, cutoff time.Time, keep func(id string, room Summary) bool) (int, error) {
	return documents.Sweep(ctx, s, func(id string, doc *document) bool {
		return doc.Saved.Before(cutoff) && !keep(id, doc.Summary)
	})
}

// Resumable implements [record.Archive.Resumable].
func (e *Env) Resumable(ctx context.Context, id string, seed engine.Seed) (bool, error) {
	doc, _, err := documents.Get(ctx, e.Store, id)
	if errors.Is(err, store.ErrNotFound) {
		return false, nil
	}
	return err == nil && doc.Seed == seed && doc.Ended.IsZero() && !doc.SetAside, err
}

func (e *Env) game(doc *document) (engine.Game, error) {
	game, known := e.Games[doc.Game]
	if !known || game.Info().Version != doc.RulesVersion {
		return nil, fmt.Errorf("%w: version %d of the game %q is not hosted here", store.ErrDamaged, doc.RulesVersion, doc.Game)
	}
	return game, nil
}

// loadTable reads a room and restores its game.
func loadTable(ctx context.Context, env *Env, id string) (*table, store.Rev, error) {
	doc, rev, err := documents.Get(ctx, env.Store, id)
	if err != nil {
		return nil, 0, err
	}
	switch {
	case doc.SetAside:
		return nil, 0, store.ErrNotFound
	case env.Lease != nil && doc.Owner != env.Lease.Node():
		return nil, 0, ErrMoved
	}
	game, err := env.game(doc)
	if err != nil {
		return nil, 0, err
	}
	t := &table{game: game, info: env.info(game), document: *doc}
	if doc.Snapshot != nil {
		if panicked := contained(func() { t.live, err = engine.Restore(game, doc.Snapshot) }); panicked != nil || err != nil {
			return nil, 0, errors.Join(store.ErrDamaged, panicked, err)
		}
	}
	if t.info.Tick > 0 { // which makes no drafts
		t.Snapshot = nil
	}
	return t, rev, nil
}
