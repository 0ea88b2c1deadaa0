// Package socket is the server's end of a WebSocket: sending never waits,
// dead peers are noticed, and closing takes a bounded time.
package socket

import (
	"context"
	"errors"
	"io"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/coder/websocket"
)

// maxMessage is the most that a client may send in one message.
const maxMessage = 4 << 10

// Conn is one WebSocket. Its methods may be called from any goroutine.
type Conn struct {
	ws      *websocket.Conn
	link    link
	sent    atomic.Bool // since the last heartbeat
	closing atomic.Bool
	closer  sync.WaitGroup
}

// Serve calls receive with each message, which is valid during that call only,
// and returns once the connection is closed. It must be called exactly once.
func (c *Conn) Serve(receive func(message []byte, text bool)) {
	heart := startHeartbeat(c)
	var message []byte
	for {
		kind, reader, err := c.ws.Reader(context.Background())
		if err == nil {
			message, err = readLimited(reader, message[:0])
		}
		if errors.Is(err, errTooLarge) {
			c.Close(websocket.StatusMessageTooBig, "A message can have at most 4 KiB.")
		}
		if err != nil || c.closing.Load() {
			break
		}
		receive(message, kind == websocket.MessageText)
		if cap(message) > bufferSize {
			message = nil
		}
	}
	heart.stop()
	c.closeWith(func() { _ = c.ws.CloseNow() })
	c.closer.Wait()
}

var errTooLarge = errors.New("message too large")

func readLimited(reader io.Reader, message []byte) ([]byte, error) {
	for len(message) <= maxMessage {
		message = slices.Grow(message, 64)
		n, err := reader.Read(message[len(message):cap(message)])
		message = message[:len(message)+n]
		if err == io.EOF && len(message) <= maxMessage { // a wrapped EOF is a cut connection
			return message, nil
		}
		if err != nil && len(message) <= maxMessage {
			return nil, err
		}
	}
	return nil, errTooLarge
}

// Send queues a text frame. Callers check [Conn.Congested] first, or are otherwise bounded.
func (c *Conn) Send(frame []byte) {
	c.sent.Store(true)
	c.link.cork()
	defer c.link.uncork()
	_ = c.ws.Write(context.Background(), websocket.MessageText, frame) // a failure ends Serve
}

// Congested reports whether the client has fallen behind in reading.
func (c *Conn) Congested() bool { return c.link.congested.Load() }

// OnDrained sets what to call when a congested client has caught up. It must be called before the first Send.
func (c *Conn) OnDrained(drained func()) { c.link.onDrained = drained }

// Close starts the closing handshake and returns at once. The reason holds at most 123 bytes.
func (c *Conn) Close(code websocket.StatusCode, reason string) {
	c.closeWith(func() { _ = c.ws.Close(code, reason) })
}

// closeWith runs the first way of closing that it is given.
func (c *Conn) closeWith(closeSocket func()) {
	c.link.beginClosing(func() {
		c.closing.Store(true)
		c.closer.Go(closeSocket)
	})
}

// Refuse is Close and Serve for a connection that is not let in. Browsers cannot
// see why a handshake failed, but they can see a close reason.
func (c *Conn) Refuse(code websocket.StatusCode, reason string) {
	c.Close(code, reason)
	c.closer.Wait()
}
