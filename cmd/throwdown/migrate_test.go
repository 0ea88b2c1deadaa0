package main

import (
	"crypto/sha256"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func migrate(t *testing.T, data, url string) (stdout string) {
	t.Helper()
	stdout, stderr, status := run(t, "migrate", "--data", data, "--nats", url)
	require.Zero(t, status, stderr)
	return stdout
}

func assertNotMigrated(t *testing.T, data, url, why string) {
	t.Helper()
	stdout, stderr, status := run(t, "migrate", "--data", data, "--nats", url)
	assert.Equal(t, 1, status)
	assert.Empty(t, stdout)
	assert.Contains(t, stderr, why)
	assert.NotContains(t, stderr, natsSecret)
}

func endSource(t *testing.T, s *server) {
	require.NoError(t, s.Process.Kill())
	_ = s.Wait()
}

// storeOfAda returns the folder of a stopped server, and its one player.
func storeOfAda(t *testing.T) (data string, ada *tab) {
	data = t.TempDir()
	source := serve(t, nil, "--data", data)
	ada = newTab(t, source.url)
	ada.must(t, renaming("Ada"))
	endSource(t, source)
	return data, ada
}

func TestMigratedPlayersKeepTheirCookiesAndGames(t *testing.T) {
	t.Parallel()
	data := t.TempDir()
	source := serve(t, nil, "--data", data)
	ada, bo := newTab(t, source.url), newTab(t, source.url)
	ada.must(t, renaming("Ada"))
	solo := ada.must(t, opening("rpsls")).Topic
	ada.must(t, picking(solo, "spock", 1))
	finished, _ := startMatch(t, ada, bo)
	record := "/api/records/" + winMatch(t, ada, bo, finished)
	running, _ := startMatch(t, ada, bo)
	ada.must(t, picking(running, "rock", 1))
	id, scoreboard := ada.me().ID, viewOf[standing](ada, solo)
	status, recorded := get(t, source.url+record)
	require.Equal(t, http.StatusOK, status)
	endSource(t, source)

	url := withLogin(loneNATS(t, "authorization { token: "+natsSecret+" }").URL(), natsSecret)
	before := sha256.Sum256(storeIn(t, data))
	assert.NotContains(t, migrate(t, data, url), natsSecret)
	assert.Equal(t, before, sha256.Sum256(storeIn(t, data)), "the source changed")

	one, two := serve(t, nil, "--nats", url), serve(t, nil, "--nats", url)
	ada.connect(t, one.url)
	bo.connect(t, two.url)
	assert.Equal(t, id, ada.me().ID)
	assert.Equal(t, "Ada", ada.me().Name)
	require.Equal(t, solo, ada.must(t, opening("rpsls")).Topic)
	assert.Equal(t, scoreboard, viewOf[standing](ada, solo))
	_, copied := get(t, two.url+record)
	assert.Equal(t, recorded, copied)

	assert.Contains(t, ada.me().Rooms, running)
	ada.must(t, inRoom("watch", running))
	bo.must(t, inRoom("watch", running))
	bo.must(t, picking(running, "lizard", 1))
	require.NoError(t, ada.await(func() bool { return viewOf[standing](ada, running).Winner != "" }))
	assert.Equal(t, "a", viewOf[standing](ada, running).Winner, "the rock was picked before the move")
}

func TestMigratingAgainUndoesNoPlay(t *testing.T) {
	t.Parallel()
	data, ada := storeOfAda(t)
	url := loneNATS(t, "").URL()
	assert.Regexp(t, `Items copied: [1-9]`, migrate(t, data, url))
	ada.connect(t, serve(t, nil, "--nats", url).url)
	ada.must(t, renaming("Countess"))

	assert.Contains(t, migrate(t, data, url), "Items copied: 0.")
	ada.connect(t, serve(t, nil, "--nats", url).url)
	assert.Equal(t, "Countess", ada.me().Name)
}

func TestMigrateRefusesAClusterWithAnotherCookieKey(t *testing.T) {
	t.Parallel()
	data, _ := storeOfAda(t)
	url := loneNATS(t, "").URL()
	bo := newTab(t, serve(t, nil, "--nats", url).url)
	bo.must(t, renaming("Bo"))

	assertNotMigrated(t, data, url, "cookie key")
	bo.connect(t, serve(t, nil, "--nats", url).url)
	assert.Equal(t, "Bo", bo.me().Name)
}

func TestMigrateRefusesAStoreThatIsInUseOrMissing(t *testing.T) {
	t.Parallel()
	data, url := t.TempDir(), loneNATS(t, "").URL()
	source := serve(t, nil, "--data", data)
	assertNotMigrated(t, data, url, "in use")
	newTab(t, source.url).must(t, renaming("Ada"))

	empty := t.TempDir()
	for _, folder := range []string{filepath.Join(empty, "missing"), empty} {
		assertNotMigrated(t, folder, url, filepath.Join(folder, storeFile))
	}
	made, err := os.ReadDir(empty)
	require.NoError(t, err)
	assert.Empty(t, made)

	endSource(t, source)
	migrate(t, data, url) // the refusals left no key in the way
}

func TestMigrateSaysWhenToTryAgain(t *testing.T) {
	t.Parallel()
	data, _ := storeOfAda(t)
	assertNotMigrated(t, data, withLogin(absentNATS(t, "").URL(), natsSecret), "safe to run this again")
}
