// Package seam is where a hub meets its cluster, so that the hub links no NATS.
package seam

import (
	"log/slog"

	"github.com/throwdown-games/throwdown/hub/internal/directory"
	"github.com/throwdown-games/throwdown/hub/internal/metrics"
	"github.com/throwdown-games/throwdown/hub/internal/room"
	"github.com/throwdown-games/throwdown/hub/internal/session"
	"github.com/throwdown-games/throwdown/hub/internal/store"
)

// Cluster makes nodes.
type Cluster interface {
	// Connect returns a node that has reached the cluster's store, and not yet joined.
	Connect(log *slog.Logger, m *metrics.Set) (Node, error)
}

// Node is a hub's part in a cluster.
type Node interface {
	// Store is the cluster's. Closing it ends the node.
	Store() store.Store
	Lease() room.Lease
	Peers() directory.Peers
	// Join takes a lease, and points the sessions, and their players, at the whole cluster in place of this hub.
	// It calls evict when the node has been cut off for so long that its players are better off on another.
	Join(rooms *room.Env, sessions *session.Env, evict func()) error
	// Leads reports whether this is the node that does the cluster's chores. For a moment, two may.
	Leads() bool
	// Withdraw stops the node from taking over rooms.
	Withdraw()
	// Leave gives up the lease, and with it every room.
	Leave()
}
