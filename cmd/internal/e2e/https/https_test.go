package https_test

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"net"
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/cmd/internal/e2e/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

// siteName is never looked up: clients dial loopback, and so does Pebble, which has a name server of its own.
const siteName = "games.example.com"

// browser speaks HTTP/2 where it can, and follows no redirect.
func browser(config *tls.Config) *http.Client {
	return &http.Client{
		Timeout:       rig.Patience,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: &http.Transport{
			TLSClientConfig: config, ForceAttemptHTTP2: true, DisableKeepAlives: true,
			DialContext: func(ctx context.Context, network, addr string) (net.Conn, error) {
				return new(net.Dialer).DialContext(ctx, network, "127.0.0.1:"+portOf(addr))
			},
		},
	}
}

func portOf(addr string) string { return (&url.URL{Host: addr}).Port() }

// answer is what the tests need of a response.
type answer struct {
	status          int
	proto, location string
	leaf            *x509.Certificate
}

func visit(t *testing.T, client *http.Client, address string) answer {
	t.Helper()
	response, err := client.Get(address)
	require.NoError(t, err)
	defer response.Body.Close()
	a := answer{status: response.StatusCode, proto: response.Proto, location: response.Header.Get("Location")}
	if response.TLS != nil {
		a.leaf = response.TLS.PeerCertificates[0]
	}
	return a
}

// startMatch returns what finishes it, on the same sockets.
func startMatch(t *testing.T, client *http.Client, address string) (finish func()) {
	a, b := &rig.Tab{Client: client}, &rig.Tab{Client: client}
	for _, tab := range []*rig.Tab{a, b} {
		tab.Connect(t, address)
		t.Cleanup(func() { _ = tab.Conn.CloseNow() })
	}
	room, _ := rig.StartMatch(t, a, b)
	return func() { assert.NotEmpty(t, rig.WinMatch(t, a, b, room)) }
}
