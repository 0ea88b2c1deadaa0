package roster

import (
	"context"
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/throwdown-games/throwdown/hub/internal/directory"
	"github.com/throwdown-games/throwdown/hub/internal/loop"
)

// KeptFor is how long a dead node's players stay in the bucket, in case it comes back.
const KeptFor = 5 * time.Minute

// Watch keeps the copy up to date until ctx ends. It calls changed after each
// change to it, and other with each of the bucket's values that is no presence.
func (r *Roster) Watch(ctx context.Context, changed func(), other func(jetstream.KeyValueEntry)) {
	for ctx.Err() == nil {
		if !r.watchOnce(ctx, changed, other) {
			loop.Pause(ctx, time.Second)
		}
	}
}

// Rewatch reads the bucket afresh. After a change of server, NATS takes ten seconds to notice that a watch is dead.
func (r *Roster) Rewatch() { loop.Signal(r.rewatch) }

// watchOnce reports whether it was told to end.
func (r *Roster) watchOnce(ctx context.Context, changed func(), other func(jetstream.KeyValueEntry)) bool {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		select {
		case <-r.rewatch:
			cancel()
		case <-ctx.Done():
		}
	}()
	loading := table{}
	_ = r.bucket.Watch(ctx, "", func(e jetstream.KeyValueEntry) error {
		switch {
		case e == nil:
			r.replaceOthers(loading)
			loading = nil
			changed()
		case !strings.HasPrefix(e.Key(), presences.Name+"."):
			other(e)
		case loading != nil:
			r.apply(loading, e)
		default:
			r.mu.Lock()
			r.apply(r.players, e)
			r.mu.Unlock()
			changed()
		}
		return nil
	})
	return ctx.Err() != nil
}

func (r *Roster) apply(to table, e jetstream.KeyValueEntry) {
	node, player, _ := strings.Cut(strings.TrimPrefix(e.Key(), presences.Name+"."), ".")
	if node == r.leases.Node() {
		return
	}
	presence, err := presences.Decode(e.Value())
	if err != nil { // as for a deleted key
		presence = &directory.Presence{}
	}
	to.set(player, node, *presence)
}

func (r *Roster) replaceOthers(loaded table) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for player := range r.players {
		if own := r.players.get(player, r.leases.Node()); own.Connections > 0 {
			loaded.set(player, r.leases.Node(), own)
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
			if dead[node] = deadFor[node] + 1; dead[node] > looks && r.bucket.Drop(ctx, keysOf(node)) == nil {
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
			if !live[e.node] {
				dead[e.node] = 0
			}
		}
	}
	return dead
}

func (r *Roster) forget(node string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for player := range r.players {
		r.players.set(player, node, directory.Presence{})
	}
}
