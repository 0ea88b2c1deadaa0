package https_test

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/cmd/internal/child"
	"github.com/throwdown-games/throwdown/cmd/internal/e2e/rig"
)

// pebble is a real ACME authority on loopback. To it, every name leads to 127.0.0.1.
type pebble struct {
	*child.Process
	directory, directoryCA string
	roots                  *x509.CertPool // of what it issues
}

// startPebble starts one that looks for the server at these two addresses, in place of ports 443 and 80.
func startPebble(t *testing.T, secure, plain string, lifetime time.Duration) *pebble {
	dir, own := t.TempDir(), rig.Certify(t, "127.0.0.1")
	certFile, keyFile := own.Write(t, dir)
	dns, api, management := rig.FreeAddr(t), rig.FreeAddr(t), rig.FreeAddr(t)
	startTool(t, dns, "pebble-challtestsrv", "-dnsserver", dns, "-management", rig.FreeAddr(t),
		"-defaultIPv6=", "-http01=", "-https01=", "-tlsalpn01=", "-doh=")

	config := filepath.Join(dir, "pebble.json")
	require.NoError(t, os.WriteFile(config, fmt.Appendf(nil, `{"pebble": {
		"listenAddress": %q, "managementListenAddress": %q, "certificate": %q, "privateKey": %q, "keyAlgorithm": "ecdsa",
		"tlsPort": %s, "httpPort": %s, "retryAfter": {"authz": 1, "order": 1}, "profiles": {"default": {"validityPeriod": %.0f}}
	}}`, api, management, certFile, keyFile, portOf(secure), portOf(plain), lifetime.Seconds()), 0o600))
	p := &pebble{directory: "https://" + api + "/dir", directoryCA: certFile, roots: x509.NewCertPool()}
	p.Process = startTool(t, api, "pebble", "-config", config, "-dnsserver", dns)

	require.NoError(t, p.AwaitListening(t.Context(), management))
	response, err := browser(&tls.Config{RootCAs: own.Roots}).Get("https://" + management + "/roots/0")
	require.NoError(t, err)
	defer response.Body.Close()
	root, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	require.True(t, p.roots.AppendCertsFromPEM(root))
	return p
}

// startTool runs a program of the .tools module, which Go builds on first use, and waits until it listens at addr.
func startTool(t *testing.T, addr, tool string, args ...string) *child.Process {
	build := exec.Command("go", "-C", filepath.Join(rig.Root, ".tools"), "tool", "-n", tool)
	build.Stderr = t.Output()
	path, err := build.Output()
	require.NoError(t, err)
	cmd := exec.Command(strings.TrimSpace(string(path)), args...)
	cmd.Env = []string{"PEBBLE_VA_NOSLEEP=1", "PEBBLE_WFE_NONCEREJECT=0", "PEBBLE_AUTHZREUSE=0"}
	process, err := child.Start(cmd, filepath.Join(t.TempDir(), "log"))
	require.NoError(t, err)
	t.Cleanup(process.Kill)
	require.NoError(t, process.AwaitListening(t.Context(), addr))
	return process
}

// serve starts a server whose only authority is this one.
func (p *pebble) serve(t *testing.T, args ...string) *rig.Server {
	return rig.Serve(t, nil, append(args, "--tls-domain", siteName, "--tls-directory", p.directory, "--tls-directory-ca", p.directoryCA)...)
}

// trust checks a certificate as of when it was issued, since one that lasts seconds can expire on a busy machine.
func (p *pebble) trust() *tls.Config {
	return &tls.Config{InsecureSkipVerify: true, VerifyConnection: func(state tls.ConnectionState) error { //nolint:gosec // it verifies here
		leaf, chain := state.PeerCertificates[0], x509.NewCertPool()
		for _, certificate := range state.PeerCertificates[1:] {
			chain.AddCert(certificate)
		}
		_, err := leaf.Verify(x509.VerifyOptions{DNSName: state.ServerName, Roots: p.roots, Intermediates: chain, CurrentTime: leaf.NotBefore})
		return err
	}}
}
