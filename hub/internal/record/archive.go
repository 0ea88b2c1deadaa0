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
	"github.com/throwdown-games/throwdown/hub/internal/record/history"
	"github.com/throwdown-games/throwdown/hub/internal/room/core"
	"github.com/throwdown-games/throwdown/hub/internal/room/roomstore"
	"github.com/throwdown-games/throwdown/hub/internal/store"
)

var documents = store.Kind[core.Finished]{Name: "record", Version: 2}

var errResumable = errors.New("the end of its game is not saved")

// Archive is all finished games. It is safe for concurrent use.
type Archive struct {
	store     store.Store
	histories history.Index
	lag       time.Duration
	// promised has a *promise for each record whose id has been shown before it was saved.
	promised sync.Map
}

type promise struct {
	room     string
	released chan struct{}
}

// NewArchive returns the archive in a store. Lag is how long a record that is missing may still be on its way from another node.
func NewArchive(s store.Store, lag time.Duration) *Archive {
	return &Archive{store: s, histories: history.Index{Store: s}, lag: lag}
}

// Promise makes AwaitFiled wait until Release. A solo game that ticks shows its end
// before saving it, but its seed must stay secret until its room cannot resume it.
func (a *Archive) Promise(room string, game *core.Finished) {
	game.Room = room
	a.promised.Store(game.ID, &promise{room, make(chan struct{})})
}

// Release ends a Promise, if there was one.
func (a *Archive) Release(id string) {
	if p, was := a.promised.LoadAndDelete(id); was {
		close(p.(*promise).released)
	}
}

// ReleaseRoom ends the promises of a room that will file nothing more.
func (a *Archive) ReleaseRoom(room string) {
	for id, p := range a.promised.Range {
		if p.(*promise).room == room {
			a.Release(id.(string))
		}
	}
}

// File stores parts of a room's journals, and then its finished games. Filing one again does nothing.
func (a *Archive) File(ctx context.Context, room string, parts []core.Chunk, games []*core.Finished) error {
	for _, part := range parts {
		part.Room = room
		if err := create(ctx, a.store, chunks, part.ID, &part); err != nil {
			return err
		}
	}
	for _, game := range games {
		if err := a.noteEnding(ctx, game); err != nil {
			return err
		}
		if err := a.fileGame(ctx, room, *game); err != nil {
			return err
		}
	}
	return nil
}

func create[T any](ctx context.Context, s store.Store, kind store.Kind[T], id string, doc *T) error {
	_, err := kind.Put(ctx, s, id, doc, 0)
	if errors.Is(err, store.ErrConflict) {
		return nil
	}
	return err
}

// AwaitFiled returns once a record is no longer only promised.
func (a *Archive) AwaitFiled(ctx context.Context, id string) error {
	if p, waiting := a.promised.Load(id); waiting {
		select {
		case <-p.(*promise).released:
		case <-ctx.Done():
		}
	}
	for end := time.Now().Add(a.lag); ids.Valid(id) && time.Now().Before(end); {
		_, err := a.read(ctx, id)
		if onItsWay := errors.Is(err, store.ErrNotFound) || errors.Is(err, errResumable); !onItsWay || !loop.Pause(ctx, a.lag/8) {
			break
		}
	}
	return ctx.Err()
}

// read withholds a game that is filed while its room can still go on with it, since its seed tells what is to come.
func (a *Archive) read(ctx context.Context, id string) (*core.Finished, error) {
	game, _, err := documents.Get(ctx, a.store, id)
	if err != nil || game.Room == "" {
		return game, err
	}
	resumable, err := roomstore.Resumable(ctx, a.store, game.Room, game.Record.Seed)
	if resumable {
		return nil, errResumable
	}
	return game, err
}

// Filed returns a finished game as it is stored, for the server's own use.
func (a *Archive) Filed(ctx context.Context, id string) (*core.Finished, error) {
	game, _, err := documents.Get(ctx, a.store, id)
	if err == nil {
		game.ID = id
	}
	return game, err
}

// Get returns a game's record.
func (a *Archive) Get(ctx context.Context, id string) (*engine.Record, error) {
	game, err := a.read(ctx, id)
	if err != nil {
		return nil, err
	}
	inputs, err := a.inputs(ctx, game.Journal)
	game.Record.Inputs, game.Record.Truncated = inputs[:min(len(inputs), maxInputs)], game.Journal.Truncated || len(inputs) > maxInputs
	return &game.Record, err
}

// Sweep deletes the games that ended more than age ago, their places in histories, and the chunks that nothing needs. It returns how many items.
func (a *Archive) Sweep(ctx context.Context, pass store.Pass, age time.Duration) (int, error) {
	cutoff := pass.Now.Add(-age)
	games, gamesErr := documents.Sweep(ctx, a.store, pass, age, func(_ string, game *core.Finished) bool { return game.Ended.Before(cutoff) })
	redacted, redactedErr := a.sweepRedacted(ctx, pass.Now, cutoff)
	// Histories and an ending are written just before their record, and must not go first.
	lists, listsErr := a.histories.Sweep(ctx, pass, age+store.Timeout)
	ends, endsErr := endings.Sweep(ctx, a.store, pass, age+store.Timeout, func(_ string, ended *time.Time) bool { return ended.Before(cutoff) })
	parts, partsErr := chunks.Sweep(ctx, a.store, pass, age, func(_ string, part *core.Chunk) bool { return part.Saved.Before(cutoff) && !a.needs(ctx, part) })
	return games + redacted + lists + ends + parts, errors.Join(gamesErr, redactedErr, listsErr, endsErr, partsErr)
}
