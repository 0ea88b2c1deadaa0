package kv

import (
	"context"
	"errors"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/throwdown-games/throwdown/hub/internal/store"
)

// replayAhead is how many messages may be on their way, in front of the answers that keep the node's lease.
const replayAhead = 200

// replay visits messages in the order of writing, until the last of each key makes the bucket as it was at one moment.
//
// NATS's own snapshot does not: a bucket keeps one message for each key, so a key that is written again before the snapshot
// reaches it is left out. Such a key shows here as a gap in the revisions. What replaced it was written before the gap was seen,
// so the copy is whole once it has come, with no further gap, to a revision that was the newest since then.
func (b *Bucket) replay(ctx context.Context, visit func(jetstream.Msg) error) error {
	consumer, err := b.js.OrderedConsumer(ctx, b.stream, jetstream.OrderedConsumerConfig{InactiveThreshold: time.Minute, MaxResetAttempts: 5})
	if err != nil {
		return err
	}
	messages, err := consumer.Messages(jetstream.PullMaxMessages(replayAhead), jetstream.PullExpiry(2*heartbeat), jetstream.PullHeartbeat(heartbeat))
	if err != nil {
		return err
	}
	defer messages.Stop()
	r := &replayer{messages: messages, visit: visit}
	for whole := false; !whole; {
		newest, err := b.last(ctx, ">")
		if errors.Is(err, store.ErrNotFound) {
			return nil
		} else if err != nil {
			return err
		}
		whole, err = r.readTo(ctx, max(newest.Sequence, r.replicaHad))
		if err != nil {
			return err
		}
	}
	return nil
}

type replayer struct {
	messages jetstream.MessagesContext
	visit    func(jetstream.Msg) error
	at       uint64
	// replicaHad is how far the replica that sends the messages had come at the last gap. It can be ahead of what the leader has applied.
	replicaHad uint64
}

// readTo reports whether it came to a revision with no gap.
func (r *replayer) readTo(ctx context.Context, rev uint64) (whole bool, _ error) {
	whole = true
	for r.at < rev {
		m, err := r.messages.Next(jetstream.NextMaxWait(answerTime))
		if errors.Is(err, nats.ErrTimeout) { // that revision may have been purged
			r.replicaHad = 0
			return false, nil
		} else if err != nil {
			return false, err
		}
		about, err := m.Metadata()
		if err != nil {
			return false, err
		}
		if about.Sequence.Stream != r.at+1 {
			whole, r.replicaHad = false, about.Sequence.Stream+about.NumPending
		}
		r.at = about.Sequence.Stream
		if err := errors.Join(r.visit(m), ctx.Err()); err != nil {
			return false, err
		}
	}
	return whole, nil
}
