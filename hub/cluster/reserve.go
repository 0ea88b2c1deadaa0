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

// reserve lets one node at a time accept for a player. It guards only the limit on running matches, so after an error it lets the accept go ahead.
func (n *node) reserve(ctx context.Context, player string) (release func()) {
	key := "accepting." + player
	var awaited store.Rev
	var since time.Time
	for {
		holder, rev, err := n.backend.leases.Get(ctx, key)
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
		if rev, err = n.backend.leases.Put(ctx, key, []byte(n.leases.Node()), rev); err == nil {
			return func() { _, _ = n.backend.leases.Put(ctx, key, nil, rev) }
		} else if !errors.Is(err, store.ErrConflict) {
			return func() {}
		}
	}
}
