package serve_test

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
	"github.com/throwdown-games/throwdown/cmd/internal/e2e/rig"
)

// folderWith returns a new data folder whose store file, readable by all, has this content.
func folderWith(t *testing.T, content []byte) string {
	data := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(data, rig.StoreFile), content, 0o644)) //nolint:gosec // as a download would be
	return data
}

func backUp(t *testing.T, admin string) []byte {
	status, backup := rig.Get(t, admin+"/backup")
	require.Equal(t, http.StatusOK, status)
	return []byte(backup)
}

func assertRefused(t *testing.T, data, why string) {
	t.Helper()
	before := sha256.Sum256(rig.StoreIn(t, data))
	assertWillNotServe(t, data, why)
	assert.Equal(t, before, sha256.Sum256(rig.StoreIn(t, data)), "the file changed")
}

func assertWillNotServe(t *testing.T, data, why string) {
	t.Helper()
	stdout, stderr, status := rig.Run(t, "serve", "--addr", "127.0.0.1:0", "--data", data)
	assert.Equal(t, 1, status)
	assert.Empty(t, stdout)
	assert.Contains(t, stderr, filepath.Join(data, rig.StoreFile))
	assert.Contains(t, stderr, why)
}

func assertPrivate(t *testing.T, data string) {
	t.Helper()
	info, err := os.Stat(filepath.Join(data, rig.StoreFile))
	require.NoError(t, err)
	if runtime.GOOS != "windows" { // which has no such modes
		assert.Equal(t, os.FileMode(0o600), info.Mode())
	}
}

func TestASecondServerOnTheSameFolderIsRefused(t *testing.T) {
	t.Parallel()
	data := t.TempDir()
	first := rig.Serve(t, nil, "--data", data)
	assertPrivate(t, data)
	assertWillNotServe(t, data, "in use by another server") // the first may write to the file at any time
	rig.NewTab(t, first.URL).Must(t, rig.Renaming("Ada"))
}

func TestAStoreThatWillNotOpenIsRefusedAndLeftAsItIs(t *testing.T) {
	s, admin := rig.ServeWithAdmin(t)
	rig.NewTab(t, s.URL).Must(t, rig.Opening("rpsls"))
	good := backUp(t, admin)
	edited := func(edit func(*bbolt.Tx) error) string {
		data := folderWith(t, good)
		db, err := bbolt.Open(filepath.Join(data, rig.StoreFile), 0o600, nil)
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
	s, admin := rig.ServeWithAdmin(t, "--tick", "5ms")
	ada, bo := rig.NewTab(t, s.URL), rig.NewTab(t, s.URL)
	ada.Must(t, rig.Renaming("Ada"))
	solo := ada.Must(t, rig.Opening("rpsls")).Topic
	ada.Must(t, rig.Picking(solo, "spock", 1))
	match, _ := rig.StartMatch(t, ada, bo)
	record := rig.WinMatch(t, ada, bo, match)
	id, scoreboard := ada.Me().ID, rig.ViewOf[rig.Standing](ada, solo)

	busy := rig.NewTable(t, s.URL, "rps", 1)
	stepped, ended := make(chan struct{}), make(chan error, 1)
	go func() { ended <- rig.PlayOn(busy, rand.New(rand.NewPCG(1, 0)), stepped) }()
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
	restored := rig.Serve(t, nil, "--data", data)
	assertPrivate(t, data)
	ada.Connect(t, restored.URL)
	assert.Equal(t, id, ada.Me().ID)
	assert.Equal(t, "Ada", ada.Me().Name)
	assert.Contains(t, ada.Me().Rooms, match)
	require.Equal(t, solo, ada.Must(t, rig.Opening("rpsls")).Topic)
	assert.Equal(t, scoreboard, rig.ViewOf[rig.Standing](ada, solo))
	assert.Equal(t, http.StatusOK, rig.StatusOf(t, restored.URL+"/api/records/"+record))
	busy.Seats[0].Connect(t, restored.URL)
	assert.Equal(t, busy.Room, busy.Seats[0].Must(t, rig.Opening("rps")).Topic)
}
