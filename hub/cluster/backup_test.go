package cluster

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/hub/cluster/internal/kv"
	"github.com/throwdown-games/throwdown/hub/internal/store"
)

// backUp returns a bucket's backup, opened.
func backUp(t *testing.T, bucket *kv.Bucket) *store.Bolt {
	backup, err := bucket.Backup(t.Context())
	require.NoError(t, err)
	defer backup.Discard()
	_, err = backup.Seek(0, io.SeekStart)
	require.NoError(t, err)
	content, err := io.ReadAll(backup)
	require.NoError(t, err)
	path := filepath.Join(t.TempDir(), store.FileName)
	require.NoError(t, os.WriteFile(path, content, 0o600))
	opened, err := store.ReadBolt(path)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, opened.Close()) })
	return opened
}

func keysIn(t *testing.T, s store.Store) (keys []string) {
	require.NoError(t, s.Keys(t.Context(), "", func(key string) error {
		keys = append(keys, key)
		return nil
	}))
	return keys
}

func TestABackupHoldsWholeValuesAndNothingDeleted(t *testing.T) {
	t.Parallel()
	url := startNATS(t, 1)[0]
	bucket := connect(t, Config{URL: url}).store
	assert.Empty(t, keysIn(t, backUp(t, bucket)))

	inParts, _ := play(t, bucket, "room.PARTS", "parts", 0, 12)
	_, rev := play(t, bucket, "room.AGAIN", "first", 0, 12)
	again, _ := play(t, bucket, "room.AGAIN", "second", rev, 2)
	play(t, bucket, "room.DAMAGED", "damaged", 0, 12)
	require.NoError(t, bucket.Drop(t.Context(), "_part.room.DAMAGED."))
	_, rev = play(t, bucket, "room.GONE", "gone", 0, 12)
	require.NoError(t, bucket.Delete(t.Context(), "room.GONE", rev))

	backup := backUp(t, bucket)
	assert.Equal(t, []string{"room.AGAIN", "room.DAMAGED", "room.PARTS"}, keysIn(t, backup))
	holds(t, backup, "room.PARTS", inParts)
	holds(t, backup, "room.AGAIN", again)
	_, _, err := backup.Get(t.Context(), "room.DAMAGED")
	assert.ErrorIs(t, err, store.ErrDamaged)
}

// Each writer counts up in a ring of keys, one after another. At any one moment, those before some key are one ahead of the rest.
func TestABackupTakenDuringWritesIsOfOneMoment(t *testing.T) {
	t.Parallel()
	const writers, ring, idle = 3, 4, 300
	bucket := connect(t, Config{URL: startNATS(t, 3)[0]}).store
	keyOf := func(writer, place int) string { return fmt.Sprintf("item.W%dP%d", writer, place) }
	var writing sync.WaitGroup
	for i := range idle { // more than NATS sends ahead, so that the others change while these are read
		writing.Go(func() {
			assert.NoError(t, bucket.Set(t.Context(), fmt.Sprint("item.", i), bytes.Repeat([]byte{'x'}, 8<<10)))
		})
		if i%20 == 19 {
			writing.Wait()
		}
	}
	ctx, stop := context.WithCancel(t.Context())
	defer writing.Wait()
	defer stop()
	for writer := range writers {
		for place := range ring {
			require.NoError(t, bucket.Set(ctx, keyOf(writer, place), []byte("0")))
		}
		writing.Go(func() {
			for n := ring; ctx.Err() == nil; {
				if bucket.Set(ctx, keyOf(writer, n%ring), fmt.Append(nil, n/ring)) == nil {
					n++
				}
			}
		})
	}

	for range 3 {
		backup := backUp(t, bucket)
		require.Len(t, keysIn(t, backup), idle+writers*ring)
		for writer := range writers {
			counts := make([]int, ring)
			for place := range counts {
				value, _, err := backup.Get(ctx, keyOf(writer, place))
				require.NoError(t, err)
				counts[place], err = strconv.Atoi(string(value))
				require.NoError(t, err)
			}
			assert.IsNonIncreasing(t, counts)
			assert.LessOrEqual(t, counts[0]-counts[ring-1], 1, counts)
		}
	}
}
