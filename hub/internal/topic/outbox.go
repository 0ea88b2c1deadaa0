// Package topic carries views to connections: a state first, then patches,
// and a fresh state for a reader that fell behind.
package topic

import (
	"encoding/json"
	"strconv"
	"sync"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/hub/internal/metrics"
	"github.com/throwdown-games/throwdown/hub/internal/socket"
)

// Outbox is everything on its way to one connection. No method waits, and any goroutine may call them.
type Outbox struct {
	conn    *socket.Conn
	metrics *metrics.Set

	mu   sync.Mutex
	held []held // in order, while the connection is congested
}

// held is an answer, or the place where a subscription's newest view will go.
type held struct {
	frame []byte
	sub   *Sub
}

var frames = sync.Pool{New: func() any { return new([]byte) }}

// NewOutbox takes over all sending on conn.
func NewOutbox(conn *socket.Conn, m *metrics.Set) *Outbox {
	o := &Outbox{conn: conn, metrics: m}
	conn.OnDrained(o.release)
	return o
}

// Send delivers an answer, after every view that was handed over before it. Answers are never dropped.
func (o *Outbox) Send(message wire.Message) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.send(message)
}

func (o *Outbox) send(message wire.Message) {
	frame, _ := json.Marshal(message) // without Data, nothing in it can fail
	if o.behind() {
		o.held = append(o.held, held{frame: frame})
		return
	}
	o.write(frame)
}

func (o *Outbox) behind() bool { return len(o.held) > 0 || o.conn.Congested() }

func (o *Outbox) write(frame []byte) {
	o.metrics.Sent.Inc()
	o.conn.Send(frame)
}

// writeView wraps data, which is encoded once for everybody, in this connection's envelope.
func (o *Outbox) writeView(kind string, sub *Sub, re int64, data []byte) {
	sub.seq++
	buffer := frames.Get().(*[]byte)
	frame := append(append((*buffer)[:0], `{"type":"`...), kind...)
	frame = append(append(frame, `","topic":"`...), sub.topic...)
	frame = strconv.AppendInt(append(frame, `","seq":`...), sub.seq, 10)
	if re != 0 {
		frame = strconv.AppendInt(append(frame, `,"re":`...), re, 10)
	}
	*buffer = append(append(append(frame, `,"data":`...), data...), '}')
	o.write(*buffer)
	frames.Put(buffer)
}

func (o *Outbox) release() {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, h := range o.held {
		if h.sub == nil {
			o.write(h.frame)
			continue
		}
		o.writeView(wire.TypeState, h.sub, 0, h.sub.newest)
		h.sub.newest = nil
	}
	o.held = nil
}
