// Package storetest holds any [store.Store] to its contract.
package storetest

import (
	"bytes"
	"errors"
	"fmt"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/hub/internal/ids"
	"github.com/throwdown-games/throwdown/hub/internal/store"
)

// Run checks each rule on an empty store of its own, which open returns and closes when its test ends.
func Run(t *testing.T, open func(t *testing.T) store.Store) {
	for rule, check := range map[string]func(*testing.T, store.Store){
		"a value comes back as it was put":       valuesComeBack,
		"a write needs the current revision":     writesNeedTheRevision,
		"a deleted key's revisions stay stale":   revisionsAreNotReused,
		"concurrent updates lose nothing":        updatesLoseNothing,
		"keys visits a prefix, and may delete":   keysVisitsAPrefix,
		"an unreadable document is kept as such": unreadableDocumentsAreKept,
	} {
		t.Run(rule, func(t *testing.T) { check(t, open(t)) })
	}
}

func put(t *testing.T, s store.Store, key, value string, rev store.Rev) store.Rev {
	t.Helper()
	next, err := s.Put(t.Context(), key, []byte(value), rev)
	require.NoError(t, err)
	require.Greater(t, next, rev)
	return next
}

func holds(t *testing.T, s store.Store, key, want string, wantRev store.Rev) {
	t.Helper()
	value, rev, err := s.Get(t.Context(), key)
	require.NoError(t, err)
	assert.Equal(t, want, string(value))
	assert.Equal(t, wantRev, rev)
}

func conflicts(t *testing.T, s store.Store, key string, rev store.Rev) {
	t.Helper()
	_, err := s.Put(t.Context(), key, []byte("late"), rev)
	assert.ErrorIs(t, err, store.ErrConflict)
}

func valuesComeBack(t *testing.T, s store.Store) {
	_, rev, err := s.Get(t.Context(), "item.A")
	require.ErrorIs(t, err, store.ErrNotFound)
	// The longest value is about that of a room with a full journal.
	for _, value := range [][]byte{[]byte("\x00\xff"), nil, bytes.Repeat([]byte("x"), 720<<10)} {
		rev, err = s.Put(t.Context(), "item.A", value, rev)
		require.NoError(t, err)
		read, _, _ := s.Get(t.Context(), "item.A")
		clear(read) // it is the caller's own
		holds(t, s, "item.A", string(value), rev)
	}
}

func writesNeedTheRevision(t *testing.T, s store.Store) {
	first := put(t, s, "item.A", "one", 0)
	second := put(t, s, "item.A", "two", first)
	for _, stale := range []store.Rev{0, first, second + 1} {
		conflicts(t, s, "item.A", stale)
	}
	conflicts(t, s, "item.B", second)
	require.ErrorIs(t, s.Delete(t.Context(), "item.A", first), store.ErrConflict)
	holds(t, s, "item.A", "two", second)
}

func revisionsAreNotReused(t *testing.T, s store.Store) {
	old := put(t, s, "item.A", "one", 0)
	require.NoError(t, s.Delete(t.Context(), "item.A", old))
	_, _, err := s.Get(t.Context(), "item.A")
	require.ErrorIs(t, err, store.ErrNotFound)
	conflicts(t, s, "item.A", old)
	assert.Greater(t, put(t, s, "item.A", "two", 0), old)
	conflicts(t, s, "item.A", old)
}

var counters = store.Kind[int]{Name: "counter", Version: 2}

func increment(n *int) error {
	*n++
	return nil
}

func updatesLoseNothing(t *testing.T, s store.Store) {
	const writers = 16
	id := ids.New()
	var all sync.WaitGroup
	for range writers {
		all.Go(func() {
			_, _, err := counters.Update(t.Context(), s, id, increment)
			assert.NoError(t, err)
		})
	}
	all.Wait()
	count, _, err := counters.Get(t.Context(), s, id)
	require.NoError(t, err)
	assert.Equal(t, writers, *count)
}

func keysVisitsAPrefix(t *testing.T, s store.Store) {
	want := make([]string, 600) // more than a store is likely to list at once
	var all sync.WaitGroup
	for i := range want {
		want[i] = fmt.Sprint("item.", i)
		all.Go(func() {
			_, err := s.Put(t.Context(), want[i], []byte("x"), 0)
			assert.NoError(t, err)
		})
	}
	all.Wait()
	put(t, s, "items.A", "x", 0)
	put(t, s, "a.item", "x", 0)
	require.NoError(t, s.Delete(t.Context(), "item.gone", put(t, s, "item.gone", "x", 0)))

	var visited []string
	require.NoError(t, s.Keys(t.Context(), "item.", func(key string) error {
		visited = append(visited, key)
		_, rev, err := s.Get(t.Context(), key)
		if len(visited)%64 == 0 {
			return s.Delete(t.Context(), key, rev)
		}
		return err
	}))
	assert.ElementsMatch(t, want, visited)

	enough := errors.New("enough")
	require.ErrorIs(t, s.Keys(t.Context(), "item.", func(string) error { return enough }), enough)
	assert.NoError(t, s.Keys(t.Context(), "none.", func(string) error { return enough }))
}

func unreadableDocumentsAreKept(t *testing.T, s store.Store) {
	for value, cause := range map[string]string{
		`{"version":3,"data":{"shape":"new"}}`: "newer release", `{"data":1}`: "no format version", `{"version":2,"da`: "unexpected end",
	} {
		id := ids.New()
		rev := put(t, s, "counter."+id, value, 0)
		_, err := counters.Put(t.Context(), s, ids.New(), new(int), 0)
		require.NoError(t, err)

		_, _, err = counters.Update(t.Context(), s, id, increment)
		require.ErrorIs(t, err, store.ErrDamaged)
		require.ErrorContains(t, err, cause)
		deleted, err := counters.Sweep(t.Context(), s, func(string, *int) bool { return true })
		require.NoError(t, err)
		assert.Equal(t, 1, deleted)
		holds(t, s, "counter."+id, value, rev)
	}
}
