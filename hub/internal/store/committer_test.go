package store

import (
	"context"
	"fmt"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/hub/internal/metrics"
)

func TestWritesThatArriveDuringACommitShareTheNext(t *testing.T) {
	b, err := OpenBolt(t.TempDir(), metrics.New())
	require.NoError(t, err)
	defer func() { assert.NoError(t, b.Close()) }()
	slowCommit, err := b.db.Begin(true)
	require.NoError(t, err)
	first := slowCommit.ID()

	impatient, cancel := context.WithCancel(t.Context())
	cancel()
	for i := range 500 {
		_, _ = b.Put(impatient, fmt.Sprint(i%499), nil, 0) // the last conflicts, which spoils no other
	}
	require.NoError(t, slowCommit.Rollback())
	b.stop()

	tx, err := b.db.Begin(false)
	require.NoError(t, err)
	defer func() { assert.NoError(t, tx.Rollback()) }()
	assert.Equal(t, 499, tx.Bucket(itemsBucket).Stats().KeyN)
	assert.LessOrEqual(t, tx.ID()-first+1, 2, "commits")
}

func TestWritesDoNotPileUpBehindAHungDisk(t *testing.T) {
	b, err := OpenBolt(t.TempDir(), metrics.New())
	require.NoError(t, err)
	defer func() { assert.NoError(t, b.Close()) }()

	b.began.Store(new(time.Now().Add(-Timeout)))
	_, err = b.Put(t.Context(), "key", nil, 0)
	require.ErrorIs(t, err, errHung)

	b.began.Store(nil)
	_, err = b.Put(t.Context(), "key", nil, 0)
	assert.NoError(t, err, "the refused write must not have been queued")
}

func TestAnUnhurriedWriteWaitsForCompanyButNotForLong(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b, err := OpenBolt(t.TempDir(), metrics.New())
		require.NoError(t, err)
		defer func() { assert.NoError(t, b.Close()) }()
		took := func(ctx context.Context, key string) time.Duration {
			began := time.Now()
			if _, err := b.Put(ctx, key, nil, 0); err != nil {
				t.Error(err)
			}
			return time.Since(began)
		}
		assert.Equal(t, 250*time.Millisecond, took(Unhurried(t.Context(), time.Now()), "alone"))
		assert.Equal(t, 100*time.Millisecond, took(Unhurried(t.Context(), time.Now().Add(-150*time.Millisecond)), "late"))

		behind := make(chan time.Duration)
		go func() { behind <- took(Unhurried(t.Context(), time.Now()), "behind") }()
		synctest.Wait()
		assert.Zero(t, took(t.Context(), "pick"))
		assert.Zero(t, <-behind)
	})
}

func TestOnlyABusyStoreRestsBetweenCommits(t *testing.T) {
	for _, c := range []struct {
		name         string
		writes       int
		commit, rest time.Duration
	}{
		{"alone", 1, 200 * time.Microsecond, 0},
		{"a fast disk", 2, 200 * time.Microsecond, 600 * time.Microsecond},
		{"a usual disk", 2, time.Millisecond, time.Millisecond},
		{"a slow disk", 2, 5 * time.Millisecond, 0},
	} {
		synctest.Test(t, func(t *testing.T) {
			b, err := OpenBolt(t.TempDir(), metrics.New())
			require.NoError(t, err)
			defer func() { assert.NoError(t, b.Close()) }()
			var writing sync.WaitGroup
			ctx := Unhurried(t.Context(), time.Now()) // so that they share a commit
			for range c.writes {
				writing.Go(func() {
					_, err := b.submit(ctx, func(*tables) (Rev, error) {
						time.Sleep(c.commit / time.Duration(c.writes)) // on the fake clock
						return 0, nil
					})
					assert.NoError(t, err)
				})
			}
			writing.Wait()
			began := time.Now()
			_, err = b.Put(t.Context(), "next", nil, 0)
			require.NoError(t, err)
			assert.Equal(t, c.rest, time.Since(began), c.name)
		})
	}
}
