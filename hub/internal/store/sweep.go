package store

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/throwdown-games/throwdown/hub/internal/loop"
)

// sweepGroup is how many deletes are made at once, so that they share a commit.
const sweepGroup = 128

// sweepStride is how many documents are read between pauses, which leave the core to the games.
const sweepStride = 32

// Sweep deletes the documents that expired picks, and returns how many. It
// keeps those that it cannot read, and those that change meanwhile.
func (k Kind[T]) Sweep(ctx context.Context, s Store, expired func(id string, doc *T) bool) (deleted int, err error) {
	group, read := map[string]Rev{}, 0
	flush := func() error {
		count, err := deleteAll(ctx, s, group)
		deleted += count
		clear(group)
		return err
	}
	err = s.Keys(ctx, k.Key(""), func(key string) error {
		if read++; read%sweepStride == 0 && !loop.Pause(ctx, time.Millisecond) {
			return ctx.Err()
		}
		id := key[len(k.Key("")):]
		doc, rev, err := k.Get(ctx, s, id)
		if err != nil || !expired(id, doc) {
			return unlessItemsOwn(err)
		}
		if group[key] = rev; len(group) < sweepGroup {
			return nil
		}
		return flush()
	})
	if err == nil {
		err = flush()
	}
	return deleted, err
}

func deleteAll(ctx context.Context, s Store, items map[string]Rev) (deleted int, failure error) {
	var mu sync.Mutex
	var all sync.WaitGroup
	for key, rev := range items {
		all.Go(func() {
			err := s.Delete(ctx, key, rev)
			mu.Lock()
			defer mu.Unlock()
			if err == nil {
				deleted++
			} else if unlessItemsOwn(err) != nil {
				failure = err
			}
		})
	}
	all.Wait()
	return deleted, failure
}

// unlessItemsOwn drops an error that concerns one item, and so need not end a sweep.
func unlessItemsOwn(err error) error {
	if errors.Is(err, ErrDamaged) || errors.Is(err, ErrNotFound) || errors.Is(err, ErrConflict) {
		return nil
	}
	return err
}
