package socket

import (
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
	mu          sync.Mutex
	timer       *time.Timer // nil once stopped
	lastReads   uint32
	silentBeats int
}

func (c *Conn) startHeartbeat() {
	h := &c.heartbeat
	h.mu.Lock()
	defer h.mu.Unlock()
	h.timer = time.AfterFunc(beatEvery-rand.N(beatEvery), c.beat) //nolint:gosec // so that those who came together are not pinged together
}

func (c *Conn) beat() {
	silentBeats, running := c.heartbeat.count(&c.reader)
	switch sent := c.sent.Swap(false); {
	case !running:
	case silentBeats >= maxSilentBeats:
		c.Close(websocket.StatusTryAgainLater, "No answer to pings.")
	case silentBeats > 0 || !sent:
		c.countSent(receiptEvery) // asks for a receipt now, which counts like any other bytes read
		c.link.flush()
	}
}

func (h *heartbeat) count(r *reader) (silentBeats int, running bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.timer == nil {
		return 0, false
	}
	h.timer.Reset(beatEvery)
	if r.silentSince(h.lastReads) {
		h.silentBeats++
	} else {
		h.lastReads, h.silentBeats = r.reads.Load(), 0
	}
	return h.silentBeats, true
}

func (h *heartbeat) stop() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.timer.Stop()
	h.timer = nil
}
