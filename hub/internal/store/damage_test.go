package store_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/hub/internal/ids"
	"github.com/throwdown-games/throwdown/hub/internal/metrics"
	"github.com/throwdown-games/throwdown/hub/internal/store"
	"github.com/throwdown-games/throwdown/hub/internal/store/boltfile"
)

var (
	pageSize = os.Getpagesize()
	notes    = store.Kind[string]{Name: "note", Version: 1}
)

func read(t *testing.T, path string) []byte {
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return content
}

// saved returns the path of a new store's file with this content.
func saved(t *testing.T, content []byte) string {
	path := filepath.Join(t.TempDir(), store.FileName)
	require.NoError(t, os.WriteFile(path, content, 0o600))
	return path
}

// spoil changes every page that has a text in it.
func spoil(t *testing.T, path, text string, change func(page []byte, at int)) {
	content := read(t, path)
	require.Contains(t, string(content), text)
	for rest := content; len(rest) > 0; rest = rest[pageSize:] {
		if at := bytes.Index(rest[:pageSize], []byte(text)); at >= 0 {
			change(rest[:pageSize], at)
		}
	}
	require.NoError(t, os.WriteFile(path, content, 0o600))
}

func zero(page []byte, _ int) { clear(page) }

// writeNotes puts, or puts again, the notes with these numbers.
func writeNotes(t *testing.T, s store.Store, from, to int) {
	var all sync.WaitGroup
	for n := from; n < to; n++ {
		all.Go(func() {
			_, _, err := notes.Update(store.Unhurried(t.Context(), time.Now()), s, ids.Derive(fmt.Sprint(n)), func(text *string) error {
				*text = fmt.Sprintf("<%d>%s", n, strings.Repeat(".", 200))[:200]
				return nil
			})
			assert.NoError(t, err)
		})
	}
	all.Wait()
}

func check(t *testing.T, path string) (faults string) {
	before := read(t, path)
	_, err := store.Check(t.Context(), path, []store.Checker{notes.Check}, func(fault error) { faults += fault.Error() + "\n" })
	if err != nil {
		faults += err.Error()
	}
	require.True(t, bytes.Equal(before, read(t, path)), "the file changed")
	return faults
}

func TestASweepGoesOnPastADamagedPage(t *testing.T) {
	for name, text := range map[string]string{"of items": `u003c500\u003e`, "of the index": "\x00" + ids.Derive("500")} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				m := newMirror(t)
				time.Sleep(time.Second - 250*time.Millisecond) // on the fake clock, so that the notes' times end in a zero byte
				writeNotes(t, m, 0, 2000)
				m.whileClosed(func() { spoil(t, m.path(), text, zero) })

				pass := store.Pass{Now: time.Now().Add(1), Thorough: true}
				deleted, err := notes.Sweep(t.Context(), m, pass, 0, func(string, *string) bool { return true })
				require.ErrorIs(t, err, store.ErrDamaged)
				assert.Greater(t, deleted, 1500)
				require.NoError(t, m.Close())
				assert.Contains(t, check(t, m.path()), "has a damaged header")
				assert.Equal(t, name == "of the index", store.Compact(t.Context(), m.dir) == nil, "whether compacting mends it")
			})
		})
	}
}

func canceled(t *testing.T) context.Context {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	return ctx
}

func TestCheckNamesWhatIsDamaged(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := newMirror(t)
		writeNotes(t, m, 0, 300)
		key := notes.Key(ids.New())
		m.put(key, "{\"version\":1,\"data\":\"FLIP\"}\n")
		m.append(key, "TAIL")
		require.NoError(t, m.Close())
		assert.Empty(t, check(t, m.path()))

		for text, want := range map[string]string{"FLIP": key + ": damaged or unreadable: wrong checksum", "TAIL": "the log of recent moves"} {
			path := saved(t, read(t, m.path()))
			spoil(t, path, text, func(page []byte, at int) { page[at] ^= 1 })
			assert.Contains(t, check(t, path), want)
		}
		assert.Contains(t, check(t, saved(t, read(t, m.path())[:5*pageSize])), "cut short")

		m.whileClosed(func() {})
		m.put(key, `{"version":1,"data":7}`)
		require.NoError(t, m.Close())
		assert.Contains(t, check(t, m.path()), key+": damaged or unreadable: json")
	})
}

func TestCheckSurvivesAnyDamageToAPage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := newMirror(t)
		writeNotes(t, m, 0, 40)
		require.NoError(t, m.Close())
		require.NoError(t, store.Compact(t.Context(), m.dir))
		whole, random, found := read(t, m.path()), rand.New(rand.NewPCG(1, 2)), 0
		for at := 0; at < len(whole); at += pageSize {
			for range 10 {
				content := bytes.Clone(whole)
				content[at+random.IntN(96)] ^= 1 << random.IntN(8)
				if check(t, saved(t, content)) != "" {
					found++
				}
			}
		}
		assert.Greater(t, found, 4*len(whole)/pageSize, "the rest of the bits are in free pages or unused")
	})
}

func backUp(t *testing.T, s *store.Bolt) []byte {
	backup, err := s.Backup()
	require.NoError(t, err)
	defer backup.Discard()
	_, err = backup.Seek(0, io.SeekStart)
	require.NoError(t, err)
	content, err := io.ReadAll(backup)
	require.NoError(t, err)
	return content
}

func TestABackupIsWholeOrIsRefused(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := newMirror(t)
		writeNotes(t, m, 0, 100)
		first := backUp(t, m.Bolt)
		for range 3 {
			writeNotes(t, m, 0, 100)
		}
		second := backUp(t, m.Bolt)

		for cut := 200; cut < len(first)-pageSize; cut += pageSize {
			for _, content := range [][]byte{first[:cut], append(first[:cut:cut], second[cut:]...)} {
				path := saved(t, content)
				assert.Contains(t, check(t, path), "not a whole backup", cut)
				_, err := store.OpenBolt(filepath.Dir(path), metrics.New())
				require.ErrorIs(t, err, boltfile.ErrNotWhole)
			}
		}

		path := saved(t, first)
		assert.Empty(t, check(t, path))
		for range 2 {
			restored := open(t, filepath.Dir(path))
			writeNotes(t, restored, 99, 101)
			require.NoError(t, restored.Close())
			assert.Empty(t, check(t, path))
		}
	})
}

func TestCompactGivesSpaceBackAndLosesNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := newMirror(t)
		writeNotes(t, m, 0, 2000)
		time.Sleep(time.Minute) // on the fake clock
		short, long := "item."+ids.New(), "item."+ids.New()
		m.put(short, "start")
		m.append(short, " and more")
		m.put(long, string(backUp(t, m.Bolt)[:64<<10]))
		_, err := notes.Sweep(t.Context(), m, store.Pass{Now: time.Now(), Thorough: true}, 0, func(string, *string) bool { return true })
		require.NoError(t, err)
		require.ErrorIs(t, store.Compact(t.Context(), m.dir), store.ErrInUse)

		m.whileClosed(func() {
			before := read(t, m.path())
			require.ErrorIs(t, store.Compact(canceled(t), m.dir), context.Canceled)
			require.True(t, bytes.Equal(before, read(t, m.path())))
			require.NoError(t, store.Compact(t.Context(), m.dir))
			assert.Less(t, len(read(t, m.path())), len(before)/10)
			assert.Empty(t, check(t, m.path()))
		})
		m.verify()
		last := m.revs[long]
		m.append(short, " again")
		assert.Greater(t, m.revs[short], last)
		m.verify()
	})
}
