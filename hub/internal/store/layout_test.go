package store_test

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.etcd.io/bbolt"

	"github.com/throwdown-games/throwdown/hub/internal/metrics"
	"github.com/throwdown-games/throwdown/hub/internal/store"
	"github.com/throwdown-games/throwdown/hub/internal/store/boltfile"
)

// released returns the file of a store, or of a backup, that e274030 wrote.
func released(t *testing.T, name string) []byte {
	files, err := zip.OpenReader("../../scenarios/faults/testdata/e274030/" + name + ".zip")
	require.NoError(t, err)
	defer files.Close()
	content, err := fs.ReadFile(files, store.FileName)
	require.NoError(t, err)
	return content
}

func contentOf(t *testing.T, s *store.Bolt) map[string]string {
	values := map[string]string{}
	require.NoError(t, s.Keys(t.Context(), "", func(key string) error {
		value, _, err := s.Get(t.Context(), key)
		values[key] = string(value)
		return err
	}))
	require.NoError(t, s.Close())
	return values
}

func TestAnUpgradeThatIsKilledAfterAnyPageLosesNothing(t *testing.T) {
	for _, name := range []string{"store", "backup"} {
		before := released(t, name)
		path := saved(t, before)
		old, err := store.ReadBolt(path)
		require.NoError(t, err)
		want := contentOf(t, old)
		require.NotEmpty(t, want)
		require.True(t, bytes.Equal(before, read(t, path)), "reading upgraded it")
		assert.Equal(t, want, contentOf(t, open(t, filepath.Dir(path))))
		after := read(t, path)

		// A commit grows the file, writes its pages, and only then one of the first two.
		killed, kills := append(bytes.Clone(before), make([]byte, len(after)-len(before))...), 0
		for at := 2 * pageSize; at < len(after); at += pageSize {
			if bytes.Equal(killed[at:at+pageSize], after[at:at+pageSize]) {
				continue
			}
			copy(killed[at:], after[at:at+pageSize])
			kills++
			path := saved(t, killed)
			assert.Equal(t, want, contentOf(t, open(t, filepath.Dir(path))))
			assert.Empty(t, check(t, path))
		}
		assert.Positive(t, kills)
	}
}

func TestTheFirstLayoutsItemsComeOfAgeByTheirOwnDates(t *testing.T) {
	s := open(t, filepath.Dir(saved(t, released(t, "store"))))
	count := func(kind string, to time.Time) (keys int) {
		require.NoError(t, s.Aged(t.Context(), kind, time.Time{}, to, func(string) error {
			keys++
			return nil
		}))
		return keys
	}
	all := map[string]int{}
	require.NoError(t, s.Keys(t.Context(), "", func(key string) error {
		all[strings.SplitAfter(key, ".")[0]]++
		return nil
	}))
	for _, kind := range []string{"player.", "room.", "record.", "challenge."} {
		require.Positive(t, all[kind], kind)
		assert.Zero(t, count(kind, time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)), kind)
		assert.Equal(t, all[kind], count(kind, time.Date(2100, 1, 1, 0, 0, 0, 0, time.UTC)), kind)
	}
}

func TestASplicedBackupWithoutASealIsRefused(t *testing.T) {
	first := released(t, "backup")
	path := saved(t, first)
	for range 4 {
		edit(t, path, func(tx *bbolt.Tx) error {
			items := tx.Bucket([]byte("items"))
			return items.ForEach(func(key, item []byte) error {
				item = bytes.Clone(item)
				item[5]++ // a later revision
				return items.Put(key, item)
			})
		})
	}
	cut := 3 * pageSize
	_, err := store.OpenBolt(filepath.Dir(saved(t, append(first[:cut:cut], read(t, path)[cut:]...))), metrics.New())
	assert.ErrorIs(t, err, boltfile.ErrNotWhole)
}
