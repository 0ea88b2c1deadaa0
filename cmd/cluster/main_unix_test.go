//go:build unix

package main

import (
	"bufio"
	"net"
	"net/http"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/client/wire"
)

// running is the real command, and what it has printed.
type running struct {
	*exec.Cmd
	lines *bufio.Scanner
	pids  map[string]int
	urls  map[string]string
}

func build(t *testing.T) string {
	binary := filepath.Join(t.TempDir(), "cluster")
	output, err := exec.Command("go", "build", "-o", binary, ".").CombinedOutput()
	require.NoError(t, err, "%s", output)
	return binary
}

func start(t *testing.T, binary, dir string) *running {
	r := &running{Cmd: exec.CommandContext(t.Context(), binary, "--dir", dir, "--port", "0"), pids: map[string]int{}, urls: map[string]string{}}
	r.Cancel = func() error { return r.Process.Signal(syscall.SIGTERM) }
	stdout, err := r.StdoutPipe()
	require.NoError(t, err)
	r.Stderr, r.lines = r.Stdout, bufio.NewScanner(stdout)
	require.NoError(t, r.Start())
	t.Cleanup(func() { _ = r.Wait() })
	for _, row := range regexp.MustCompile(`(\S+) +pid (\d+) +(\S+)`).FindAllStringSubmatch(r.readTo(t, "Ctrl-C"), -1) {
		r.pids[row[1]], _ = strconv.Atoi(row[2])
		r.urls[row[1]] = row[3]
	}
	require.Len(t, r.pids, 2*size)
	return r
}

func (r *running) readTo(t *testing.T, text string) (read string) {
	for !strings.Contains(read, text) {
		require.True(t, r.lines.Scan(), "it ended before %q:\n%s", text, read)
		read += r.lines.Text() + "\n"
	}
	return read
}

func (r *running) stop(t *testing.T, signal syscall.Signal) {
	require.NoError(t, r.Process.Signal(signal))
	require.NoError(t, r.Wait())
	for name, pid := range r.pids {
		assert.ErrorIs(t, syscall.Kill(pid, 0), syscall.ESRCH, "%s is left", name)
	}
}

// visit returns the player whom a node takes the cookie for, and the cookie to use next.
func visit(t *testing.T, url, cookie string) (player, next string) {
	conn, response, err := websocket.Dial(t.Context(), url+"/ws", &websocket.DialOptions{HTTPHeader: http.Header{"Cookie": {cookie}}}) //nolint:bodyclose // the socket owns it
	require.NoError(t, err)
	defer conn.CloseNow()
	var message struct {
		Topic string
		Data  struct{ ID string }
	}
	for message.Topic != wire.TopicMe {
		require.NoError(t, wsjson.Read(t.Context(), conn, &message))
	}
	for _, set := range response.Cookies() {
		cookie = set.Name + "=" + set.Value
	}
	require.NotEmpty(t, message.Data.ID)
	return message.Data.ID, cookie
}

func TestTheClusterOutlivesANodeKeepsItsDataAndLeavesNoProcess(t *testing.T) {
	binary, dir := build(t), t.TempDir()
	first := start(t, binary, dir)
	player, cookie := visit(t, first.urls["node-1"], "")

	output, err := exec.Command(binary, "--dir", dir, "--port", "0").CombinedOutput()
	require.Error(t, err)
	assert.Contains(t, string(output), "stop the cluster that is using it")

	require.NoError(t, syscall.Kill(first.pids["node-1"], syscall.SIGKILL))
	first.readTo(t, "node-1 has ended")
	elsewhere, _ := visit(t, first.urls["node-2"], cookie)
	assert.Equal(t, player, elsewhere)
	first.stop(t, syscall.SIGINT)

	second := start(t, binary, dir)
	later, _ := visit(t, second.urls["node-3"], cookie)
	assert.Equal(t, player, later)
	second.stop(t, syscall.SIGTERM)
}

func TestABusyPortIsNamed(t *testing.T) {
	busy, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer busy.Close()
	err = (&command{Dir: t.TempDir(), Port: busy.Addr().(*net.TCPAddr).AddrPort().Port()}).run(t.Context())
	require.ErrorContains(t, err, busy.Addr().String())
	assert.ErrorContains(t, err, "--port")
}
