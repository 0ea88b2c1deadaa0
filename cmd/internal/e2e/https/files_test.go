package https_test

import (
	"crypto/tls"
	"net"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/cmd/internal/e2e/rig"
)

func TestAMatchGoesOnWhileTheCertificatesFilesAreRenewed(t *testing.T) {
	t.Parallel()
	dir, old, renewed, plain := t.TempDir(), rig.Certify(t, siteName), rig.Certify(t, siteName), rig.FreeAddr(t)
	certFile, keyFile := old.Write(t, dir)
	s := rig.Serve(t, nil, "--tls-cert", certFile, "--tls-key", keyFile, "--redirect-addr", plain, "--prefix", "/games")
	require.Regexp(t, `^https://games\.example\.com:\d+/games$`, s.URL)
	client := browser(&tls.Config{RootCAs: old.Roots})
	page := visit(t, client, s.URL+"/")
	assert.Equal(t, http.StatusOK, page.status)
	assert.Equal(t, "HTTP/2.0", page.proto)
	assert.Equal(t, s.URL+"/watch?a=b", visit(t, client, "http://"+siteName+":"+portOf(plain)+"/games/watch?a=b").location)
	finish := startMatch(t, client, s.URL)

	renewed.Write(t, dir)
	s.AwaitLogged(t, "loaded a new certificate")
	assert.Equal(t, renewed.Leaf.Raw, visit(t, browser(&tls.Config{RootCAs: renewed.Roots}), s.URL).leaf.Raw)
	finish()
}

func TestAWrongCertificateStopsTheStart(t *testing.T) {
	certFile, _ := rig.Certify(t, siteName).Write(t, t.TempDir())
	stdout, stderr, status := rig.Run(t, "serve", "--addr", "127.0.0.1:0", "--tls-cert", certFile, "--tls-key", "missing.pem")
	assert.Equal(t, 1, status)
	assert.Empty(t, stdout)
	assert.Contains(t, stderr, "--tls-key: open missing.pem")
}

func TestIdleConnectionsNeitherShutOutPlayersNorDropThemNorFillTheLog(t *testing.T) {
	t.Parallel()
	c, addr := rig.Certify(t, siteName), rig.FreeAddr(t)
	certFile, keyFile := c.Write(t, t.TempDir())
	s := rig.ServeAfter(t, "ulimit -n 128", "--addr", addr, "--tls-cert", certFile, "--tls-key", keyFile)
	client := browser(&tls.Config{RootCAs: c.Roots})
	finish := startMatch(t, client, s.URL)
	for range 130 {
		conn, err := net.Dial("tcp", addr)
		require.NoError(t, err)
		t.Cleanup(func() { _ = conn.Close() })
	}
	assert.Equal(t, http.StatusOK, visit(t, client, s.URL+"/healthz").status)
	finish()
	assert.Equal(t, 1, strings.Count(s.Log.String(), "TLS handshake error"), s.Log.String())
	assert.NotContains(t, s.Log.String(), "too many open files")
}
