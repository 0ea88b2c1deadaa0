// Package backend is all that differs between one machine and a cluster: the
// store, presence, messages and leases. Nothing outside it asks which it has.
package backend

import (
	"context"
	"log/slog"
	"net/http"
	"time"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/hub/internal/metrics"
	"github.com/throwdown-games/throwdown/hub/internal/store"
	"github.com/throwdown-games/throwdown/hub/internal/topic"
)

// Connector makes a backend for each hub.
type Connector interface {
	// Connect returns a backend whose store is ready, and which has yet to Join.
	Connect(log *slog.Logger, m *metrics.Set) (Backend, error)
}

// Backend is one hub's. On one machine there is one node, and no other to hear of anything.
type Backend interface {
	Lease
	Presence
	Broker

	// Store holds what must last.
	Store() store.Store
	// Scratch holds what all nodes share, and none needs after they have all stopped.
	Scratch() store.Store
	// Lag is how long a write that another node has promised may take to show.
	Lag() time.Duration
	// Lock waits until nobody else holds a name. It is a courtesy: after an error it goes ahead.
	Lock(ctx context.Context, name string) (release func())
	// Mount adds the backend's own routes to the admin listener.
	Mount(admin *http.ServeMux)

	// Join offers this node's rooms, and returns the way to every room, wherever it runs.
	Join(rooms Rooms, events Events) (topic.Sender, error)
	// Withdraw stops the node from taking over rooms.
	Withdraw()
	// Leave gives up the lease, and with it every room.
	Leave()
	// Close ends the backend and its store.
	Close() error
}

// Lease is a node's standing among the others.
type Lease interface {
	// Node is the name under which this node owns rooms.
	Node() string
	// Owns reports whether a room that is stored with this owner is this node's.
	Owns(owner string) bool
	// Tenure is 0 while others may take this node for dead, and has a new value after each such lapse.
	Tenure() uint64
	// Peers names the other nodes that hold a lease.
	Peers() []string
	// Leads reports whether this is the node that does the chores. For a moment, two may.
	Leads() bool
}

// Presence is who is online and what is being played, on all nodes. No method waits.
type Presence interface {
	// Present says how a player is connected here. With no connections, they have gone.
	Present(player string, visit Visit)
	// Find returns what is known of a player, which for other nodes runs a little behind.
	Find(player string) Whereabouts
	// First counts the online players whose ids and folded names match, or all if matches is nil, and returns those online longest.
	First(matches func(id, name string) bool, limit int) (count int, players map[string]wire.Player)
	// Share offers this node's listings, and returns those of all nodes.
	Share(listings map[string]wire.Listing) map[string]wire.Listing
}

// Broker carries messages to the other nodes, as JSON and at most once. A subject is words with dots between.
type Broker interface {
	Publish(subject string, message any)
	// Subscribe calls receive with each message on a subject, one call at a time over all subjects. A subject has one subscriber.
	Subscribe(subject string, receive func(message []byte)) (cancel func())
	// Subscribed asks whether another node subscribes to a subject.
	Subscribed(ctx context.Context, subject string) bool
}

// Rooms is the rooms that this node runs.
type Rooms interface {
	topic.Sender
	// Claim finds a room in the store. If vacant says so of its owner, it first makes this node the owner.
	Claim(id string, vacant func(owner string) (bool, error)) (Placement, error)
	// Verify has a room, if it is in memory, find out whether another node has taken it.
	Verify(id string)
	// Wake has every room look at its lease.
	Wake()
}

// Placement is where a room runs, and who has its seats if those never change.
type Placement struct {
	Owner   string
	Players []string
	Claimed bool
}

// Events are what a hub hears of the other nodes. Only ScratchChanged may wait.
type Events interface {
	PresenceChanged()
	ScratchChanged(key string, value []byte, rev store.Rev)
	// MessagesLost says that some may never come.
	MessagesLost()
	// CutOff says that this node has been out of touch for so long that its players are better off on another.
	CutOff()
}
