package serve_test

import (
	"bytes"
	"net/http"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/cmd/internal/e2e/rig"
)

func TestABackupCannotBeResumed(t *testing.T) {
	t.Parallel()
	_, admin := rig.ServeWithAdmin(t)
	for part, want := range map[string]int{"bytes=4096-": http.StatusConflict, "bytes=0-99": http.StatusConflict, "bytes=0-": http.StatusPartialContent} {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, admin+"/backup", nil)
		require.NoError(t, err)
		request.Header.Set("Range", part)
		response, err := http.DefaultClient.Do(request)
		require.NoError(t, err)
		assert.Equal(t, want, response.StatusCode, part)
		require.NoError(t, response.Body.Close())
	}
}

func TestAnOperatorChecksAndCompactsAStore(t *testing.T) {
	t.Parallel()
	data := t.TempDir()
	s, admin := rig.ServeWithAdmin(t, "--data", data)
	ada, bo := rig.NewTab(t, s.URL), rig.NewTab(t, s.URL)
	ada.Must(t, rig.Renaming("Adalind"))
	match, _ := rig.StartMatch(t, ada, bo)
	rig.WinMatch(t, ada, bo, match)
	backup := backUp(t, admin)
	says := func(wantStatus int, text string, args ...string) {
		t.Helper()
		stdout, stderr, status := rig.Run(t, args...)
		assert.Equal(t, wantStatus, status, args)
		assert.Contains(t, stdout+stderr, text)
	}
	says(1, "check a backup", "check", data)
	says(1, "stop it first", "compact", "--data", data)
	says(0, "is whole", "check", filepath.Join(folderWith(t, backup), rig.StoreFile))
	says(1, "cut short", "check", folderWith(t, backup[:len(backup)-1]))
	says(1, "no store", "compact", "--data", t.TempDir())

	require.NoError(t, s.Process.Kill())
	_ = s.Wait()
	says(1, "player."+ada.Me().ID+": damaged", "check", folderWith(t, bytes.ReplaceAll(rig.StoreIn(t, data), []byte("Adalind"), []byte("Odalind"))))
	says(0, "went from", "compact", "--data", data)
	says(0, "is whole", "check", "--data", data)
	assertPrivate(t, data)
	ada.Connect(t, rig.Serve(t, nil, "--data", data).URL)
	assert.Equal(t, "Adalind", ada.Me().Name)
}
