package cluster_test

import (
	"crypto/sha256"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/cmd/internal/e2e/rig"
)

func migrate(t *testing.T, data, url string) (stdout string) {
	t.Helper()
	stdout, stderr, status := rig.Run(t, "migrate", "--data", data, "--nats", url)
	require.Zero(t, status, stderr)
	return stdout
}

func assertNotMigrated(t *testing.T, data, url, why string) {
	t.Helper()
	stdout, stderr, status := rig.Run(t, "migrate", "--data", data, "--nats", url)
	assert.Equal(t, 1, status)
	assert.Empty(t, stdout)
	assert.Contains(t, stderr, why)
	assert.NotContains(t, stderr, natsSecret)
}

func endSource(t *testing.T, s *rig.Server) {
	require.NoError(t, s.Process.Kill())
	_ = s.Wait()
}

// storeOfAda returns the folder of a stopped server, and its one player.
func storeOfAda(t *testing.T) (data string, ada *rig.Tab) {
	data = t.TempDir()
	source := rig.Serve(t, nil, "--data", data)
	ada = rig.NewTab(t, source.URL)
	ada.Must(t, rig.Renaming("Ada"))
	endSource(t, source)
	return data, ada
}

func TestMigratedPlayersKeepTheirCookiesAndGames(t *testing.T) {
	t.Parallel()
	data := t.TempDir()
	source := rig.Serve(t, nil, "--data", data)
	ada, bo := rig.NewTab(t, source.URL), rig.NewTab(t, source.URL)
	ada.Must(t, rig.Renaming("Ada"))
	solo := ada.Must(t, rig.Opening("rpsls")).Topic
	ada.Must(t, rig.Picking(solo, "spock", 1))
	finished, _ := rig.StartMatch(t, ada, bo)
	record := "/api/records/" + rig.WinMatch(t, ada, bo, finished)
	running, _ := rig.StartMatch(t, ada, bo)
	ada.Must(t, rig.Picking(running, "rock", 1))
	id, scoreboard := ada.Me().ID, rig.ViewOf[rig.Standing](ada, solo)
	status, recorded := rig.Get(t, source.URL+record)
	require.Equal(t, http.StatusOK, status)
	endSource(t, source)

	url := withLogin(loneNATS(t, "authorization { token: "+natsSecret+" }").URL(), natsSecret)
	before := sha256.Sum256(rig.StoreIn(t, data))
	assert.NotContains(t, migrate(t, data, url), natsSecret)
	assert.Equal(t, before, sha256.Sum256(rig.StoreIn(t, data)), "the source changed")

	one, two := rig.Serve(t, nil, "--nats", url), rig.Serve(t, nil, "--nats", url)
	ada.Connect(t, one.URL)
	bo.Connect(t, two.URL)
	assert.Equal(t, id, ada.Me().ID)
	assert.Equal(t, "Ada", ada.Me().Name)
	require.Equal(t, solo, ada.Must(t, rig.Opening("rpsls")).Topic)
	assert.Equal(t, scoreboard, rig.ViewOf[rig.Standing](ada, solo))
	_, copied := rig.Get(t, two.URL+record)
	assert.Equal(t, recorded, copied)
	games := bo.Must(t, wire.Request{Op: "history"}).History.Games
	require.Len(t, games, 1)
	assert.Equal(t, record, "/api/records/"+games[0].Result.Record)

	assert.Contains(t, ada.Me().Rooms, running)
	ada.Must(t, rig.InRoom("watch", running))
	bo.Must(t, rig.InRoom("watch", running))
	bo.Must(t, rig.Picking(running, "lizard", 1))
	require.NoError(t, ada.Await(func() bool { return rig.ViewOf[rig.Standing](ada, running).Winner != "" }))
	assert.Equal(t, "a", rig.ViewOf[rig.Standing](ada, running).Winner, "the rock was picked before the move")
}

func TestAClustersBackupPassesTheCheckAndRestoresIntoAClusterOrOneMachine(t *testing.T) {
	t.Parallel()
	url := loneNATS(t, "").URL()
	node, admin := rig.ServeWithAdmin(t, "--nats", url)
	ada, bo := rig.NewTab(t, node.URL), rig.NewTab(t, node.URL)
	ada.Must(t, rig.Renaming("Ada"))
	finished, _ := rig.StartMatch(t, ada, bo)
	record := "/api/records/" + rig.WinMatch(t, ada, bo, finished)
	status, recorded := rig.Get(t, node.URL+record)
	require.Equal(t, http.StatusOK, status)
	running, _ := rig.StartMatch(t, ada, bo)
	ada.Must(t, rig.Picking(running, "rock", 1))
	tournament := ada.Must(t, wire.Request{Op: "host", Game: "rpsls", Title: "Night", Seconds: 600}).Topic
	ada.Must(t, rig.InRoom("enter", tournament))

	status, backup := rig.Get(t, admin+"/backup")
	require.Equal(t, http.StatusOK, status, backup)
	data := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(data, rig.StoreFile), []byte(backup), 0o600))
	stdout, stderr, status := rig.Run(t, "check", data)
	require.Zero(t, status, stdout+stderr)
	assert.Contains(t, migrate(t, data, url), "new --nats-name")
	_, stderr, status = rig.Run(t, "migrate", "--data", data, "--nats", url, "--nats-name", "restored")
	require.Zero(t, status, stderr)

	for _, args := range [][]string{{"--nats", url, "--nats-name", "restored"}, {"--data", data}} {
		restored := rig.Serve(t, nil, args...)
		ada.Connect(t, restored.URL)
		bo.Connect(t, restored.URL)
		assert.Equal(t, "Ada", ada.Me().Name)
		_, copied := rig.Get(t, restored.URL+record)
		assert.Equal(t, recorded, copied)
		ada.Must(t, rig.InRoom("watch", running))
		bo.Must(t, rig.InRoom("watch", running))
		bo.Must(t, rig.Picking(running, "lizard", 1))
		require.NoError(t, ada.Await(func() bool { return rig.ViewOf[rig.Standing](ada, running).Winner != "" }))
		assert.Equal(t, "a", rig.ViewOf[rig.Standing](ada, running).Winner, "the rock was picked before the backup")
		bo.Must(t, rig.InRoom("enter", tournament))
		assert.Equal(t, 2, rig.ViewOf[wire.Tournament](bo, tournament).Players)
	}
}

func TestMigratingAgainUndoesNoPlay(t *testing.T) {
	t.Parallel()
	data, ada := storeOfAda(t)
	url := loneNATS(t, "").URL()
	assert.Regexp(t, `Items copied: [1-9]`, migrate(t, data, url))
	ada.Connect(t, rig.Serve(t, nil, "--nats", url).URL)
	ada.Must(t, rig.Renaming("Countess"))

	assert.Contains(t, migrate(t, data, url), "Items copied: 0.")
	ada.Connect(t, rig.Serve(t, nil, "--nats", url).URL)
	assert.Equal(t, "Countess", ada.Me().Name)
}

func TestMigrateRefusesAClusterWithAnotherCookieKey(t *testing.T) {
	t.Parallel()
	data, _ := storeOfAda(t)
	url := loneNATS(t, "").URL()
	bo := rig.NewTab(t, rig.Serve(t, nil, "--nats", url).URL)
	bo.Must(t, rig.Renaming("Bo"))

	assertNotMigrated(t, data, url, "cookie key")
	bo.Connect(t, rig.Serve(t, nil, "--nats", url).URL)
	assert.Equal(t, "Bo", bo.Me().Name)
}

func TestMigrateRefusesAStoreThatIsInUseOrMissing(t *testing.T) {
	t.Parallel()
	data, url := t.TempDir(), loneNATS(t, "").URL()
	source := rig.Serve(t, nil, "--data", data)
	assertNotMigrated(t, data, url, "in use")
	rig.NewTab(t, source.URL).Must(t, rig.Renaming("Ada"))

	empty := t.TempDir()
	for _, folder := range []string{filepath.Join(empty, "missing"), empty} {
		assertNotMigrated(t, folder, url, filepath.Join(folder, rig.StoreFile))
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
