//go:build unix

package serve_test

import (
	"io"
	"net"
	"net/http"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/cmd/internal/e2e/rig"
)

func TestALowLimitOnOpenFilesCapsConnectionsAndLeavesTheServerAnswering(t *testing.T) {
	t.Parallel()
	s := rig.ServeAfter(t, "ulimit -n 128")
	require.Contains(t, s.Banner, "(ulimit -n) is 128, so the server takes 72 players' connections, not 50000")
	var player *rig.Tab
	for range 72 {
		player = rig.NewTab(t, s.URL)
	}

	const handshake = "GET /ws HTTP/1.1\r\nHost: x\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n" +
		"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
	for _, lastWords := range []string{"", "GET / HT", "GET /healthz HTTP/1.1\r\nHost: x\r\n\r\n", handshake} {
		for range 60 {
			conn, err := net.Dial("tcp", strings.TrimPrefix(s.URL, "http://"))
			require.NoError(t, err)
			t.Cleanup(func() { _ = conn.Close() })
			_, err = io.WriteString(conn, lastWords)
			require.NoError(t, err)
		}
	}
	response, err := (&http.Client{Timeout: rig.Patience}).Get(s.URL + "/healthz")
	require.NoError(t, err)
	assert.Equal(t, http.StatusOK, response.StatusCode)
	require.NoError(t, response.Body.Close())

	refusal := new(rig.Tab).Dial(t.Context(), s.URL)
	assert.Equal(t, websocket.StatusTryAgainLater, websocket.CloseStatus(refusal))
	require.ErrorContains(t, refusal, "The server is full")
	player.Must(t, rig.Renaming("Ada"))
	assert.NotContains(t, s.Log.String(), "too many open files")
}

func TestALimitOnOpenFilesThatIsHighEnoughGoesUnmentioned(t *testing.T) {
	t.Parallel()
	assert.NotContains(t, rig.ServeAfter(t, "ulimit -n 128", "--max-conns", "72").Banner, "ulimit")
}
