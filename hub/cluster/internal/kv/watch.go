package kv

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

var errListed = errors.New("all keys have been listed")

// Watch calls visit with each key that has the prefix, which is empty or ends in a dot, then with
// nil, and then with every change. It returns when ctx ends, or visit or the watch fails.
func (b *Bucket) Watch(ctx context.Context, prefix string, visit func(jetstream.KeyValueEntry) error, options ...jetstream.WatchOpt) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	// The client takes one context for both setting up a watch and its whole life.
	impatient := time.AfterFunc(answerTime, func() { cancel(nats.ErrTimeout) })
	watcher, err := b.kv.Watch(ctx, prefix+">", options...)
	if impatient.Stop(); err != nil {
		return errors.Join(err, context.Cause(ctx))
	}
	for entry := range watcher.Updates() { // to the end, or the client's goroutine would be left waiting
		if ctx.Err() == nil {
			if err := visit(entry); err != nil {
				cancel(err)
			}
		}
	}
	cancel(fmt.Errorf("the watch ended: %w", nats.ErrDisconnected))
	return context.Cause(ctx)
}

// Keys implements [store.Store], for a prefix that is empty or ends in a dot.
func (b *Bucket) Keys(ctx context.Context, prefix string, visit func(key string) error) error {
	err := b.Watch(ctx, prefix, func(entry jetstream.KeyValueEntry) error {
		if entry == nil {
			return errListed
		}
		return visit(entry.Key())
	}, jetstream.IgnoreDeletes(), jetstream.MetaOnly())
	if errors.Is(err, errListed) {
		return nil
	}
	return err
}
