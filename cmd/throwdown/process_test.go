package main

import (
	"bufio"
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
)

// binary is the real command, built once for all tests.
var binary string

func TestMain(m *testing.M) { os.Exit(buildAndRun(m)) }

func buildAndRun(m *testing.M) int {
	dir, err := os.MkdirTemp("", "throwdown")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	binary = filepath.Join(dir, "throwdown.exe") // the suffix matters only on Windows
	if output, err := exec.Command("go", "build", "-o", binary, ".").CombinedOutput(); err != nil {
		fmt.Printf("%v\n%s", err, output)
		return 1
	}
	return m.Run()
}

// run runs the command to its end, in an empty folder.
func run(t *testing.T, args ...string) (stdout, stderr string, status int) {
	t.Helper()
	var out, errOut bytes.Buffer
	cmd := exec.CommandContext(t.Context(), binary, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = t.TempDir(), &out, &errOut
	require.NoError(t, cmd.Start())
	_ = cmd.Wait()
	return out.String(), errOut.String(), cmd.ProcessState.ExitCode()
}

// server is a running `throwdown serve`.
type server struct {
	*exec.Cmd
	url    string
	banner string
	log    lockedBuffer
}

// serve starts a server in an empty folder, on a free port unless args name one, and kills it when the test ends.
func serve(t *testing.T, env []string, args ...string) *server {
	t.Helper()
	s := &server{Cmd: exec.CommandContext(t.Context(), binary, append([]string{"serve"}, args...)...)}
	s.Dir, s.Stderr = t.TempDir(), &s.log
	s.Env = append(append(os.Environ(), "THROWDOWN_ADDR=127.0.0.1:0"), env...)
	stdout, err := s.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, s.Start())
	t.Cleanup(func() { _ = s.Wait() })
	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		if s.banner += lines.Text() + "\n"; bytes.HasPrefix(lines.Bytes(), []byte("Games are saved")) {
			break
		}
	}
	s.url = regexp.MustCompile(`http://\S+`).FindString(s.banner)
	require.NotEmpty(t, s.url, "the server did not start: %s", &s.log)
	return s
}

type lockedBuffer struct {
	mu     sync.Mutex
	buffer bytes.Buffer
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.Write(p)
}

func (b *lockedBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.String()
}
