package roster

import (
	"context"
	"log/slog"
	"strings"
	"time"

	"github.com/throwdown-games/throwdown/hub/cluster/internal/kv"
	"github.com/throwdown-games/throwdown/hub/internal/backend"
	"github.com/throwdown-games/throwdown/hub/internal/loop"
)

// KeptFor is how long a dead node's players stay in the bucket, in case it comes back.
const KeptFor = 5 * time.Minute

// Watch keeps the copy up to date until ctx ends. It calls changed after each
// change to it, and other with each of the bucket's values that is no presence.
func (r *Roster) Watch(ctx context.Context, log *slog.Logger, changed func(), other func(*kv.Entry)) {
	for ctx.Err() == nil {
		loaded, err := r.watchOnce(ctx, changed, other)
		switch {
		case err == nil:
		case loaded:
			log.Warn("lost the watch on who is online, so the lobby and the queue may be stale", "error", err)
		default:
			loop.Pause(ctx, time.Second)
		}
	}
}

// Rewatch reads the bucket afresh.
func (r *Roster) Rewatch() { loop.Signal(r.rewatch) }

// watchOnce returns no error if it was told to end.
func (r *Roster) watchOnce(ctx context.Context, changed func(), other func(*kv.Entry)) (loaded bool, _ error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		select {
		case <-r.rewatch:
			cancel()
		case <-ctx.Done():
		}
	}()
	loading := backend.Roster{}
	err := r.bucket.Watch(ctx, func(e *kv.Entry) {
		switch {
		case e == nil:
			r.replaceOthers(loading)
			loading = nil
			changed()
		case !strings.HasPrefix(e.Key, presences.Name+"."):
			other(e)
		case loading != nil:
			r.apply(loading, e)
		default:
			r.mu.Lock()
			r.apply(r.players, e)
			r.mu.Unlock()
			changed()
		}
	})
	if ctx.Err() != nil {
		err = nil
	}
	return loading == nil, err
}

func (r *Roster) apply(to backend.Roster, e *kv.Entry) {
	node, player, _ := strings.Cut(strings.TrimPrefix(e.Key, presences.Name+"."), ".")
	if node == r.leases.Node() {
		return
	}
	presence, err := presences.Decode(e.Value)
	if err != nil { // as for a deleted key
		presence = &backend.Visit{}
	}
	to.Set(player, node, *presence)
}

func (r *Roster) replaceOthers(loaded backend.Roster) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for player := range r.players {
		if own := r.players.Get(player, r.leases.Node()); own.Connections > 0 {
			loaded.Set(player, r.leases.Node(), own)
		}
	}
	r.players = loaded
}

// Tidy clears away the players of nodes that have been dead for KeptFor, until ctx ends.
func (r *Roster) Tidy(ctx context.Context) {
	const looks = 5
	deadFor := map[string]int{}
	for loop.Pause(ctx, KeptFor/looks) {
		dead := r.deadNodes()
		for node := range dead {
			dead[node] = deadFor[node] + 1
			if dead[node] <= looks {
				continue
			}
			if err := r.bucket.Drop(ctx, keysOf(node)); err == nil {
				r.forget(node)
			}
		}
		deadFor = dead
	}
}

func (r *Roster) deadNodes() map[string]int {
	live, dead := r.leases.Live(), map[string]int{}
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, entries := range r.players {
		for _, e := range entries {
			if !live[e.Node] {
				dead[e.Node] = 0
			}
		}
	}
	return dead
}

func (r *Roster) forget(node string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for player := range r.players {
		r.players.Set(player, node, backend.Visit{})
	}
}
