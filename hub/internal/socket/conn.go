// Package socket is the server's end of a WebSocket: sending never waits, dead peers are noticed,
// closing takes a bounded time, and on Linux a plain TCP connection needs no goroutine.
package socket

import (
	"sync/atomic"
	"time"

	"github.com/coder/websocket"
	"github.com/gobwas/ws"
)

// Receiver is whoever serves a connection. It gets one call at a time.
type Receiver interface {
	// Receive takes a message, which is valid during that call only. It must not wait, since other connections are read on the
	// same goroutine. It returns any work that has to, and nothing more is read from this one until that is done.
	Receive(message []byte, text bool) (wait func())
	// Closed comes last, and may wait.
	Closed()
}

// Conn is one WebSocket. Its methods may be called from any goroutine.
type Conn struct {
	link      link
	reader    reader
	heartbeat heartbeat
	probe     probe
	receipts  receipts
	sent      atomic.Bool // since the last heartbeat
	compact   bool
}

// Compact reports whether the client speaks the compact subprotocol.
func (c *Conn) Compact() bool { return c.compact }

// Serve begins to read, and returns at once. It or Refuse must be called exactly once.
func (c *Conn) Serve(receiver Receiver) {
	c.reader.receiver = receiver
	c.startHeartbeat()
	c.reader.reads.Add(1)
	c.link.transport.serve(c)
}

// ended follows the last read.
func (c *Conn) ended() {
	c.heartbeat.stop()
	c.probe.stop()
	c.link.close()
	c.reader.receiver.Closed()
}

// Send queues a text frame. Callers check [Conn.Congested] first, or are otherwise bounded.
func (c *Conn) Send(frame []byte) { c.SendWithin(0, ws.OpText, frame) }

// SendWithin is Send for any kind of frame, which may wait so long to share a packet with later ones.
func (c *Conn) SendWithin(wait time.Duration, kind ws.OpCode, frame []byte) {
	c.sent.Store(true)
	c.link.queue(kind, frame)
	c.countSent(len(frame))
	c.link.flushWithin(wait)
}

// Congested reports whether the client is so far behind that frames pile up in this process.
func (c *Conn) Congested() bool { return c.link.congested.Load() }

// OnDrained sets what to call when a congested or lagging client has caught up. It must be called before the first Send.
func (c *Conn) OnDrained(drained func()) { c.link.onDrained = drained }

// Close starts the closing handshake and returns at once. The reason holds at most 123 bytes.
func (c *Conn) Close(code websocket.StatusCode, reason string) {
	c.link.sendClose(ws.NewCloseFrameBody(ws.StatusCode(code), reason)) //nolint:gosec // a close code has 16 bits
}

// Refuse closes a connection that is not let in, and waits for that. Browsers cannot
// see why a handshake failed, but they can see a close reason.
func (c *Conn) Refuse(code websocket.StatusCode, reason string) {
	c.Close(code, reason)
	closed := make(refusal)
	c.Serve(closed)
	<-closed
}

type refusal chan struct{}

func (refusal) Receive([]byte, bool) func() { return nil }

func (r refusal) Closed() { close(r) }
