package serve_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/cmd/internal/e2e/rig"
)

func TestHealthFindsAServerWhateverItsPortPrefixCertificateAndToken(t *testing.T) {
	addr := rig.FreeAddr(t)
	cert, key := rig.Certify(t, "games.example.com").Write(t, t.TempDir())
	rig.Serve(t, []string{"THROWDOWN_ADDR=", "PORT=0", "THROWDOWN_HEALTH_ADDR=" + addr}, "--prefix=/games", "--tls-cert", cert, "--tls-key", key, "--admin-token=secret")

	for _, typed := range []string{addr, " " + addr + "\r", strings.TrimPrefix(addr, "127.0.0.1")} {
		stdout, stderr, status := rig.Run(t, "health", "--health-addr", typed)
		assert.Zero(t, status, stderr)
		assert.Equal(t, "ready\n", stdout)
	}
	assert.Equal(t, http.StatusOK, rig.StatusOf(t, "http://"+addr+"/healthz"))
	for _, route := range []string{"/", "/backup", "/metrics", "/api/health"} {
		assert.Equal(t, http.StatusNotFound, rig.StatusOf(t, "http://:secret@"+addr+route), route)
	}
}

func TestHealthSaysWhyItFails(t *testing.T) {
	waiting := rig.FreeAddr(t)
	node := rig.Command(t, "serve", "--addr=127.0.0.1:0", "--health-addr", waiting, "--nats", rig.FreeAddr(t))
	log, err := node.StderrPipe()
	require.NoError(t, err)
	require.NoError(t, node.Start())
	t.Cleanup(func() { _ = node.Wait() })
	_, err = log.Read(make([]byte, 1)) // it logs that it waits once it listens
	require.NoError(t, err)

	for addr, want := range map[string]string{waiting: "NATS is unreachable", rig.FreeAddr(t): "does not answer", "8079": "is not HOST:PORT", "http://localhost": "is not HOST:PORT"} {
		_, stderr, status := rig.Run(t, "health", "--health-addr", addr)
		assert.Equal(t, 1, status, addr)
		assert.Contains(t, stderr, want)
	}
}
