package store_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.etcd.io/bbolt"

	"github.com/throwdown-games/throwdown/hub/internal/metrics"
	"github.com/throwdown-games/throwdown/hub/internal/store"
	"github.com/throwdown-games/throwdown/hub/internal/store/storetest"
)

func open(t *testing.T, dir string) *store.Bolt {
	s, err := store.OpenBolt(dir, metrics.New())
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, s.Close()) })
	return s
}

// filled returns the file of a closed store, in which each key has itself as its value.
func filled(t *testing.T, keys ...string) (path string) {
	dir := t.TempDir()
	s := open(t, dir)
	for _, key := range keys {
		_, err := s.Put(t.Context(), key, []byte(key), 0)
		require.NoError(t, err)
	}
	require.NoError(t, s.Close())
	return filepath.Join(dir, store.FileName)
}

// alter changes a value in the file, behind the store's back.
func alter(t *testing.T, path, bucket, key string, change func([]byte) []byte) {
	edit(t, path, func(tx *bbolt.Tx) error {
		b := tx.Bucket([]byte(bucket))
		return b.Put([]byte(key), change(bytes.Clone(b.Get([]byte(key)))))
	})
}

func edit(t *testing.T, path string, change func(*bbolt.Tx) error) {
	db, err := bbolt.Open(path, 0o600, nil)
	require.NoError(t, err)
	require.NoError(t, db.Update(change))
	require.NoError(t, db.Close())
}

func TestBoltKeepsTheContract(t *testing.T) {
	storetest.Run(t, func(t *testing.T) store.Store { return open(t, t.TempDir()) })
}

func TestADamagedItemSpoilsNoOtherAndIsNotOverwritten(t *testing.T) {
	for how, damage := range map[string]func([]byte) []byte{
		"a flipped bit": func(item []byte) []byte { return append(item[:len(item)-1], item[len(item)-1]^1) },
		"cut short":     func(item []byte) []byte { return item[:5] },
		"zeroed":        func(item []byte) []byte { return make([]byte, len(item)) },
	} {
		t.Run(how, func(t *testing.T) {
			path := filled(t, "bad", "good")
			alter(t, path, "items", "bad", damage)
			s := open(t, filepath.Dir(path))
			_, err := s.Put(t.Context(), "bad", []byte("new"), 0)
			require.ErrorIs(t, err, store.ErrConflict)
			_, _, err = s.Get(t.Context(), "bad")
			require.ErrorIs(t, err, store.ErrDamaged)
			value, _, err := s.Get(t.Context(), "good")
			require.NoError(t, err)
			assert.Equal(t, "good", string(value))
		})
	}
}

func TestAFileThatCannotBeOpenedIsLeftAsItIs(t *testing.T) {
	for cause, spoil := range map[string]func(path string){
		"newer release": func(path string) { alter(t, path, "meta", "format", func([]byte) []byte { return []byte("3") }) },
		"left it as it": func(path string) { require.NoError(t, os.Truncate(path, int64(3*os.Getpagesize()))) },
		"invalid":       func(path string) { require.NoError(t, os.WriteFile(path, bytes.Repeat([]byte("text"), 9999), 0o600)) },
	} {
		path := filled(t, "item")
		spoil(path)
		before, err := os.ReadFile(path)
		require.NoError(t, err)
		_, err = store.OpenBolt(filepath.Dir(path), metrics.New())
		require.ErrorContains(t, err, cause)
		after, _ := os.ReadFile(path)
		assert.True(t, bytes.Equal(before, after), cause)
	}
}

func TestAnEmptyFileIsNotTakenForANewStore(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, store.FileName), nil, 0o600))
	_, err := store.OpenBolt(dir, metrics.New())
	assert.ErrorContains(t, err, "is an empty file")
}
