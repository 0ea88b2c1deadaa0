package main

import (
	"bytes"
	"crypto/sha256"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.etcd.io/bbolt"

	"github.com/throwdown-games/throwdown/client/wire"
)

const storeFile = "throwdown.db"

// folderWith returns a new data folder whose store file, readable by all, has this content.
func folderWith(t *testing.T, content []byte) string {
	data := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(data, storeFile), content, 0o644)) //nolint:gosec // as a download would be
	return data
}

func storeIn(t *testing.T, data string) []byte {
	content, err := os.ReadFile(filepath.Join(data, storeFile))
	require.NoError(t, err)
	return content
}

func backUp(t *testing.T, admin string) []byte {
	status, backup := get(t, admin+"/backup")
	require.Equal(t, http.StatusOK, status)
	return []byte(backup)
}

func assertRefused(t *testing.T, data, why string) {
	t.Helper()
	before := sha256.Sum256(storeIn(t, data))
	stdout, stderr, status := run(t, "serve", "--addr", "127.0.0.1:0", "--data", data)
	assert.Equal(t, 1, status)
	assert.Empty(t, stdout)
	assert.Contains(t, stderr, filepath.Join(data, storeFile))
	assert.Contains(t, stderr, why)
	assert.Equal(t, before, sha256.Sum256(storeIn(t, data)), "the file changed")
}

func assertPrivate(t *testing.T, data string) {
	t.Helper()
	info, err := os.Stat(filepath.Join(data, storeFile))
	require.NoError(t, err)
	if runtime.GOOS != "windows" { // which has no such modes
		assert.Equal(t, os.FileMode(0o600), info.Mode())
	}
}

func TestASecondServerOnTheSameFolderIsRefused(t *testing.T) {
	t.Parallel()
	data := t.TempDir()
	first := serve(t, nil, "--data", data)
	assertPrivate(t, data)
	assertRefused(t, data, "in use by another server")
	newTab(t, first.url).must(t, renaming("Ada"))
}

func TestAStoreThatWillNotOpenIsRefusedAndLeftAsItIs(t *testing.T) {
	s, admin := serveWithAdmin(t)
	newTab(t, s.url).must(t, opening("rpsls"))
	good := backUp(t, admin)
	edited := func(edit func(*bbolt.Tx) error) string {
		data := folderWith(t, good)
		db, err := bbolt.Open(filepath.Join(data, storeFile), 0o600, nil)
		require.NoError(t, err)
		require.NoError(t, db.Update(edit))
		require.NoError(t, db.Close())
		return data
	}
	for name, store := range map[string]struct{ data, why string }{
		"a line of text":    {folderWith(t, []byte("404 page not found\n")), "left it as it is"},
		"garbage":           {folderWith(t, bytes.Repeat([]byte("garbage!"), 1<<13)), "left it as it is"},
		"cut in a header":   {folderWith(t, good[:100]), "left it as it is"},
		"cut in half":       {folderWith(t, good[:len(good)/2]), "left it as it is"},
		"short by a byte":   {folderWith(t, good[:len(good)-1]), "cut short"},
		"another program's": {edited(func(tx *bbolt.Tx) error { return tx.DeleteBucket([]byte("meta")) }), "not a Throwdown store"},
		"a newer format": {edited(func(tx *bbolt.Tx) error {
			return tx.Bucket([]byte("meta")).Put([]byte("format"), []byte("99"))
		}), "newer release"},
	} {
		t.Run(name, func(t *testing.T) { assertRefused(t, store.data, store.why) })
	}
}

func TestABackupTakenUnderPlayBringsAnOldCookieToItsGames(t *testing.T) {
	s, admin := serveWithAdmin(t, "--tick", "5ms")
	ada, bo := newTab(t, s.url), newTab(t, s.url)
	ada.must(t, renaming("Ada"))
	solo := ada.must(t, opening("rpsls")).Topic
	ada.must(t, picking(solo, "spock", 1))
	match, _ := startMatch(t, ada, bo)
	record := winMatch(t, ada, bo, match)
	id, scoreboard := ada.me().ID, viewOf[standing](ada, solo)

	busy := newTable(t, s.url, "rps", 1)
	stepped, ended := make(chan struct{}), make(chan error, 1)
	go func() { ended <- playOn(busy, rand.New(rand.NewPCG(1, 0)), stepped) }()
	var backup []byte
	for range 10 {
		select {
		case <-stepped:
			backup = backUp(t, admin)
		case err := <-ended:
			require.NoError(t, err, "play stopped")
		}
	}
	require.NoError(t, s.Process.Kill())
	require.NotErrorIs(t, <-ended, wire.ErrUnavailable)

	data := folderWith(t, backup)
	restored := serve(t, nil, "--data", data)
	assertPrivate(t, data)
	ada.connect(t, restored.url)
	assert.Equal(t, id, ada.me().ID)
	assert.Equal(t, "Ada", ada.me().Name)
	assert.Contains(t, ada.me().Rooms, match)
	require.Equal(t, solo, ada.must(t, opening("rpsls")).Topic)
	assert.Equal(t, scoreboard, viewOf[standing](ada, solo))
	assert.Equal(t, http.StatusOK, statusOf(t, restored.url+"/api/records/"+record))
	busy.seats[0].connect(t, restored.url)
	assert.Equal(t, busy.room, busy.seats[0].must(t, opening("rps")).Topic)
}
