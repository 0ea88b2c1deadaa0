package https_test

import (
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/cmd/internal/e2e/rig"
)

const issued = "the certificate is ready"

// stranger returns the address of a web server that is not ours, for a port that leads astray.
func stranger(t *testing.T) string {
	server := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(server.Close)
	return server.Listener.Addr().String()
}

func TestACertificateIsIssuedOnTheTLSPortAndOutlastsAKill(t *testing.T) {
	t.Parallel()
	secure := rig.FreeAddr(t)
	authority := startPebble(t, secure, stranger(t), 90*24*time.Hour)
	args := []string{"--addr", secure, "--redirect-addr", "none", "--data", t.TempDir(), "--tls-email", "ada@example.com"}
	s, client := authority.serve(t, args...), browser(authority.trust())
	require.Equal(t, "https://"+siteName+":"+portOf(secure), s.URL)
	s.AwaitLogged(t, issued) // before any visit
	first := visit(t, client, s.URL)
	assert.Equal(t, http.StatusOK, first.status)
	assert.Equal(t, "HTTP/2.0", first.proto)
	startMatch(t, client, s.URL)()
	_, err := client.Get("https://other.example.com:" + portOf(secure)) //nolint:bodyclose // there is none
	require.ErrorContains(t, err, "tls: internal error", "no other name is ordered")

	require.NoError(t, s.Process.Kill())
	_ = s.Wait()
	authority.Kill()
	s = authority.serve(t, args...)
	s.AwaitLogged(t, issued)
	assert.Equal(t, first.leaf.Raw, visit(t, client, s.URL).leaf.Raw)
	assert.NotContains(t, s.Log.String(), "authority")
}

func TestACertificateIsIssuedOnThePlainPortAndRenewedDuringAMatch(t *testing.T) {
	t.Parallel()
	plain := rig.FreeAddr(t)
	authority := startPebble(t, stranger(t), plain, 12*time.Second)
	s, client := authority.serve(t, "--redirect-addr", plain), browser(authority.trust())
	s.AwaitLogged(t, issued)
	first := visit(t, client, s.URL).leaf
	finish := startMatch(t, client, s.URL)
	assert.Equal(t, s.URL+"/watch?a=b", visit(t, client, "http://"+plain+"/watch?a=b").location)

	require.Eventually(t, func() bool { return visit(t, client, s.URL).leaf.NotAfter.After(first.NotAfter) }, rig.Patience, 200*time.Millisecond)
	assert.Contains(t, s.Log.String(), "saved a new certificate")
	finish()
}

func TestTheAuthoritysReasonForARefusalIsLogged(t *testing.T) {
	t.Parallel()
	s := startPebble(t, stranger(t), stranger(t), time.Hour).serve(t, "--redirect-addr", "127.0.0.1:0")
	s.AwaitLogged(t, "cannot get a certificate for --tls-domain")
	assert.Regexp(t, `reports a problem.*acme-challenge.* 404`, s.Log.String())
}
