// Package roomstore reads and writes stored rooms.
package roomstore

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/hub/internal/room/core"
	"github.com/throwdown-games/throwdown/hub/internal/store"
)

var documents = store.Kind[core.Document]{Name: "room", Version: 2}

// Games are those that are hosted here, by name.
type Games map[string]engine.Game

// Rules returns a game's rules, unless that version of them is not hosted here.
func (g Games) Rules(name string, version int) (engine.Game, error) {
	game, known := g[name]
	if !known || game.Info().Version != version {
		return nil, fmt.Errorf("%w: version %d of the game %q is not hosted here", store.ErrDamaged, version, name)
	}
	return game, nil
}

// Create stores a new room, unless one with that id exists, and returns whichever is there.
func Create(ctx context.Context, s store.Store, id string, plan core.Plan) (core.Summary, error) {
	doc, _, err := documents.Update(ctx, s, id, func(doc *core.Document) (err error) {
		if doc.Game != "" {
			return store.ErrUnchanged
		}
		*doc, err = plan.Document(rand.Reader, time.Now())
		if err != nil { // so that nobody tries again
			return errors.Join(store.ErrDamaged, err)
		}
		return nil
	})
	if err != nil {
		return core.Summary{}, err
	}
	return doc.Summary, nil
}

// Get reads a room, unless it was set aside.
func Get(ctx context.Context, s store.Store, id string) (*core.Document, store.Rev, error) {
	doc, rev, err := documents.Get(ctx, s, id)
	if err == nil && doc.SetAside {
		return nil, 0, store.ErrNotFound
	}
	return doc, rev, err
}

// Put saves a room that was last seen at rev. It returns [core.ErrMoved] if the room has another owner.
func Put(ctx context.Context, s store.Store, id string, save *core.Save, rev store.Rev) (store.Rev, error) {
	next := save.Document
	if next == nil {
		return appendInputs(ctx, s, id, save, rev)
	}
	if !next.SetAside {
		if rev, err := documents.Put(ctx, s, id, next, rev); !errors.Is(err, store.ErrConflict) {
			return rev, err
		}
	}
	// An earlier write that seemed to fail may have gone through. What the watchers saw is what counts.
	_, rev, err := documents.Update(ctx, s, id, func(stored *core.Document) error {
		switch {
		case stored.Ownership != save.Owner:
			return core.ErrMoved
		case next.SetAside:
			stored.SetAside, stored.Epoch, stored.Saved = true, next.Epoch, next.Saved
		default:
			*stored = *next
		}
		return nil
	})
	return rev, err
}

func appendInputs(ctx context.Context, s store.Store, id string, save *core.Save, rev store.Rev) (store.Rev, error) {
	rev, err := s.Append(ctx, documents.Key(id), save.Inputs, rev)
	if errors.Is(err, store.ErrConflict) {
		if stored, _, err := documents.Get(ctx, s, id); err == nil && stored.Ownership != save.Owner {
			return 0, core.ErrMoved
		}
	}
	return rev, err
}

// Resumable reports whether a stored room would go on with the game that has this seed.
func Resumable(ctx context.Context, s store.Store, id string, seed engine.Seed) (bool, error) {
	doc, _, err := Get(ctx, s, id)
	if errors.Is(err, store.ErrNotFound) {
		return false, nil
	}
	return err == nil && doc.Seed == seed && doc.Ended.IsZero(), err
}

// Sweep deletes the rooms that have not been saved for age, except those that keep picks.
func Sweep(ctx context.Context, s store.Store, pass store.Pass, age time.Duration, keep func(id string, room core.Summary) bool) (int, error) {
	return documents.Sweep(ctx, s, pass, age, func(id string, doc *core.Document) bool {
		return pass.Now.Sub(doc.Saved) > age && !keep(id, doc.Summary)
	})
}

// ID returns the id in a store's key, and whether that is a room's.
func ID(key string) (string, bool) { return documents.ID(key) }
