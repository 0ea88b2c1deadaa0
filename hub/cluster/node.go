package cluster

import (
	"context"
	"log/slog"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/throwdown-games/throwdown/hub/cluster/internal/broker"
	"github.com/throwdown-games/throwdown/hub/cluster/internal/bus"
	"github.com/throwdown-games/throwdown/hub/cluster/internal/kv"
	"github.com/throwdown-games/throwdown/hub/cluster/internal/lease"
	"github.com/throwdown-games/throwdown/hub/cluster/internal/relay"
	"github.com/throwdown-games/throwdown/hub/cluster/internal/roster"
	"github.com/throwdown-games/throwdown/hub/internal/backend"
	"github.com/throwdown-games/throwdown/hub/internal/ids"
	"github.com/throwdown-games/throwdown/hub/internal/loop"
	"github.com/throwdown-games/throwdown/hub/internal/metrics"
	"github.com/throwdown-games/throwdown/hub/internal/store"
	"github.com/throwdown-games/throwdown/hub/internal/topic"
)

// farewellTime bounds each write of a node that leaves. Without them it is only taken for dead.
const farewellTime = 700 * time.Millisecond

type connector struct{ config Config }

// Connect implements [backend.Connector]. Each start of a node has a new name, so that it cannot be mistaken for the owner of a room that it had before.
func (c connector) Connect(log *slog.Logger, m *metrics.Set) (backend.Backend, error) {
	nats, err := c.config.dial(context.Background())
	if err != nil {
		return nil, err
	}
	name := ids.New()
	n := &node{nats: nats, log: log.With("node", name), metrics: m, background: loop.NewGroup(), announcer: loop.NewGroup(), tenure: 1}
	nats.store.Timed = func(took time.Duration) { m.StoreLatency.Observe(took.Seconds()) }
	n.leases = lease.New(name, nats.leases, n, n.log)
	n.Roster = roster.New(nats.presence, n.leases)
	n.Broker = broker.New(nats.conn, nats.subjects)
	n.bus = bus.New[relay.Message](nats.conn, nats.subjects, name)
	return n, nil
}

// node is the [backend.Backend] of one hub in a cluster.
type node struct {
	*roster.Roster
	*broker.Broker
	nats       *connection
	log        *slog.Logger
	metrics    *metrics.Set
	background *loop.Group
	announcer  *loop.Group // writes who is connected here
	leases     *lease.Leases
	locks      backend.Locks
	bus        *bus.Bus[relay.Message]

	// These are set by Join.
	rooms  backend.Rooms
	events backend.Events
	relay  *relay.Relay

	// These belong to whoever renews the lease.
	tenure               uint64
	lastHeld, lastSought time.Time
}

func (n *node) Store() store.Store   { return n.nats.store }
func (n *node) Scratch() store.Store { return n.nats.presence }
func (n *node) Node() string         { return n.leases.Node() }
func (n *node) Tenure() uint64       { return n.leases.Tenure() }
func (*node) Lag() time.Duration     { return time.Second }

func (n *node) Owns(owner string) bool { return owner == n.Node() }

func (n *node) Mount(admin *http.ServeMux) {
	backend.MountBackup(admin, n.log, n.nats.store.Backup)
}

func (n *node) Peers() []string { return slices.Collect(maps.Keys(n.leases.Others())) }

// Leads holds for every node while JetStream is too full for a lease, since it is the sweep that can free it.
func (n *node) Leads() bool {
	return n.nats.leases.Full() || (n.Tenure() != 0 && slices.Min(slices.Collect(maps.Keys(n.leases.Live()))) == n.Node())
}

func (n *node) Join(rooms backend.Rooms, events backend.Events) (topic.Sender, error) {
	n.rooms, n.events, n.lastHeld = rooms, events, time.Now()
	n.relay = relay.New(rooms, n.leases, n.bus)
	n.followConnection()
	if err := n.listen(); err != nil {
		return nil, explain("cannot join the cluster", err)
	}
	for _, work := range []func(context.Context){n.bus.Run, n.Run, n.Tidy, n.watchPresence} {
		n.background.Go(work)
	}
	n.announcer.Go(n.Write)
	n.log.Info("joined the cluster", "nodes", len(n.leases.Live()))
	return n.relay, nil
}

// listen takes the lease last, since others may send to a node as soon as it has one.
func (n *node) listen() error {
	gaps := n.measure()
	err := n.bus.Listen(n.relay.Receive, func(from string) {
		gaps.Inc()
		n.resetWith(from)
	})
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(n.background.Context(), setUpTime)
	defer cancel()
	return n.leases.Start(ctx, n.nats.conn, n.nats.subjects)
}

func (n *node) watchPresence(ctx context.Context) {
	n.Watch(ctx, n.log, n.events.PresenceChanged, func(e *kv.Entry) {
		n.events.ScratchChanged(e.Key, e.Value, e.Rev)
	})
}

func (n *node) Withdraw() { n.relay.Withdraw() }

func (n *node) Leave() {
	n.nats.redialer.giveUp()
	n.announcer.Stop() // Close clears all players at once, and without a lease they do not count
	ctx, cancel := context.WithTimeout(context.Background(), farewellTime)
	defer cancel()
	n.relay.SayGoodbye()
	n.bus.Flush(ctx)
	if err := n.leases.Leave(ctx); err != nil {
		n.log.Warn("cannot give up the lease", "error", err)
	}
}

func (n *node) Close() error {
	n.announcer.Stop()
	n.background.Stop()
	if n.relay != nil {
		ctx, cancel := context.WithTimeout(context.Background(), farewellTime)
		defer cancel()
		n.relay.Close()
		_ = n.Clear(ctx) // or else another node does
	}
	n.nats.conn.Close()
	return nil
}
