package client_test

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/client"
	"github.com/throwdown-games/throwdown/client/wire"
)

// front stands before a server, and answers a handshake itself if its function gives a status.
type front struct {
	answer func(*http.Request) (status int, location string)
	server http.RoundTripper
}

func (f front) RoundTrip(r *http.Request) (*http.Response, error) {
	status, location := f.answer(r)
	if status == 0 {
		return f.server.RoundTrip(r)
	}
	w := httptest.NewRecorder()
	w.Header().Set("Location", location)
	w.WriteHeader(status)
	return w.Result(), nil
}

func TestAPlayerFollowsTheirServerToAnotherDomain(t *testing.T) {
	s := serve(t)
	var moved atomic.Bool
	opts := &client.Options{IdentityFile: filepath.Join(t.TempDir(), "identity.json"), HTTPClient: &http.Client{Transport: front{
		answer: func(r *http.Request) (int, string) {
			if moved.Load() && r.URL.Host == "old.test" {
				return http.StatusMovedPermanently, "ws://new.test/games/ws"
			}
			return 0, ""
		},
		server: &http.Transport{DialContext: func(ctx context.Context, network, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, network, s.web.Listener.Addr().String())
		}},
	}}}
	player := dial(t, "old.test/games", opts).ID()
	saved := must(os.ReadFile(opts.IdentityFile))

	moved.Store(true)
	require.Equal(t, player, dial(t, "old.test/games", opts).ID())
	require.Equal(t, saved, must(os.ReadFile(opts.IdentityFile)))

	opts.HTTPClient.CheckRedirect = func(*http.Request, []*http.Request) error { return errors.ErrUnsupported }
	_, err := client.Dial(t.Context(), "old.test/games", opts)
	require.ErrorIs(t, err, errors.ErrUnsupported, "the caller's own rule")
}

func TestARedirectThatLeadsAstrayIsAnError(t *testing.T) {
	for location, want := range map[string]struct {
		message  string
		requests int
	}{
		"/ws":                           {"more than 10 times, last to https://mock.test/ws", 11},
		"http://mock.test/ws":           {"http://mock.test/ws, which is not encrypted", 1},
		"https://login.test/in?token=1": {"https://login.test/in, which is not a game socket", 1},
	} {
		requests := 0
		_, err := client.Dial(t.Context(), "https://mock.test", &client.Options{HTTPClient: &http.Client{Transport: front{
			answer: func(*http.Request) (int, string) {
				requests++
				return http.StatusFound, location
			},
		}}})
		require.ErrorContains(t, err, want.message)
		require.Equal(t, want.requests, requests, location)
	}
}

func TestAClientOutlastsABadGatewayButNotALoginThatHasExpired(t *testing.T) {
	for _, denial := range []int64{http.StatusUnauthorized, http.StatusForbidden} {
		synctest.Test(t, func(t *testing.T) {
			var status atomic.Int64
			opts := &client.Options{HTTPClient: &http.Client{Transport: front{
				answer: func(*http.Request) (int, string) { return int(status.Load()), "" },
				server: mock(func(_ wire.Request, conn *websocket.Conn) { _ = conn.Close(websocket.StatusServiceRestart, "") }),
			}}}
			c := dial(t, "mock.test", opts)
			status.Store(http.StatusBadGateway)
			require.ErrorIs(t, c.Ping(t.Context()), client.ErrOffline)
			time.Sleep(time.Minute)
			require.ErrorIs(t, c.Ping(t.Context()), client.ErrOffline)

			status.Store(denial)
			time.Sleep(5 * time.Second)
			require.ErrorIs(t, c.Ping(t.Context()), client.ErrDenied)
			require.ErrorIs(t, c.Me().Err(), client.ErrClosed)
			require.ErrorContains(t, c.Me().Err(), http.StatusText(int(denial)))
			_, err := client.Dial(t.Context(), "mock.test", opts)
			require.ErrorIs(t, err, client.ErrDenied)
		})
	}
}

func TestCompactPatchesAreOfferedFirstUnlessPlainJSONIsAskedFor(t *testing.T) {
	for plain, wanted := range map[bool]string{false: "throwdown.v1.cbor,throwdown.v1", true: "throwdown.v1"} {
		var offered string
		note := func(r *http.Request) (int, string) {
			offered = r.Header.Get("Sec-WebSocket-Protocol")
			return 0, ""
		}
		c := dial(t, serve(t).web.URL+"/games", &client.Options{PlainJSON: plain, HTTPClient: &http.Client{Transport: front{note, http.DefaultTransport}}})
		require.Equal(t, wanted, offered)
		require.NoError(t, c.SetName(t.Context(), "Ada"))
		require.Equal(t, "Ada", c.Me().View().Name)
	}
}
