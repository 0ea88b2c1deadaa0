// Package kv is a NATS key-value bucket as a [store.Store].
package kv

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/throwdown-games/throwdown/hub/internal/loop"
	"github.com/throwdown-games/throwdown/hub/internal/store"
)

const (
	// answerTime is how long one request may take. One that a dying leader took is never answered.
	answerTime = 4 * time.Second
	// retryTime rides out a reconnect or a planned change of leader. Past it, players are better off being told.
	retryTime  = 2 * time.Second
	retryEvery = 50 * time.Millisecond
	// busyEvery is about how long a write takes to be committed.
	busyEvery = 2 * time.Millisecond
)

// MarkerLife is how long a deleted key leaves a trace, for the watchers that are behind.
const MarkerLife = time.Minute

// Bucket is safe for concurrent use.
type Bucket struct {
	// Timed, if it is set before any use, is told how long each write took.
	Timed func(time.Duration)
	// Reads and Writes count requests.
	Reads, Writes atomic.Int64

	downSince        atomic.Pointer[time.Time] // while requests reach no leader
	appended         sync.Map                  // each key to its head, from an Append until another kind of write
	full             atomic.Bool
	format           int
	conn             *nats.Conn
	js               jetstream.JetStream
	kv               jetstream.KeyValue
	leader           nats.JetStreamContext
	stream, subjects string
}

// try sends a request again for as long as it is sure to have had no effect.
func (b *Bucket) try(ctx context.Context, request func(context.Context) error) error {
	for began := time.Now(); ; {
		err := nats.ErrConnectionReconnecting
		if !b.conn.IsReconnecting() {
			attempt, cancel := context.WithTimeout(ctx, answerTime)
			err = request(attempt)
			cancel()
		}
		switch outage := b.noteOutage(undelivered(err)); {
		case conflict(err):
			return store.ErrConflict
		case busy(err):
			if time.Since(began) > retryTime || !loop.Pause(ctx, busyEvery) {
				return fmt.Errorf("%w: %w", ErrUnreachable, err)
			}
		case full(err):
			return fmt.Errorf("%w: %w", ErrFull, err)
		case !Unanswered(err):
			return err
		case !undelivered(err) || outage > retryTime || !loop.Pause(ctx, retryEvery):
			return fmt.Errorf("%w: %w", ErrUnreachable, err)
		}
	}
}

// noteOutage returns for how long requests have reached no leader.
func (b *Bucket) noteOutage(down bool) time.Duration {
	if !down {
		b.downSince.Store(nil)
		return 0
	}
	if since := b.downSince.Load(); since != nil {
		return time.Since(*since)
	}
	b.downSince.Store(new(time.Now()))
	return 0
}

func (b *Bucket) write(ctx context.Context, request func(context.Context) (uint64, error)) (store.Rev, error) {
	var rev uint64
	began := time.Now()
	b.Writes.Add(1)
	err := b.try(ctx, func(ctx context.Context) (err error) {
		rev, err = request(ctx)
		return err
	})
	if err == nil || errors.Is(err, ErrFull) {
		b.full.Store(err != nil)
	}
	if b.Timed != nil {
		b.Timed(time.Since(began))
	}
	return store.Rev(rev), err
}

// Full reports whether a write has been refused for want of space, and none has succeeded since.
func (b *Bucket) Full() bool { return b.full.Load() }

// Written returns a key's revision, and when it was written by NATS's own clock.
func (b *Bucket) Written(ctx context.Context, key string) (store.Rev, time.Time, error) {
	last, err := b.last(ctx, key)
	if err != nil {
		return 0, time.Time{}, err
	}
	return store.Rev(last.Sequence), last.Time, nil
}

func (b *Bucket) last(ctx context.Context, key string) (last *nats.RawStreamMsg, err error) {
	b.Reads.Add(1)
	err = b.try(ctx, func(ctx context.Context) (err error) {
		last, err = b.leader.GetLastMsg(b.stream, b.subjects+key, nats.Context(ctx))
		return err
	})
	if errors.Is(err, nats.ErrMsgNotFound) {
		err = store.ErrNotFound
	}
	return last, err
}

// Deletes reports whether a message with this header marks its key as deleted.
func Deletes(header nats.Header) bool {
	return header.Get("KV-Operation") != "" || header.Get(jetstream.MarkerReasonHeader) != ""
}

// Put implements [store.Store].
func (b *Bucket) Put(ctx context.Context, key string, value []byte, rev store.Rev) (store.Rev, error) {
	b.appended.Delete(key)
	next, err := b.write(ctx, func(ctx context.Context) (uint64, error) { return b.kv.Update(ctx, key, value, uint64(rev)) })
	if rev != 0 || !errors.Is(err, store.ErrConflict) {
		return next, err
	}
	// To NATS, a deleted key still has a revision.
	switch last, lastErr := b.last(ctx, key); {
	case errors.Is(lastErr, store.ErrNotFound): // the marker that was in the way has expired
		return b.Put(ctx, key, value, 0)
	case lastErr != nil:
		return 0, lastErr
	case Deletes(last.Header):
		return b.Put(ctx, key, value, store.Rev(last.Sequence))
	}
	return 0, err
}

// Set is Put whatever the revision, for a key that has one writer.
func (b *Bucket) Set(ctx context.Context, key string, value []byte) error {
	_, err := b.write(ctx, func(ctx context.Context) (uint64, error) { return b.kv.Put(ctx, key, value) })
	return err
}

// Close implements [store.Store]. The connection is its owner's to close.
func (*Bucket) Close() error { return nil }
