// Package storetest holds any [store.Store] to its contract.
package storetest

import (
	"bytes"
	"errors"
	"fmt"
	"sync"
	"testing"
	"time"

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
		"appends extend a value until a put":     appendsExtendAValue,
		"concurrent updates lose nothing":        updatesLoseNothing,
		"keys visits a prefix, and may delete":   keysVisitsAPrefix,
		"aged visits by the last write":          agedVisitsByTheLastWrite,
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

func appendsExtendAValue(t *testing.T, s store.Store) {
	extend := func(data string, rev store.Rev) (store.Rev, error) {
		return s.Append(t.Context(), "item.A", []byte(data), rev)
	}
	_, err := extend("nothing is there", 0)
	require.ErrorIs(t, err, store.ErrConflict)

	var rev store.Rev
	for _, want := range []string{"first", "second"} {
		rev = put(t, s, "item.A", want, rev)
		holds(t, s, "item.A", want, rev)
		for n := range 70 {
			data, before := fmt.Sprint("\x00\n", n), rev
			rev, err = extend(data, before)
			require.NoError(t, err)
			require.Greater(t, rev, before)
			want += data
			if n%23 == 0 {
				holds(t, s, "item.A", want, rev)
				conflicts(t, s, "item.A", before)
				_, err = extend("late", before)
				require.ErrorIs(t, err, store.ErrConflict)
			}
		}
	}
	require.NoError(t, s.Delete(t.Context(), "item.A", rev))
	_, err = extend("too late", rev)
	require.ErrorIs(t, err, store.ErrConflict)
	holds(t, s, "item.A", "anew", put(t, s, "item.A", "anew", 0))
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

// moment returns a time that is after all writes so far and before all to come, on a real clock or a fake one.
func moment() time.Time {
	const tick = 2 * time.Millisecond
	<-time.After(tick)
	defer func() { <-time.After(tick) }()
	return time.Now()
}

func agedVisitsByTheLastWrite(t *testing.T, s store.Store) {
	aged := func(from, to time.Time) (keys []string) {
		require.NoError(t, s.Aged(t.Context(), "item.", from, to, func(key string) error {
			keys = append(keys, key)
			_, _, err := s.Get(t.Context(), key)
			return err
		}))
		return keys
	}
	revs := map[string]store.Rev{}
	for _, key := range []string{"item.old", "item.put", "item.appended", "item.gone", "items.other"} {
		revs[key] = put(t, s, key, "x", 0)
	}
	require.NoError(t, s.Delete(t.Context(), "item.gone", revs["item.gone"]))
	first := moment()
	put(t, s, "item.new", "x", 0)
	put(t, s, "item.put", "y", revs["item.put"])
	_, err := s.Append(t.Context(), "item.appended", []byte("y"), revs["item.appended"])
	require.NoError(t, err)
	second := moment()

	for range 2 {
		assert.Equal(t, []string{"item.old"}, aged(time.Time{}, first))
		assert.ElementsMatch(t, aged(first, second), []string{"item.new", "item.put", "item.appended"})
	}
	assert.NotContains(t, aged(time.Time{}, second), "items.other")
	enough := errors.New("enough")
	assert.ErrorIs(t, s.Aged(t.Context(), "item.", time.Time{}, second, func(string) error { return enough }), enough)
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
		deleted, err := counters.Sweep(t.Context(), s, store.Pass{Now: moment(), Thorough: true}, 0, func(string, *int) bool { return true })
		require.NoError(t, err)
		assert.Equal(t, 1, deleted)
		holds(t, s, "counter."+id, value, rev)
	}
}
