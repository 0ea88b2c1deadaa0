package backend

import (
	"cmp"
	"slices"
	"time"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/hub/internal/names"
	"github.com/throwdown-games/throwdown/hub/internal/top"
)

// Visit is what one node knows of a player who is connected to it.
type Visit struct {
	wire.Player
	Connections int       `json:"connections"`
	Since       time.Time `json:"since"`
	// Full says that the player has too many matches for another.
	Full bool `json:"full,omitempty"`
}

// Whereabouts counts a player's connections to this node and to others.
type Whereabouts struct {
	Here, Elsewhere int
	Full            bool
}

// Roster has each online player's entries, one for each node that they are connected to. Its user guards it.
type Roster map[string][]Entry

// Entry is a visit to a node.
type Entry struct {
	Visit
	Node   string
	folded string
}

// Set replaces a player's entry for one node. With no connections, it removes it.
func (r Roster) Set(player, node string, visit Visit) {
	entries := slices.DeleteFunc(r[player], func(e Entry) bool { return e.Node == node })
	if visit.Connections > 0 {
		entries = append(entries, Entry{visit, node, names.Fold(visit.Name)})
	}
	r[player] = entries
	if len(entries) == 0 {
		delete(r, player)
	}
}

// Get returns a player's visit to one node, or a zero one.
func (r Roster) Get(player, node string) Visit {
	for _, e := range r[player] {
		if e.Node == node {
			return e.Visit
		}
	}
	return Visit{}
}

// Find is [Presence.Find] for the node self, counting only nodes that are alive.
func (r Roster) Find(player, self string, alive func(node string) bool) (found Whereabouts) {
	for _, e := range r[player] {
		if e.Node == self {
			found.Here, found.Full = e.Connections, found.Full || e.Full
		} else if alive(e.Node) {
			found.Elsewhere, found.Full = found.Elsewhere+e.Connections, found.Full || e.Full
		}
	}
	return found
}

// First is [Presence.First], counting only nodes that are alive.
func (r Roster) First(alive func(node string) bool, matches func(id, name string) bool, limit int) (count int, players map[string]wire.Player) {
	type ranked struct {
		id string
		Entry
	}
	first := top.List[ranked]{Limit: limit, Order: func(a, b ranked) int {
		if order := a.Since.Compare(b.Since); order != 0 {
			return order
		}
		return cmp.Compare(a.id, b.id)
	}}
	for id, entries := range r {
		candidate := ranked{id, newest(entries, alive)}
		if candidate.Connections > 0 && (matches == nil || matches(id, candidate.folded)) {
			count++
			first.Offer(candidate)
		}
	}
	players = make(map[string]wire.Player, len(first.Items))
	for _, chosen := range first.Items {
		players[chosen.id] = chosen.Player
	}
	return count, players
}

// newest returns a player's newest entry on a live node, as of their first arrival.
func newest(entries []Entry, alive func(node string) bool) (merged Entry) {
	for _, e := range entries {
		if !alive(e.Node) {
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
