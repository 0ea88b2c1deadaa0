package socket

import (
	"context"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/coder/websocket"
)

// A quiet connection is pinged at least every 20 s, which keeps proxies from
// cutting it, and a dead one is closed 30 to 40 s after its last byte.
const (
	beatEvery      = 10 * time.Second
	maxSilentBeats = 3
)

type heartbeat struct {
	conn        *Conn
	lastReads   uint32
	silentBeats int

	mu    sync.Mutex
	timer *time.Timer // nil once stopped
}

func startHeartbeat(c *Conn) *heartbeat {
	h := &heartbeat{conn: c}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.timer = time.AfterFunc(beatEvery-rand.N(beatEvery), h.beat) //nolint:gosec // so that those who came together are not pinged together
	return h
}

func (h *heartbeat) beat() {
	silentBeats, running := h.count()
	switch sent := h.conn.sent.Swap(false); {
	case !running:
	case silentBeats >= maxSilentBeats:
		h.conn.Close(websocket.StatusTryAgainLater, "No answer to pings.")
	case silentBeats > 0 || !sent:
		ctx, cancel := context.WithTimeout(context.Background(), beatEvery)
		defer cancel()
		_ = h.conn.ws.Ping(ctx) // the pong counts like any other bytes read
	}
}

func (h *heartbeat) count() (silentBeats int, running bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.timer == nil {
		return 0, false
	}
	h.timer.Reset(beatEvery)
	if reads := h.conn.link.reads.Load(); reads == h.lastReads && reads%2 == 1 {
		h.silentBeats++
	} else {
		h.lastReads, h.silentBeats = reads, 0
	}
	return h.silentBeats, true
}

func (h *heartbeat) stop() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.timer.Stop()
	h.timer = nil
}
