package kv

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/throwdown-games/throwdown/hub/internal/store"
)

// A watch lives on any one NATS server. It is given up after two heartbeats of silence, where the client's own waits for 10 s or more.
const heartbeat = 1500 * time.Millisecond

// Entry is a key as it has been written. A deleted key has no value.
type Entry struct {
	Key   string
	Value []byte
	Rev   store.Rev
}

// Watch calls visit with each key, then with nil, and then with every change. It returns when ctx ends or the watch fails.
func (b *Bucket) Watch(ctx context.Context, visit func(*Entry)) error {
	// The changes are pushed: a request to pull them is lost if it comes before its server has heard of the watch.
	changes, err := b.conn.SubscribeSync(b.conn.NewInbox())
	if err != nil {
		return err
	}
	defer func() { _ = changes.Unsubscribe() }()
	setUp, cancel := context.WithTimeout(ctx, 2*heartbeat)
	defer cancel()
	consumer, err := b.js.CreatePushConsumer(setUp, b.stream, jetstream.ConsumerConfig{
		FilterSubject: b.subjects + ">", DeliverPolicy: jetstream.DeliverLastPerSubjectPolicy, AckPolicy: jetstream.AckNonePolicy,
		DeliverSubject: changes.Subject, IdleHeartbeat: heartbeat, FlowControl: true, Replicas: 1, MemoryStorage: true,
	})
	if err != nil {
		return err
	}
	initial := consumer.CachedInfo().NumPending + consumer.CachedInfo().Delivered.Consumer
	if initial == 0 {
		visit(nil)
	}
	for count := uint64(1); ; count++ {
		m, err := nextChange(ctx, changes)
		if err != nil {
			return err
		}
		about, err := m.Metadata()
		if err != nil {
			return err
		} else if about.Sequence.Consumer != count {
			return errGap
		}
		visit(&Entry{strings.TrimPrefix(m.Subject, b.subjects), m.Data, store.Rev(about.Sequence.Stream)})
		if count <= initial && (count == initial || about.NumPending == 0) {
			initial = 0
			visit(nil)
		}
	}
}

// nextChange passes over heartbeats, and answers flow control.
func nextChange(ctx context.Context, changes *nats.Subscription) (*nats.Msg, error) {
	for {
		silence, cancel := context.WithTimeout(ctx, 2*heartbeat)
		m, err := changes.NextMsgWithContext(silence)
		cancel()
		switch {
		case err != nil:
			return nil, fmt.Errorf("waiting for a heartbeat: %w", err)
		case m.Header.Get("Status") == "":
			return m, nil
		case m.Reply != "":
			_ = m.Respond(nil) // it fails only with the connection, which ends the watch too
		}
	}
}
