package main

import (
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/cmd/internal/child"
	"github.com/throwdown-games/throwdown/cmd/internal/localnats"
)

// natsSecret is every password and token in these tests, or a part of it.
const natsSecret = "s3cret"

// loneNATS starts one NATS server, whose config ends with extra.
func loneNATS(t *testing.T, extra string) *localnats.Cluster {
	t.Helper()
	nats, err := localnats.Start(t.Context(), t.TempDir(), 1, extra)
	require.NoError(t, err)
	t.Cleanup(nats.Stop)
	return nats
}

// absentNATS returns a NATS server that has an address, and has yet to be started.
func absentNATS(t *testing.T, extra string) *localnats.Cluster {
	t.Helper()
	nats, err := localnats.Prepare(t.TempDir(), 1, extra)
	require.NoError(t, err)
	t.Cleanup(nats.Stop)
	return nats
}

func withLogin(url, login string) string { return strings.Replace(url, "://", "://"+login+"@", 1) }

// waitingNode starts a node that cannot reach NATS, and returns once it listens.
func waitingNode(t *testing.T, natsURL string) *server {
	t.Helper()
	addr, err := child.FreeAddr()
	require.NoError(t, err)
	s := &server{Cmd: exec.CommandContext(t.Context(), binary, "serve", "--addr", addr, "--nats", natsURL), url: "http://" + addr}
	s.Dir, s.Stdout, s.Stderr = t.TempDir(), &s.log, &s.log
	require.NoError(t, s.Start())
	t.Cleanup(func() { _ = s.Wait() })
	require.Eventually(t, func() bool {
		conn, err := net.Dial("tcp", addr)
		return err == nil && conn.Close() == nil
	}, tabPatience, 10*time.Millisecond)
	return s
}

func (s *server) awaitLogged(t *testing.T, text string) {
	t.Helper()
	require.EventuallyWithT(t, func(t *assert.CollectT) { assert.Contains(t, s.log.String(), text) }, tabPatience, 10*time.Millisecond)
}

func TestNodesOfOneNameShareTheirPlayersAndMakeNoDataFolder(t *testing.T) {
	t.Parallel()
	url := loneNATS(t, "").URL()
	byFlag := serve(t, nil, "--nats", " "+absentNATS(t, "").URL()+" , "+strings.ToUpper(url)+"/, ", "--data", "unused")
	byEnv := serve(t, []string{"THROWDOWN_NATS=" + strings.TrimPrefix(url, "nats://") + "\r"})
	other := serve(t, []string{"THROWDOWN_NATS_NAME=other", "THROWDOWN_NATS_REPLICAS=1"}, "--nats", url)
	assert.Contains(t, byEnv.banner, `Games are saved in the cluster "throwdown" at `+url+"\n")

	ada := newTab(t, byFlag.url)
	ada.must(t, renaming("Ada"))
	ada.connect(t, byEnv.url)
	assert.Equal(t, "Ada", ada.me().Name)
	ada.connect(t, other.url)
	assert.NotEqual(t, "Ada", ada.me().Name)
	for _, node := range []*server{byFlag, byEnv} {
		made, err := os.ReadDir(node.Dir)
		require.NoError(t, err)
		assert.Empty(t, made)
	}
}

func TestANodeStartedBeforeNATSSaysSoAndStartsByItself(t *testing.T) {
	t.Parallel()
	nats := absentNATS(t, "authorization { token: "+natsSecret+" }")
	node := waitingNode(t, withLogin(nats.URL(), natsSecret))
	node.awaitLogged(t, "waiting for NATS")
	assert.Equal(t, http.StatusOK, statusOf(t, node.url+"/healthz"))
	for _, path := range []string{"/readyz", "/", "/ws"} {
		status, body := get(t, node.url+path)
		assert.Equal(t, http.StatusServiceUnavailable, status, path)
		assert.Contains(t, body, "NATS is unreachable", path)
	}

	require.NoError(t, nats.Restart(t.Context(), 0))
	node.awaitLogged(t, "Games are saved")
	assert.Equal(t, http.StatusOK, statusOf(t, node.url+"/readyz"))
	newTab(t, node.url).must(t, renaming("Ada"))
	assert.Equal(t, 1, strings.Count(node.log.String(), "waiting for NATS"))
	assert.NotContains(t, node.log.String(), natsSecret)
}

func TestAWaitingNodeEndsCleanlyOnSIGTERM(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows cannot send SIGTERM")
	}
	t.Parallel()
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer silent.Close()
	for name, url := range map[string]string{"refused": absentNATS(t, "").URL(), "in mid-handshake": silent.Addr().String()} {
		node := waitingNode(t, url)
		require.Equal(t, http.StatusOK, statusOf(t, node.url+"/healthz"), name)
		require.NoError(t, node.Process.Signal(syscall.SIGTERM))
		require.NoError(t, node.Wait(), "%s: %s", name, &node.log)
	}
}

func TestBadNATSFlagsAreNamedAndNoSecretIsQuoted(t *testing.T) {
	t.Parallel()
	url := absentNATS(t, "").URL()
	login := func(text string) []string { return []string{"--nats", withLogin(url, text)} }
	for _, c := range []struct {
		args []string
		want string
	}{
		{[]string{"--nats", ""}, "--nats must name a server"},
		{[]string{"--nats", " , "}, "--nats must name a server"},
		{[]string{"--nats-name", "blue"}, "--nats must name a server"},
		{[]string{"--nats", url + ",http://127.0.0.1:1"}, "URL 2 is not like nats://"},
		{[]string{"--nats", url + " " + withLogin(url, natsSecret)}, "put commas between"},
		{[]string{"--nats", url + "0000"}, "URL 1"},
		{[]string{"--nats", url + ",", withLogin(url, natsSecret)}, "unexpected argument"},
		{login("ada:" + natsSecret + "%"), "percent-encode"},
		{login("ada:12/" + natsSecret), "percent-encode"},
		{login(natsSecret + "#1"), "percent-encode"},
		{login(natsSecret + "?1"), "percent-encode"},
		{login(natsSecret + ",1"), "percent-encode"},
		{[]string{"--nats", url, "--nats-replicas", "6"}, "--nats-replicas must be from 1 to 5"},
		{[]string{"--nats", url, "--nats-name", "a.b"}, `"a.b"`},
		{[]string{"--nats", url, "--nats-cert", "cert.pem"}, "--nats-cert and --nats-key go together"},
		{[]string{"--nats", url, "--nats-creds", "missing.creds"}, "missing.creds"},
		{[]string{"--nats", url, "--nats-ca", "missing.pem"}, "missing.pem"},
	} {
		for _, command := range [][]string{{"serve", "--addr", "127.0.0.1:0"}, {"migrate"}} {
			stdout, stderr, status := run(t, append(command, c.args...)...)
			assert.NotZero(t, status, "%s %q", command, c.args)
			assert.Contains(t, stderr, c.want, "%s %q", command, c.args)
			assert.NotContains(t, stdout+stderr, natsSecret)
		}
	}
}

func TestANATSThatCannotHoldTheClusterEndsTheNode(t *testing.T) {
	t.Parallel()
	assertNATSRefuses(t, "JetStream", "--nats", loneNATS(t, "jetstream: false").URL())
	assertNATSRefuses(t, "replicas", "--nats", loneNATS(t, "").URL(), "--nats-replicas", "3")
}

func TestOnlyWhatNeedsNATSLinksIt(t *testing.T) {
	t.Parallel()
	links := func(packages ...string) string {
		list := exec.CommandContext(t.Context(), "go", append([]string{"list", "-deps"}, packages...)...)
		list.Dir = filepath.Join("..", "..")
		output, err := list.Output()
		require.NoError(t, err)
		return string(output)
	}
	command := links("./cmd/throwdown")
	assert.Contains(t, command, "github.com/nats-io/nats.go")
	assert.NotContains(t, command, "github.com/nats-io/nats-server")
	assert.NotContains(t, links("./hub", "./client", "./engine"), "github.com/nats-io/")
}
