// Package roster is who is online in the whole cluster. Each node writes a key
// for each of its players, and keeps a copy of all keys by watching the bucket.
package roster

import (
	"sync"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/hub/cluster/internal/kv"
	"github.com/throwdown-games/throwdown/hub/cluster/internal/lease"
	"github.com/throwdown-games/throwdown/hub/internal/backend"
)

// Roster is safe for concurrent use. A player counts only while their node holds its lease.
type Roster struct {
	bucket  *kv.Bucket
	leases  *lease.Leases
	written chan struct{} // signalled when unwritten grows
	rewatch chan struct{}

	mu        sync.Mutex
	players   backend.Roster
	unwritten map[string]struct{}
}

// New returns a roster that knows only of this node until Watch, and tells no other until Write.
func New(bucket *kv.Bucket, leases *lease.Leases) *Roster {
	return &Roster{
		bucket: bucket, leases: leases, written: make(chan struct{}, 1), rewatch: make(chan struct{}, 1),
		players: backend.Roster{}, unwritten: map[string]struct{}{},
	}
}

// Present implements [backend.Presence].
func (r *Roster) Present(player string, visit backend.Visit) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.players.Get(player, r.leases.Node()) != visit {
		r.players.Set(player, r.leases.Node(), visit)
		r.markUnwritten(player)
	}
}

// Find implements [backend.Presence].
func (r *Roster) Find(player string) backend.Whereabouts {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.players.Find(player, r.leases.Node(), r.leases.Alive)
}

// First implements [backend.Presence].
func (r *Roster) First(matches func(id, name string) bool, limit int) (count int, players map[string]wire.Player) {
	live := r.leases.Live()
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.players.First(func(node string) bool { return live[node] }, matches, limit)
}

// Share implements [backend.Presence]. Listings travel in the leases.
func (r *Roster) Share(listings map[string]wire.Listing) map[string]wire.Listing {
	return r.leases.Share(listings)
}
