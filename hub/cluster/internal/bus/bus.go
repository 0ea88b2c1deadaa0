// Package bus carries messages from one node to another, in order. Core NATS
// may lose some, so they are numbered, and the receiver is told of each gap.
package bus

import (
	"context"
	"encoding/json"
	"sync"

	"github.com/nats-io/nats.go"
)

// backlog is how many messages may wait for the socket. Those past it are lost like any other.
const backlog = 1 << 15

// envelope with no body is a beat, which shows a loss that no other message follows.
type envelope[T any] struct {
	to      string
	reached chan struct{} // set in a mark that Flush waits for, which is not sent
	From    string        `json:"from"`
	Seq     uint64        `json:"seq"`
	Body    *T            `json:"body,omitempty"`
}

// Bus is one node's end. It is safe for concurrent use, and only Run and Flush wait.
type Bus[T any] struct {
	conn           *nats.Conn
	subjects, self string
	outgoing       chan *envelope[T]

	mu   sync.Mutex
	sent map[string]uint64
}

// New returns a bus that sends nothing until Run.
func New[T any](conn *nats.Conn, subjects, self string) *Bus[T] {
	return &Bus[T]{conn: conn, subjects: subjects + ".node.", self: self, outgoing: make(chan *envelope[T], backlog), sent: map[string]uint64{}}
}

// Listen calls receive with each message, and gap before the first that follows a loss, one call at a time.
func (b *Bus[T]) Listen(receive func(from string, message *T), gap func(from string)) error {
	heard := map[string]uint64{}
	_, err := b.conn.Subscribe(b.subjects+b.self, func(m *nats.Msg) {
		var e envelope[T]
		err := json.Unmarshal(m.Data, &e)
		if err != nil || e.Seq <= heard[e.From] { // one that was overtaken has been counted as lost
			return
		}
		if e.Seq > heard[e.From]+1 {
			gap(e.From)
		}
		heard[e.From] = e.Seq
		if e.Body != nil {
			receive(e.From, e.Body)
		}
	})
	return err
}

// Send queues a message, which must not change afterwards. A nil one is a beat.
func (b *Bus[T]) Send(to string, message *T) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.sent[to]++
	select {
	case b.outgoing <- &envelope[T]{to: to, From: b.self, Seq: b.sent[to], Body: message}:
	default:
	}
}

// Skip makes every other node see a gap, for when something else that this one published may have been lost.
func (b *Bus[T]) Skip() {
	b.mu.Lock()
	defer b.mu.Unlock()
	for to := range b.sent {
		b.sent[to]++
	}
}

// Flush returns once all that was queued has been handed to the connection, or ctx has ended.
func (b *Bus[T]) Flush(ctx context.Context) {
	mark := &envelope[T]{reached: make(chan struct{})}
	for outgoing := b.outgoing; ; outgoing = nil {
		select {
		case outgoing <- mark:
		case <-mark.reached:
			return
		case <-ctx.Done():
			return
		}
	}
}

// Run sends what is queued, until ctx ends.
func (b *Bus[T]) Run(ctx context.Context) {
	for {
		select {
		case e := <-b.outgoing:
			if e.reached != nil {
				close(e.reached)
			} else if data, err := json.Marshal(e); err == nil {
				_ = b.conn.Publish(b.subjects+e.to, data) // a loss shows as a gap
			}
		case <-ctx.Done():
			return
		}
	}
}
