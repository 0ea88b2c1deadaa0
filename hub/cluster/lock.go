package cluster

import (
	"context"
	"errors"
	"time"

	"github.com/throwdown-games/throwdown/hub/internal/loop"
	"github.com/throwdown-games/throwdown/hub/internal/store"
)

// reservedFor is how long to respect a reservation, whose holder may have died.
const reservedFor = 3 * time.Second

// Lock lets one caller on each node contend for the name.
func (n *node) Lock(ctx context.Context, name string) (release func()) {
	unlock := n.locks.Lock(ctx, name)
	unreserve := n.reserve(ctx, name)
	return func() {
		unreserve()
		unlock()
	}
}

func (n *node) reserve(ctx context.Context, key string) (release func()) {
	var awaited store.Rev
	var since time.Time
	for {
		holder, rev, err := n.nats.leases.Get(ctx, key)
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return func() {}
		}
		if rev != awaited {
			awaited, since = rev, time.Now()
		}
		if len(holder) > 0 && time.Since(since) < reservedFor {
			loop.Pause(ctx, 10*time.Millisecond)
			continue
		}
		rev, err = n.nats.leases.Put(ctx, key, []byte(n.leases.Node()), rev)
		if err == nil {
			return func() { _, _ = n.nats.leases.Put(ctx, key, nil, rev) }
		} else if !errors.Is(err, store.ErrConflict) {
			return func() {}
		}
	}
}
