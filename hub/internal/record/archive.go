// Package record keeps finished games, and serves them as records and as frames.
package record

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/hub/internal/ids"
	"github.com/throwdown-games/throwdown/hub/internal/loop"
	"github.com/throwdown-games/throwdown/hub/internal/store"
)

// Finished is a finished game as it is stored: its inputs are in the journal, not in the record.
type Finished struct {
	ID      string        `json:"-"`
	Record  engine.Record `json:"record"`
	Journal Journal       `json:"journal"`
	Ended   time.Time     `json:"ended"`
	// Room is set if the record's id was shown before its room was saved.
	Room string `json:"room,omitempty"`
}

var documents = store.Kind[Finished]{Name: "record", Version: 1}

var errResumable = errors.New("the end of its game is not saved")

// Archive is all finished games. It is safe for concurrent use.
type Archive struct {
	// Shared says that other nodes file records too, whose promises are not known here.
	Shared bool
	// Resumable reports whether a stored room would go on with the game that has this seed.
	Resumable func(ctx context.Context, room string, seed engine.Seed) (bool, error)
	store     store.Store
	// promised has a channel for each record whose id has been shown before it was saved.
	promised sync.Map
}

// NewArchive returns the archive in a store.
func NewArchive(s store.Store) *Archive { return &Archive{store: s} }

// Promise makes AwaitFiled wait until Release. A ticking game shows
// its end before saving it, but its seed must stay secret until it cannot be resumed.
func (a *Archive) Promise(id string) { a.promised.Store(id, make(chan struct{})) }

// Release ends a Promise, if there was one.
func (a *Archive) Release(id string) {
	if released, was := a.promised.LoadAndDelete(id); was {
		close(released.(chan struct{}))
	}
}

// File stores a game. Filing it again does nothing.
func (a *Archive) File(ctx context.Context, game *Finished) error {
	_, err := documents.Put(ctx, a.store, game.ID, game, 0)
	if errors.Is(err, store.ErrConflict) {
		return nil
	}
	return err
}

// filingTime is how long a record that is missing may still be on its way from another node.
const filingTime = time.Second

// AwaitFiled returns once a record is no longer only promised.
func (a *Archive) AwaitFiled(ctx context.Context, id string) error {
	if released, waiting := a.promised.Load(id); waiting {
		select {
		case <-released.(chan struct{}):
		case <-ctx.Done():
		}
	}
	for end := time.Now().Add(filingTime); a.Shared && ids.Valid(id) && time.Now().Before(end); {
		_, err := a.read(ctx, id)
		if onItsWay := errors.Is(err, store.ErrNotFound) || errors.Is(err, errResumable); !onItsWay || !loop.Pause(ctx, filingTime/8) {
			break
		}
	}
	return ctx.Err()
}

// read withholds a game that is filed while its room can still go on with it, since its seed tells what is to come.
func (a *Archive) read(ctx context.Context, id string) (*Finished, error) {
	game, _, err := documents.Get(ctx, a.store, id)
	if err != nil || game.Room == "" {
		return game, err
	}
	resumable, err := a.Resumable(ctx, game.Room, game.Record.Seed)
	if resumable {
		return nil, errResumable
	}
	return game, err
}

// Get returns a game's record.
func (a *Archive) Get(ctx context.Context, id string) (*engine.Record, error) {
	game, err := a.read(ctx, id)
	if err != nil {
		return nil, err
	}
	game.Record.Truncated = game.Journal.Truncated
	game.Record.Inputs, err = game.Journal.Inputs()
	return &game.Record, err
}

// Sweep deletes the games that ended before cutoff.
func (a *Archive) Sweep(ctx context.Context, cutoff time.Time) (int, error) {
	return documents.Sweep(ctx, a.store, func(_ string, game *Finished) bool { return game.Ended.Before(cutoff) })
}
