package rig

import (
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// PartyServer builds a server that hosts Battle and the fast drop-in game "arena", since the binary has no such game.
// What it returns is [Serve] for that server, which takes --data, --nats and --tick.
func PartyServer(t *testing.T) func(args ...string) *Server {
	t.Helper()
	require.NoError(t, listSources())
	program := filepath.Join(t.TempDir(), "serve.exe")
	output, err := exec.CommandContext(t.Context(), "go", "build", "-o", program, Root+"/hub/internal/rig/party/serve").CombinedOutput() //nolint:gosec // into a folder of its own
	require.NoError(t, err, "%s", output)
	return func(args ...string) *Server {
		return start(t, exec.CommandContext(t.Context(), program, args...), nil) //nolint:gosec // the test's own arguments
	}
}

func verifyOnPartyServer(t *testing.T, url, record string) error {
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, url+"/verify", strings.NewReader(record))
	require.NoError(t, err)
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer func() { _ = response.Body.Close() }()
	if complaint, _ := io.ReadAll(response.Body); response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s: %s", response.Status, complaint)
	}
	return nil
}
