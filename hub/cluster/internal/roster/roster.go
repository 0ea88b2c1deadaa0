// Package roster is who is online in the whole cluster. Each node writes a key
// for each of its players, and keeps a copy of all keys by watching the bucket.
package roster

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/hub/cluster/internal/kv"
	"github.com/throwdown-games/throwdown/hub/cluster/internal/lease"
	"github.com/throwdown-games/throwdown/hub/internal/directory"
	"github.com/throwdown-games/throwdown/hub/internal/names"
)

// Roster is safe for concurrent use. A player counts only while their node holds its lease.
type Roster struct {
	bucket  *kv.Bucket
	leases  *lease.Leases
	written chan struct{} // signalled when unwritten grows
	rewatch chan struct{}

	mu        sync.Mutex
	players   table
	unwritten map[string]struct{}
}

// table has each player's entries, one for each node that they are connected to.
type table map[string][]entry

type entry struct {
	directory.Presence
	node, folded string
}

// set replaces a player's entry for one node. With no connections, it removes it.
func (t table) set(player, node string, presence directory.Presence) {
	entries := slices.DeleteFunc(t[player], func(e entry) bool { return e.node == node })
	if presence.Connections > 0 {
		entries = append(entries, entry{presence, node, names.Fold(presence.Name)})
	}
	if t[player] = entries; len(entries) == 0 {
		delete(t, player)
	}
}

func (t table) get(player, node string) (presence directory.Presence) {
	for _, e := range t[player] {
		if e.node == node {
			return e.Presence
		}
	}
	return presence
}

// New returns a roster that knows only of this node until Watch, and tells no other until Write.
func New(bucket *kv.Bucket, leases *lease.Leases) *Roster {
	return &Roster{
		bucket: bucket, leases: leases, written: make(chan struct{}, 1), rewatch: make(chan struct{}, 1),
		players: table{}, unwritten: map[string]struct{}{},
	}
}

// Present records how a player is connected to this node.
func (r *Roster) Present(player string, presence directory.Presence) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.players.get(player, r.leases.Node()) != presence {
		r.players.set(player, r.leases.Node(), presence)
		r.markUnwritten(player)
	}
}

// Find returns a player's connections to this node and to others, and whether they have too many matches for another.
func (r *Roster) Find(player string) (here, elsewhere int, full bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, e := range r.players[player] {
		if e.node == r.leases.Node() {
			here, full = e.Connections, full || e.Full
		} else if r.leases.Alive(e.node) {
			elsewhere, full = elsewhere+e.Connections, full || e.Full
		}
	}
	return here, elsewhere, full
}

// First counts who is online, and returns those online longest whose folded names have the prefix.
func (r *Roster) First(prefix string, limit int) (online int, players map[string]wire.Player) {
	type ranked struct {
		id string
		entry
	}
	order := func(a, b ranked) int { return cmp.Or(a.Since.Compare(b.Since), cmp.Compare(a.id, b.id)) }
	live, top := r.leases.Live(), directory.Top[ranked]{Limit: limit, Order: order}
	r.mu.Lock()
	defer r.mu.Unlock()
	for id, entries := range r.players {
		candidate := ranked{id, merge(entries, live)}
		if candidate.Connections == 0 {
			continue
		}
		if online++; strings.HasPrefix(candidate.folded, prefix) {
			top.Offer(candidate)
		}
	}
	players = make(map[string]wire.Player, len(top.Items))
	for _, chosen := range top.Items {
		players[chosen.id] = chosen.Player
	}
	return online, players
}

// merge returns a player's newest entry on a live node, as of their first arrival.
func merge(entries []entry, live map[string]bool) (merged entry) {
	for _, e := range entries {
		if !live[e.node] {
			continue
		}
		if merged.Connections > 0 && merged.Since.Before(e.Since) {
			e.Since = merged.Since
		}
		e.Bot = e.Bot || merged.Bot
		merged = e
	}
	return merged
}
