package socket

import (
	"encoding/binary"
	"sync"

	"github.com/gobwas/ws"
)

const (
	// receiptEvery is how many bytes go between two pings. A client that reads so many in 30 s is never found silent.
	receiptEvery = 4 << 10
	// A client lags once it owes so many receipts.
	lagsAt = 4
	// The payload of a receipt's ping is a mark and the receipt's number.
	receiptMark, receiptSize = 'r', 5
)

// receipts follows how far a client has read, by pings among its frames. Writes cannot tell:
// the kernels and proxies on the way take megabytes, which on a poor link is many minutes of play.
type receipts struct {
	mu              sync.Mutex
	bytes           int // sent since the last ping
	asked, answered uint32
	lagging         bool
}

// Lagging reports whether the client has much still to read, wherever that is waiting.
func (c *Conn) Lagging() bool {
	c.receipts.mu.Lock()
	defer c.receipts.mu.Unlock()
	return c.receipts.lagging
}

// countSent queues a ping for a receipt after every so many bytes.
func (c *Conn) countSent(bytes int) {
	r := &c.receipts
	r.mu.Lock()
	defer r.mu.Unlock()
	r.bytes += bytes
	if r.bytes < receiptEvery {
		return
	}
	r.bytes = 0
	r.asked++
	r.lagging = r.lagging || r.asked-r.answered >= lagsAt
	c.link.queue(ws.OpPing, binary.BigEndian.AppendUint32(append(make([]byte, 0, receiptSize), receiptMark), r.asked))
}

// ponged takes a receipt for all that went before it, since a client may answer only the latest ping.
func (c *Conn) ponged(payload []byte) {
	c.probe.heard()
	if len(payload) != receiptSize || payload[0] != receiptMark {
		c.probe.question.end()
		return
	}
	r := &c.receipts
	r.mu.Lock()
	r.answered = min(r.asked, max(r.answered, binary.BigEndian.Uint32(payload[1:])))
	caughtUp := r.lagging && r.answered == r.asked
	r.lagging = r.lagging && !caughtUp
	r.mu.Unlock()
	if caughtUp {
		c.link.onDrained()
	}
}
