// Package cluster joins hubs into one game server, over NATS with JetStream.
// Any node serves any player, and the games of a node that dies go on elsewhere.
//
//	h, err := hub.New(hub.Config{Games: games, Cluster: cluster.NATS(cluster.Config{URL: "nats://10.0.0.1:4222"})})
package cluster

import (
	"github.com/nats-io/nats.go"

	"github.com/throwdown-games/throwdown/hub"
	"github.com/throwdown-games/throwdown/hub/cluster/internal/kv"
)

// Config says how to reach NATS. Only URL is required.
type Config struct {
	// URL is the address of a NATS server, version 2.11 or later, or several with commas between.
	URL string
	// Name tells apart the clusters that share a NATS account: it begins the name of each
	// bucket and subject. It has up to 32 of a-z, 0-9 and -. The default is "throwdown".
	Name string
	// Replicas is how many NATS servers keep each item. It counts only when the
	// buckets are first made. The default is 3 if NATS is clustered, and otherwise 1.
	Replicas int
	// Options give credentials and TLS. Pings, reconnecting and the connection's handlers are the node's own.
	Options []nats.Option
}

// ErrUnreachable is in an error from [hub.New] or [Import] if NATS is down or has no leader, so that trying again may help.
var ErrUnreachable = kv.ErrUnreachable

// NATS returns the value for [hub.Config.Cluster]. Each hub made with it is a node, with a connection of its own.
func NATS(config Config) hub.Cluster { return connector{config} }
