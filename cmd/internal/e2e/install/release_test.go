//go:build packages

// Package install_test installs what "make dist" builds, outside the checkout, and plays on it.
package install_test

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/cmd/internal/child"
	"github.com/throwdown-games/throwdown/cmd/internal/e2e/rig"
)

var allPlatforms = flag.Bool("all-platforms", false, "build and check the files of all six platforms, not only this one's")

const version = "1.2.3-rc.1"

// clone is a git repository of the working tree as it stands, tagged with version, in which "make dist" has run.
var clone string

const makeRelease = `set -eo pipefail
git ls-files -z --cached --others --exclude-standard | tar --create --null --ignore-failed-read --files-from - | tar --extract -C "$1"
cd "$1"
unset $(git rev-parse --local-env-vars)
export GIT_CONFIG_GLOBAL=/dev/null
git init --quiet
git add --all
git -c user.name=test -c user.email=test@example.com commit --quiet --message release
git tag "v$2"
echo NATS_PASSWORD=secret >docs/deploy/.env
make dist ARGS="$3"`

func TestMain(m *testing.M) {
	flag.Parse()
	var err error
	clone, err = os.MkdirTemp("", "throwdown-clone")
	if err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(clone) }()
	args := "-platforms linux/" + runtime.GOARCH
	if *allPlatforms {
		args = ""
	}
	cmd := exec.Command("bash", "-c", makeRelease, "bash", clone, version, args)
	cmd.Dir = rig.Root
	if output, err := cmd.CombinedOutput(); err != nil {
		panic(fmt.Sprintf("%v\n%s", err, output))
	}
	m.Run()
}

func distFolder() string { return filepath.Join(clone, ".cache/dist") }

func releaseName(system, arch string) string {
	return "throwdown_" + version + "_" + system + "_" + arch
}

// released returns the path of one of this platform's files.
func released(suffix string) string {
	return filepath.Join(distFolder(), releaseName("linux", runtime.GOARCH)+suffix)
}

// command prepares a program to run in a folder, with further variables.
func command(t *testing.T, dir string, env []string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), args[0], args[1:]...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), env...)
	return cmd
}

// succeed returns what a command prints.
func succeed(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	var complaint strings.Builder
	cmd.Stderr = &complaint
	output, err := cmd.Output()
	require.NoError(t, err, "%s\n%s%s", cmd, output, &complaint)
	return string(output)
}

func run(t *testing.T, dir string, args ...string) string {
	t.Helper()
	return succeed(t, command(t, dir, nil, args...))
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	require.NoError(t, err)
	return string(content)
}

// launch runs a command until the test ends.
func launch(t *testing.T, cmd *exec.Cmd) *child.Process {
	t.Helper()
	process, err := child.Start(cmd, filepath.Join(t.TempDir(), "log"))
	require.NoError(t, err)
	t.Cleanup(process.Kill)
	return process
}

func awaitReady(t *testing.T, process *child.Process, url string) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 2*rig.Patience)
	defer cancel()
	require.NoError(t, process.Await(ctx, url+"/readyz"))
}

// play loads the page, and plays a match to its end.
func play(t *testing.T, url string) (winner *rig.Tab) {
	t.Helper()
	_, page := rig.Get(t, url+"/")
	assert.Contains(t, page, "Throwdown")
	_, module := rig.Get(t, url+"/static/throwdown.js")
	assert.Contains(t, module, "export")
	a, b := rig.NewTab(t, url), rig.NewTab(t, url)
	room, _ := rig.StartMatch(t, a, b)
	assert.NotEmpty(t, rig.WinMatch(t, a, b, room))
	return a
}

func checkVersion(t *testing.T, printed string) {
	t.Helper()
	assert.Equal(t, fmt.Sprintf("throwdown v%s, protocol throwdown.v1, %s linux/%s\n", version, runtime.Version(), runtime.GOARCH), printed)
}

// checkInstalled runs a binary from an empty folder.
func checkInstalled(t *testing.T, binary string) {
	t.Helper()
	dir, addr := t.TempDir(), rig.FreeAddr(t)
	checkVersion(t, run(t, dir, binary, "version"))
	awaitReady(t, launch(t, command(t, dir, nil, binary, "serve", "--addr", addr)), "http://"+addr)
	play(t, "http://"+addr)
}
