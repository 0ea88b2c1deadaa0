package cluster

import (
	"archive/zip"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io/fs"
	"slices"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestABackupRestoresIntoAnotherNATS(t *testing.T) {
	t.Parallel()
	from := connect(t, Config{URL: startNATS(t, 1)[0]}).store
	values := make([][]byte, 20) // more than NATS sends before it waits for an answer
	for i := range values {
		values[i] = make([]byte, 512<<10)
		_, _ = rand.Read(values[i])
		_, err := from.Put(t.Context(), fmt.Sprint("item.", i), values[i], 0)
		require.NoError(t, err)
	}
	backup, err := from.Backup(t.Context())
	require.NoError(t, err)
	defer backup.Discard()
	about, err := backup.Stat()
	require.NoError(t, err)
	archive, err := zip.NewReader(backup, about.Size())
	require.NoError(t, err)

	url := startNATS(t, 1)[0]
	restore(t, url, archive)
	to := connect(t, Config{URL: url}).store
	for i, want := range values {
		got, _, err := to.Get(t.Context(), fmt.Sprint("item.", i))
		require.NoError(t, err)
		assert.True(t, slices.Equal(want, got), i)
	}
}

// restore does what the nats command does with a backup's folder.
func restore(t *testing.T, url string, folder fs.FS) {
	conn, err := nats.Connect(url)
	require.NoError(t, err)
	defer conn.Close()
	ask := func(subject string, data []byte) []byte {
		answer, err := conn.Request(subject, data, time.Minute)
		require.NoError(t, err)
		require.NotContains(t, string(answer.Data), `"error"`)
		return answer.Data
	}
	description, err := fs.ReadFile(folder, "backup.json")
	require.NoError(t, err)
	snapshot, err := fs.ReadFile(folder, "stream.tar.s2")
	require.NoError(t, err)
	var accepted struct {
		Subject string `json:"deliver_subject"`
	}
	require.NoError(t, json.Unmarshal(ask("$JS.API.STREAM.RESTORE.KV_throwdown_store", description), &accepted))
	for chunk := range slices.Chunk(snapshot, 128<<10) {
		ask(accepted.Subject, chunk)
	}
	ask(accepted.Subject, nil)
}
