// Package broker is [backend.Broker] on core NATS.
package broker

import (
	"context"
	"encoding/json"
	"strings"
	"sync"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/throwdown-games/throwdown/hub/internal/loop"
)

const (
	backlog = 1 << 14
	askTime = time.Second
)

// Broker is safe for concurrent use. All subscriptions share one channel, so that none needs a goroutine.
type Broker struct {
	conn      *nats.Conn
	prefix    string
	incoming  chan *nats.Msg
	receivers sync.Map // a subject to its func([]byte)
}

// New returns a broker that delivers nothing until Run.
func New(conn *nats.Conn, subjects string) *Broker {
	return &Broker{conn: conn, prefix: subjects + ".", incoming: make(chan *nats.Msg, backlog)}
}

// Publish implements [backend.Broker]. Whatever may lose the message also tells the other nodes that some are lost.
func (b *Broker) Publish(subject string, message any) {
	data, _ := json.Marshal(message) // plain data
	_ = b.conn.Publish(b.prefix+subject, data)
}

// Subscribe implements [backend.Broker].
func (b *Broker) Subscribe(subject string, receive func(message []byte)) (cancel func()) {
	b.receivers.Store(subject, receive)
	sub, _ := b.conn.ChanSubscribe(b.prefix+subject, b.incoming) // which fails only once the node has ended
	return func() {
		b.receivers.Delete(subject)
		_ = sub.Unsubscribe()
	}
}

// Subscribed implements [backend.Broker].
func (b *Broker) Subscribed(ctx context.Context, subject string) bool {
	ctx, cancel := context.WithTimeout(ctx, askTime)
	defer cancel()
	_, err := b.conn.RequestWithContext(ctx, b.prefix+subject, nil)
	return err == nil
}

// Run delivers what other nodes send, until ctx ends. A receiver that waits holds up no answer to Subscribed.
func (b *Broker) Run(ctx context.Context) {
	delivered := make(chan struct{})
	messages := loop.NewInbox(nil, b.deliver, func() { close(delivered) })
	for {
		select {
		case m := <-b.incoming:
			if m.Reply != "" {
				_ = m.Respond(nil)
			} else {
				messages.Post(m)
			}
		case <-ctx.Done():
			messages.Close()
			<-delivered
			return
		}
	}
}

func (b *Broker) deliver(messages []*nats.Msg) {
	for _, m := range messages {
		if receive, subscribed := b.receivers.Load(strings.TrimPrefix(m.Subject, b.prefix)); subscribed {
			receive.(func([]byte))(m.Data)
		}
	}
}
