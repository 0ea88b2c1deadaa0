// Package topic carries views to connections: a state first, then patches,
// and a fresh state for a reader that fell behind.
package topic

import (
	"encoding/json"
	"strconv"
	"sync"

	"github.com/gobwas/ws"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/hub/internal/metrics"
	"github.com/throwdown-games/throwdown/hub/internal/socket"
)

// Outbox is everything on its way to one connection. No method waits, and any goroutine may call them.
type Outbox struct {
	conn    *socket.Conn
	metrics *metrics.Set
	compact bool

	mu       sync.Mutex
	channels channels
	held     []held // in order, while the connection lags or is congested
}

// held is an answer, or the place where a subscription's newest view will go.
type held struct {
	frame []byte
	sub   *Sub
}

var frames = sync.Pool{New: func() any { return new([]byte) }}

// NewOutbox takes over all sending on conn.
func NewOutbox(conn *socket.Conn, m *metrics.Set) *Outbox {
	o := &Outbox{conn: conn, metrics: m, compact: conn.Compact()}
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
	if !o.behind() {
		o.write(frame)
		return
	}
	o.held = append(o.held, held{frame: frame})
	o.writeHeld() // a client that only lags is still read, so its answers would pile up without bound
}

func (o *Outbox) behind() bool { return len(o.held) > 0 || o.conn.Congested() || o.conn.Lagging() }

func (o *Outbox) write(frame []byte) {
	o.metrics.Sent.Inc()
	o.conn.Send(frame)
}

// writeView wraps a message, which is encoded once for everybody, in this connection's envelope.
func (o *Outbox) writeView(sub *Sub, m *message) {
	sub.seq++
	if m.kind == wire.TypeState {
		sub.restartChannel()
	}
	buffer := frames.Get().(*[]byte)
	kind := ws.OpText
	if sub.takesCompact(m) {
		kind, *buffer = ws.OpBinary, sub.appendCompact((*buffer)[:0], m)
	} else {
		*buffer = sub.appendText((*buffer)[:0], m)
	}
	o.metrics.Sent.Inc()
	o.conn.SendWithin(m.within, kind, *buffer)
	frames.Put(buffer)
}

func (s *Sub) appendText(frame []byte, m *message) []byte {
	frame = append(append(frame, `{"type":"`...), m.kind...)
	frame = append(append(frame, `","topic":"`...), s.topic...)
	frame = strconv.AppendInt(append(frame, `","seq":`...), s.seq, 10)
	if m.kind == wire.TypeState && s.channel != 0 {
		frame = strconv.AppendInt(append(frame, `,"channel":`...), int64(s.channel), 10)
	}
	if m.re != 0 {
		frame = strconv.AppendInt(append(frame, `,"re":`...), m.re, 10)
	}
	if len(m.events) > 0 {
		frame = append(frame, `,"events":[`...)
		for _, event := range m.events {
			frame = append(append(frame, event...), ',')
		}
		frame[len(frame)-1] = ']'
	}
	return append(append(append(frame, `,"data":`...), m.data...), '}')
}

func (o *Outbox) release() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.writeHeld()
}

func (o *Outbox) writeHeld() {
	if o.conn.Congested() {
		return
	}
	for _, h := range o.held {
		if h.sub == nil {
			o.write(h.frame)
			continue
		}
		o.writeView(h.sub, &message{kind: wire.TypeState, data: h.sub.newest})
		h.sub.newest = nil
	}
	o.held = nil
}
