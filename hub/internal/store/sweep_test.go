package store_test

import (
	"context"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/hub/internal/ids"
	"github.com/throwdown-games/throwdown/hub/internal/store"
)

type slowDeletes struct{ store.Store }

func (s slowDeletes) Delete(ctx context.Context, key string, rev store.Rev) error {
	time.Sleep(time.Second) // on the fake clock
	return s.Store.Delete(ctx, key, rev)
}

func TestASweepGroupsItsDeletesAndSparesWhatChangesMeanwhile(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, numbers := open(t, t.TempDir()), store.Kind[int]{Name: "number", Version: 1}
		var all sync.WaitGroup
		for n := range 300 {
			all.Go(func() {
				_, err := numbers.Put(t.Context(), s, ids.New(), &n, 0)
				assert.NoError(t, err)
			})
		}
		all.Wait()

		began := time.Now()
		deleted, err := numbers.Sweep(t.Context(), slowDeletes{s}, store.Pass{Now: began.Add(1), Thorough: true}, 0, func(id string, n *int) bool {
			if *n == 0 {
				_, _, err := numbers.Update(t.Context(), s, id, func(*int) error { return nil })
				require.NoError(t, err)
			}
			return *n < 200
		})
		require.NoError(t, err)
		assert.Equal(t, 199, deleted)
		assert.Equal(t, 2*time.Second+9*time.Millisecond, time.Since(began)) // with a pause after every 32 reads
	})
}
