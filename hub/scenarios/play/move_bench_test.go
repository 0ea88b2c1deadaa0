package play_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/engine/tetris"
	"github.com/throwdown-games/throwdown/hub"
	"github.com/throwdown-games/throwdown/hub/internal/hubtest"
)

// BenchmarkMove is a Tetris move and its patch over loopback, the client's work included.
func BenchmarkMove(b *testing.B) {
	h, err := hub.New(hub.Config{Games: []engine.Game{tetris.New(time.Hour)}, DataDir: b.TempDir(), Logger: slog.New(slog.DiscardHandler)})
	require.NoError(b, err)
	server := httptest.NewServer(h)
	defer server.Close()
	defer func() { require.NoError(b, h.Shutdown(context.Background())) }()

	const burst = 200 // all that one connection may send at once
	var conn *websocket.Conn
	var moves [2][]byte
	answer, ctx := make([]byte, 1024), context.Background()
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		if i%burst == 0 {
			b.StopTimer()
			conn, moves = startTetris(b, server.URL)
			b.StartTimer()
		}
		require.NoError(b, conn.Write(ctx, websocket.MessageText, moves[i%2]))
		_, reader, err := conn.Reader(ctx)
		require.NoError(b, err)
		if n, _ := io.ReadFull(reader, answer); !bytes.HasPrefix(answer[:n], []byte(`{"type":"patch"`)) {
			b.Fatalf("no patch: %s", answer[:n])
		}
	}
}

func startTetris(b *testing.B, url string) (conn *websocket.Conn, moves [2][]byte) {
	conn, _, err := websocket.Dial(b.Context(), url+"/ws", nil) //nolint:bodyclose // the library closes it
	require.NoError(b, err)
	b.Cleanup(func() { _ = conn.CloseNow() })
	ask := func(request string) (topic string) {
		require.NoError(b, conn.Write(b.Context(), websocket.MessageText, []byte(request)))
		for {
			var message hubtest.Message
			_, frame, err := conn.Read(b.Context())
			require.NoError(b, err)
			if require.NoError(b, json.Unmarshal(frame, &message)); message.Re != 0 {
				return message.Topic
			}
		}
	}
	room := ask(`{"id":1,"op":"open","game":"tetris"}`)
	ask(fmt.Sprintf(`{"id":2,"op":"start","topic":%q}`, room))
	for i, move := range []string{"right", "left"} {
		moves[i] = fmt.Appendf(nil, `{"id":3,"op":"act","topic":%q,"move":%q,"args":{"n":1}}`, room, move)
	}
	return conn, moves
}
