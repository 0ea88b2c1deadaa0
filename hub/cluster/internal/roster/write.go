package roster

import (
	"context"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/throwdown-games/throwdown/hub/internal/backend"
	"github.com/throwdown-games/throwdown/hub/internal/loop"
	"github.com/throwdown-games/throwdown/hub/internal/store"
)

// writesAtOnce leaves the connection room for saves while thousands arrive.
const writesAtOnce = 64

// A presence is kept under "at.NODE.PLAYER".
var presences = store.Kind[backend.Visit]{Name: "at", Version: 1}

func keysOf(node string) string { return presences.Name + "." + node + "." }

// markUnwritten needs the lock.
func (r *Roster) markUnwritten(player string) {
	r.unwritten[player] = struct{}{}
	loop.Signal(r.written)
}

// Rewrite writes all of this node's players again, since others may have cleared them away.
func (r *Roster) Rewrite() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for player := range r.players {
		if r.players.Get(player, r.leases.Node()).Connections > 0 {
			r.markUnwritten(player)
		}
	}
}

// Write keeps the bucket up to date with this node's players until ctx ends.
func (r *Roster) Write(ctx context.Context) {
	for {
		select {
		case <-r.written:
		case <-ctx.Done():
			return
		}
		written := r.writeAll(ctx)
		if !written {
			loop.Pause(ctx, time.Second)
		}
	}
}

func (r *Roster) writeAll(ctx context.Context) (succeeded bool) {
	r.mu.Lock()
	players := slices.Collect(maps.Keys(r.unwritten))
	r.unwritten = map[string]struct{}{}
	r.mu.Unlock()
	var failed atomic.Bool
	for group := range slices.Chunk(players, writesAtOnce) {
		var writing sync.WaitGroup
		for _, player := range group {
			writing.Go(func() {
				written := !failed.Load() && r.write(ctx, player) == nil
				if !written {
					failed.Store(true)
					r.mu.Lock()
					defer r.mu.Unlock()
					r.markUnwritten(player)
				}
			})
		}
		writing.Wait()
	}
	return !failed.Load()
}

func (r *Roster) write(ctx context.Context, player string) error {
	r.mu.Lock()
	presence := r.players.Get(player, r.leases.Node())
	r.mu.Unlock()
	key := keysOf(r.leases.Node()) + player
	if presence.Connections == 0 {
		return r.bucket.Unset(ctx, key)
	}
	value, _ := presences.Encode(&presence) // plain data
	return r.bucket.Set(ctx, key, value)
}

// Clear removes all of this node's keys, for when it leaves.
func (r *Roster) Clear(ctx context.Context) error { return r.bucket.Drop(ctx, keysOf(r.leases.Node())) }
