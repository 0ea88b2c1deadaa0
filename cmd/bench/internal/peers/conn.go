package peers

import (
	"bytes"
	"context"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"

	"github.com/throwdown-games/throwdown/cmd/bench/internal/drive"
)

// httpClient reuses its connections, so that a crowd's joins do not use up the local ports,
// and drops them before Node.js would, so that no request meets a closing one.
var httpClient = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 256, IdleConnTimeout: 2 * time.Second}}

// conn is the part of a connection that is the same for every peer.
type conn struct {
	ws     *websocket.Conn
	kind   websocket.MessageType
	on     drive.Events
	plays  bool
	closed atomic.Bool

	// Only the reader uses these.
	frame bytes.Buffer
	ready bool // the server has let it in, and sent the state if there is one
	move  int  // the newest move shown
}

func dial(ctx context.Context, url string, kind websocket.MessageType, on drive.Events) (*conn, error) {
	ws, _, err := websocket.Dial(ctx, url, &websocket.DialOptions{HTTPClient: httpClient}) //nolint:bodyclose // the socket owns the body
	if err != nil {
		return nil, err
	}
	return &conn{ws: ws, kind: kind, on: on}, nil
}

// start hands frames to handle until it sets ready, and from then on in the background.
func (c *conn) start(ctx context.Context, handle func(frame []byte) error) error {
	for !c.ready {
		if err := c.read(ctx, handle); err != nil {
			_ = c.Close()
			return err
		}
	}
	ctx = context.WithoutCancel(ctx) // the connection outlives the call
	go func() {
		var err error
		for err == nil {
			err = c.read(ctx, handle)
		}
		if !c.closed.Load() {
			_ = c.Close()
			c.on.Failed(err)
		}
	}()
	return nil
}

func (c *conn) read(ctx context.Context, handle func(frame []byte) error) error {
	_, reader, err := c.ws.Reader(ctx)
	if err != nil {
		return err
	}
	c.frame.Reset()
	if _, err := c.frame.ReadFrom(reader); err != nil {
		return err
	}
	return handle(c.frame.Bytes())
}

// updated reports an update of the given size, after which the state shows the given move.
func (c *conn) updated(size, move int) {
	c.on.Update(size, move)
	if c.plays && move > c.move {
		c.on.Answered(move)
	}
	c.move = move
}

func (c *conn) send(frame []byte) error { return c.ws.Write(context.Background(), c.kind, frame) }

func (c *conn) Close() error {
	c.closed.Store(true)
	return c.ws.CloseNow()
}
