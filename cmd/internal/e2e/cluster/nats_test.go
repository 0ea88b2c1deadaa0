package cluster_test

import (
	"net"
	"net/http"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/cmd/internal/e2e/rig"
	"github.com/throwdown-games/throwdown/cmd/internal/localnats"
)

func TestMain(m *testing.M) { rig.Main(m) }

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
func waitingNode(t *testing.T, natsURL string) *rig.Server {
	t.Helper()
	addr := rig.FreeAddr(t)
	s := &rig.Server{Cmd: rig.Command(t, "serve", "--addr", addr, "--nats", natsURL), URL: "http://" + addr}
	s.Dir, s.Stdout, s.Stderr = t.TempDir(), &s.Log, &s.Log
	require.NoError(t, s.Start())
	t.Cleanup(func() { _ = s.Wait() })
	require.Eventually(t, func() bool {
		conn, err := net.Dial("tcp", addr)
		return err == nil && conn.Close() == nil
	}, rig.Patience, 10*time.Millisecond)
	return s
}

func TestNodesOfOneNameShareTheirPlayersAndMakeNoDataFolder(t *testing.T) {
	t.Parallel()
	url := loneNATS(t, "").URL()
	byFlag := rig.Serve(t, nil, "--nats", " "+absentNATS(t, "").URL()+" , "+strings.ToUpper(url)+"/, ", "--data", "unused")
	byEnv := rig.Serve(t, []string{"THROWDOWN_NATS=" + strings.TrimPrefix(url, "nats://") + "\r"})
	other := rig.Serve(t, []string{"THROWDOWN_NATS_NAME=other", "THROWDOWN_NATS_REPLICAS=1"}, "--nats", url)
	assert.Contains(t, byEnv.Banner, `Games are saved in the cluster "throwdown" at `+url+"\n")

	ada := rig.NewTab(t, byFlag.URL)
	ada.Must(t, rig.Renaming("Ada"))
	ada.Connect(t, byEnv.URL)
	assert.Equal(t, "Ada", ada.Me().Name)
	ada.Connect(t, other.URL)
	assert.NotEqual(t, "Ada", ada.Me().Name)
	for _, node := range []*rig.Server{byFlag, byEnv} {
		made, err := os.ReadDir(node.Dir)
		require.NoError(t, err)
		assert.Empty(t, made)
	}
}

func TestANodeStartedBeforeNATSSaysSoAndStartsByItself(t *testing.T) {
	t.Parallel()
	nats := absentNATS(t, "authorization { token: "+natsSecret+" }")
	node := waitingNode(t, withLogin(nats.URL(), natsSecret))
	node.AwaitLogged(t, "waiting for NATS")
	assert.Equal(t, http.StatusOK, rig.StatusOf(t, node.URL+"/healthz"))
	for _, path := range []string{"/readyz", "/", "/ws"} {
		status, body := rig.Get(t, node.URL+path)
		assert.Equal(t, http.StatusServiceUnavailable, status, path)
		assert.Contains(t, body, "NATS is unreachable", path)
	}

	require.NoError(t, nats.Restart(t.Context(), 0))
	node.AwaitLogged(t, "Games are saved")
	assert.Equal(t, http.StatusOK, rig.StatusOf(t, node.URL+"/readyz"))
	rig.NewTab(t, node.URL).Must(t, rig.Renaming("Ada"))
	assert.Equal(t, 1, strings.Count(node.Log.String(), "waiting for NATS"))
	assert.NotContains(t, node.Log.String(), natsSecret)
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
		require.Equal(t, http.StatusOK, rig.StatusOf(t, node.URL+"/healthz"), name)
		require.NoError(t, node.Process.Signal(syscall.SIGTERM))
		require.NoError(t, node.Wait(), "%s: %s", name, &node.Log)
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
			stdout, stderr, status := rig.Run(t, append(command, c.args...)...)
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
		list.Dir = rig.Root
		output, err := list.Output()
		require.NoError(t, err)
		return string(output)
	}
	command := links("./cmd/throwdown")
	assert.Contains(t, command, "github.com/nats-io/nats.go")
	assert.NotContains(t, command, "github.com/nats-io/nats-server")
	assert.NotContains(t, links("./hub", "./client", "./engine"), "github.com/nats-io/")
}
