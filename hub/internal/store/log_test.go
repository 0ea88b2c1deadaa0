package store_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.etcd.io/bbolt"

	"github.com/throwdown-games/throwdown/hub/internal/store"
)

// mirror is a store, and what it must hold.
type mirror struct {
	*store.Bolt
	t      *testing.T
	dir    string
	values map[string]string
	revs   map[string]store.Rev
}

func newMirror(t *testing.T) *mirror {
	dir := t.TempDir()
	return &mirror{open(t, dir), t, dir, map[string]string{}, map[string]store.Rev{}}
}

func (m *mirror) path() string { return filepath.Join(m.dir, store.FileName) }

func (m *mirror) put(key, value string) {
	rev, err := m.Put(m.t.Context(), key, []byte(value), m.revs[key])
	require.NoError(m.t, err)
	m.values[key], m.revs[key] = value, rev
}

func (m *mirror) append(key, data string) {
	rev, err := m.Append(m.t.Context(), key, []byte(data), m.revs[key])
	require.NoError(m.t, err)
	m.values[key], m.revs[key] = m.values[key]+data, rev
}

func (m *mirror) delete(key string) {
	require.NoError(m.t, m.Delete(m.t.Context(), key, m.revs[key]))
	delete(m.values, key)
	delete(m.revs, key)
}

func (m *mirror) verify() {
	m.t.Helper()
	values, revs := map[string]string{}, map[string]store.Rev{}
	require.NoError(m.t, m.Keys(m.t.Context(), "", func(key string) error {
		value, rev, err := m.Get(m.t.Context(), key)
		values[key], revs[key] = string(value), rev
		return err
	}))
	assert.Equal(m.t, m.values, values)
	assert.Equal(m.t, m.revs, revs)
}

// whileClosed does something to the file, and opens it again.
func (m *mirror) whileClosed(do func()) {
	require.NoError(m.t, m.Close())
	do()
	m.Bolt = open(m.t, m.dir)
}

func (m *mirror) count(bucket string) (entries int) {
	m.whileClosed(func() {
		edit(m.t, m.path(), func(tx *bbolt.Tx) error {
			entries = tx.Bucket([]byte(bucket)).Stats().KeyN
			return nil
		})
	})
	return entries
}

func TestAppendsOutlastARestartAndTheLog(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := newMirror(t)
		for _, key := range []string{"item.paused", "item.long", "item.put", "item.deleted", "item.again", "item.busy"} {
			m.put(key, "start")
			m.append(key, " one")
			m.append(key, " two")
		}
		m.append("item.long", strings.Repeat("long", 4<<10))
		m.put("item.put", "replaced")
		m.delete("item.deleted")
		m.delete("item.again")
		m.put("item.again", "anew")
		assert.Equal(t, 13, m.count("log"))
		m.verify()

		for minute := range 130 {
			time.Sleep(time.Minute) // on the fake clock
			m.append("item.busy", fmt.Sprint(minute))
			m.verify()
		}
		assert.LessOrEqual(t, m.count("log"), 16)
		assert.Equal(t, 5, m.count("ages"))
		m.append("item.paused", " three")
		m.verify()

		var recent []string
		require.NoError(t, m.Aged(t.Context(), "item.", time.Now(), time.Now().Add(1), func(key string) error {
			recent = append(recent, key)
			return nil
		}))
		assert.ElementsMatch(t, []string{"item.busy", "item.paused"}, recent)
	})
}

func TestAReaderSeesAWholeValueWhileItIsAppendedToAndFolded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := newMirror(t)
		m.put("item.A", "")
		for n := range 100 {
			var reading sync.WaitGroup
			reading.Go(func() {
				for range 200 {
					value, _, err := m.Get(t.Context(), "item.A")
					assert.Contains(t, []int{n, n + 1}, len(value))
					assert.NoError(t, err)
				}
			})
			m.append("item.A", "x")
			reading.Wait()
			time.Sleep(8 * time.Minute) // on the fake clock
		}
	})
}

func TestAnItemThatLostAnAppendIsDamaged(t *testing.T) {
	m := newMirror(t)
	m.put("item.A", "start")
	m.append("item.A", "MIDDLE")
	m.append("item.A", "end")
	m.whileClosed(func() { spoil(t, m.path(), "MIDDLE", func(page []byte, at int) { page[at] ^= 1 }) })
	_, _, err := m.Get(t.Context(), "item.A")
	assert.ErrorIs(t, err, store.ErrDamaged)
}

func TestAStoreThatLostANewestAppendSaysSo(t *testing.T) {
	m := newMirror(t)
	m.put("item.A", "start")
	m.append("item.A", "NEWEST")
	require.NoError(t, m.LogDamage)
	m.whileClosed(func() { spoil(t, m.path(), "NEWEST", func(page []byte, at int) { page[at] ^= 1 }) })
	assert.ErrorIs(t, m.LogDamage, store.ErrDamaged)
}
