// Package rig is what the tests of the real binary share: its processes, WebSocket clients,
// and players who play through a fault and then check that nothing they saw was lost.
package rig

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
)

// Root is the top of the repository, as seen from a package of tests.
const Root = "../../../.."

var binary = os.Getenv("THROWDOWN_TEST_BINARY")

// Main is each package's TestMain. It builds the binary, unless THROWDOWN_TEST_BINARY gives the absolute path of one.
func Main(m *testing.M) {
	if binary == "" {
		dir, err := os.MkdirTemp("", "throwdown")
		if err != nil {
			panic(err)
		}
		defer func() { _ = os.RemoveAll(dir) }()
		binary = filepath.Join(dir, "throwdown.exe")                              // the suffix matters only on Windows
		build := exec.Command("go", "build", "-o", binary, Root+"/cmd/throwdown") //nolint:gosec // into a folder of its own
		if output, err := build.CombinedOutput(); err != nil {
			panic(fmt.Sprintf("%v\n%s", err, output))
		}
	}
	m.Run()
}

// listSources tells go test what the binary is made of. The tests import little of it,
// so their cached results would otherwise outlive a change to the server.
var listSources = sync.OnceValue(func() error {
	for _, source := range []string{"go.mod", "cmd/throwdown", "hub", "engine", "client", "web/static"} {
		if err := filepath.WalkDir(filepath.Join(Root, source), func(_ string, _ fs.DirEntry, err error) error { return err }); err != nil {
			return err
		}
	}
	return nil
})

// Command prepares a run of the binary, which is killed when the test ends.
func Command(t *testing.T, args ...string) *exec.Cmd {
	t.Helper()
	require.NoError(t, listSources())
	return exec.CommandContext(t.Context(), binary, args...) //nolint:gosec // the test's own arguments
}

// Run runs the command to its end, in an empty folder.
func Run(t *testing.T, args ...string) (stdout, stderr string, status int) {
	t.Helper()
	var out, errOut bytes.Buffer
	cmd := Command(t, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = t.TempDir(), &out, &errOut
	require.NoError(t, cmd.Start())
	_ = cmd.Wait()
	return out.String(), errOut.String(), cmd.ProcessState.ExitCode()
}
