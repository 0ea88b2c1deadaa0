package rig

import (
	"bufio"
	"bytes"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/cmd/internal/child"
)

// Server is a running `throwdown serve`.
type Server struct {
	*exec.Cmd
	URL    string
	Banner string
	Log    lockedBuffer
	Output io.Closer // the reading end of its standard output
}

// Serve starts a server in an empty folder, on a free port unless args name one, and kills it when the test ends.
func Serve(t *testing.T, env []string, args ...string) *Server {
	t.Helper()
	return start(t, Command(t, append([]string{"serve"}, args...)...), env)
}

// ServeAfter is [Serve] from a shell that first runs a command, such as ulimit.
func ServeAfter(t *testing.T, shell string, args ...string) *Server {
	t.Helper()
	cmd := Command(t, append([]string{"serve"}, args...)...)
	cmd.Path, cmd.Args = "/bin/sh", append([]string{"sh", "-c", shell + ` && exec "$0" "$@"`}, cmd.Args...)
	return start(t, cmd, nil)
}

func start(t *testing.T, cmd *exec.Cmd, env []string) *Server {
	t.Helper()
	s := &Server{Cmd: cmd}
	s.Dir, s.Stderr = t.TempDir(), &s.Log
	s.Env = append(append(os.Environ(), "THROWDOWN_ADDR=127.0.0.1:0"), env...)
	stdout, err := s.StdoutPipe()
	require.NoError(t, err)
	s.Output = stdout
	require.NoError(t, s.Start())
	t.Cleanup(func() { _ = s.Wait() })
	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		s.Banner += lines.Text() + "\n"
		if bytes.HasPrefix(lines.Bytes(), []byte("Games are saved")) {
			break
		}
	}
	s.URL = regexp.MustCompile(`https?://\S+`).FindString(s.Banner)
	require.NotEmpty(t, s.URL, "the server did not start: %s", &s.Log)
	return s
}

// FreeAddr returns an address for a server that must be found there again after a restart.
func FreeAddr(t *testing.T) string {
	addr, err := child.FreeAddr()
	require.NoError(t, err)
	return addr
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

// ServeWithAdmin is [Serve] with an admin listener, whose URL it returns.
func ServeWithAdmin(t *testing.T, args ...string) (s *Server, admin string) {
	t.Helper()
	s = Serve(t, nil, append(args, "--admin-addr", "127.0.0.1:0")...)
	line := regexp.MustCompile(`(?m)^Admin .*(http://\S+)`).FindStringSubmatch(s.Banner)
	require.NotNil(t, line, s.Banner)
	return s, line[1]
}

// AwaitLogged waits until the log holds text.
func (s *Server) AwaitLogged(t *testing.T, text string) {
	t.Helper()
	require.EventuallyWithT(t, func(t *assert.CollectT) { assert.Contains(t, s.Log.String(), text) }, Patience, 10*time.Millisecond)
}

// StoreFile is the store's name in a data folder.
const StoreFile = "throwdown.db"

// StoreIn returns the content of a data folder's store.
func StoreIn(t *testing.T, data string) []byte {
	content, err := os.ReadFile(filepath.Join(data, StoreFile)) //nolint:gosec // the test's own folder
	require.NoError(t, err)
	return content
}
