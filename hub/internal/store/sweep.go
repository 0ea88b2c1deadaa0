package store

import (
	"cmp"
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

// Pass is one round of sweeps.
type Pass struct {
	// Last is when the round before it began.
	Last, Now time.Time
	// Thorough has it look again at the documents that earlier rounds kept.
	Thorough bool
}

// Sweep looks at the documents that have gone unwritten for age since the last pass, deletes those that expired picks,
// and returns how many. It keeps those that it cannot read, and those that change meanwhile.
func (k Kind[T]) Sweep(ctx context.Context, s Store, pass Pass, age time.Duration, expired func(id string, doc *T) bool) (deleted int, err error) {
	from := pass.Last.Add(-age)
	if pass.Thorough {
		from = time.Time{}
	}
	group, read := map[string]Rev{}, 0
	flush := func() error {
		count, err := deleteAll(ctx, s, group)
		deleted += count
		clear(group)
		return err
	}
	err = s.Aged(ctx, k.Key(""), from, pass.Now.Add(-age), func(key string) error {
		read++
		if read%sweepStride == 0 && !loop.Pause(ctx, time.Millisecond) {
			return ctx.Err()
		}
		id, _ := k.ID(key)
		doc, rev, err := k.Get(ctx, s, id)
		if err != nil || !expired(id, doc) {
			return unlessItemsOwn(err)
		}
		group[key] = rev
		if len(group) < sweepGroup {
			return nil
		}
		return flush()
	})
	if unlessItemsOwn(err) == nil {
		err = cmp.Or(flush(), err)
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
