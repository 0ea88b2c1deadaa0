package kv

import (
	"context"
	"errors"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/throwdown-games/throwdown/hub/internal/store"
)

// Delete implements [store.Store]. It works when JetStream is full too, though watchers are then not told.
func (b *Bucket) Delete(ctx context.Context, key string, rev store.Rev) error {
	b.appended.Delete(key)
	err := b.markDeleted(ctx, key, rev)
	if errors.Is(err, ErrFull) {
		err = b.erase(ctx, key, rev)
	}
	if err != nil {
		return err
	}
	// A value that is put after this one has gone keeps its parts, since their revisions are higher.
	if _, err := b.last(ctx, partKey(key, 0)); errors.Is(err, store.ErrNotFound) {
		return nil
	}
	return b.purge(ctx, partsOf(key)+"*", rev+1)
}

// Unset is Delete whatever the revision, for a key that only Set writes.
func (b *Bucket) Unset(ctx context.Context, key string) error { return b.markDeleted(ctx, key, 0) }

func (b *Bucket) markDeleted(ctx context.Context, key string, rev store.Rev) error {
	_, err := b.write(ctx, func(ctx context.Context) (uint64, error) {
		return 0, b.kv.Purge(ctx, key, jetstream.LastRevision(uint64(rev)), jetstream.PurgeTTL(MarkerLife))
	})
	return err
}

// erase deletes without a marker, which would need space. It spares a later revision.
func (b *Bucket) erase(ctx context.Context, key string, rev store.Rev) error {
	if _, err := b.headAt(ctx, key, rev); err != nil {
		return err
	}
	if err := b.purge(ctx, key, rev+1); err != nil {
		return err
	}
	_, err := b.head(ctx, key)
	switch {
	case err == nil:
		return store.ErrConflict
	case errors.Is(err, store.ErrNotFound):
		return nil
	}
	return err
}

// Drop removes every key with a prefix that ends in a dot. Watchers are not told.
func (b *Bucket) Drop(ctx context.Context, prefix string) error { return b.purge(ctx, prefix+">", 0) }

// purge removes the keys that match a pattern, if their revision is below a limit. Zero is no limit.
func (b *Bucket) purge(ctx context.Context, pattern string, below store.Rev) error {
	return b.try(ctx, func(ctx context.Context) error {
		return b.leader.PurgeStream(b.stream, &nats.StreamPurgeRequest{Subject: b.subjects + pattern, Sequence: uint64(below)}, nats.Context(ctx))
	})
}
