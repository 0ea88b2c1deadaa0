package cluster

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/throwdown-games/throwdown/hub/cluster/internal/bus"
	"github.com/throwdown-games/throwdown/hub/cluster/internal/kv"
	"github.com/throwdown-games/throwdown/hub/cluster/internal/lease"
	"github.com/throwdown-games/throwdown/hub/cluster/internal/news"
	"github.com/throwdown-games/throwdown/hub/cluster/internal/queue"
	"github.com/throwdown-games/throwdown/hub/cluster/internal/relay"
	"github.com/throwdown-games/throwdown/hub/cluster/internal/roster"
	"github.com/throwdown-games/throwdown/hub/internal/directory"
	"github.com/throwdown-games/throwdown/hub/internal/ids"
	"github.com/throwdown-games/throwdown/hub/internal/loop"
	"github.com/throwdown-games/throwdown/hub/internal/metrics"
	"github.com/throwdown-games/throwdown/hub/internal/room"
	"github.com/throwdown-games/throwdown/hub/internal/seam"
	"github.com/throwdown-games/throwdown/hub/internal/session"
	"github.com/throwdown-games/throwdown/hub/internal/store"
)

// farewellTime bounds each write of a node that leaves. Without them it is only taken for dead.
const farewellTime = 700 * time.Millisecond

type connector struct{ config Config }

// Connect implements [seam.Cluster]. Each start of a node has a new name, so that it cannot be mistaken for the owner of a room that it had before.
func (c connector) Connect(log *slog.Logger, m *metrics.Set) (seam.Node, error) {
	b, err := c.config.dial(context.Background())
	if err != nil {
		return nil, err
	}
	name := ids.New()
	n := &node{backend: b, log: log.With("node", name), metrics: m, tenure: 1}
	b.store.Timed = func(took time.Duration) { m.StoreLatency.Observe(took.Seconds()) }
	n.leases = lease.New(name, b.leases, n)
	n.roster = roster.New(b.presence, n.leases)
	n.bus = bus.New[relay.Message](b.conn, b.subjects, name)
	return n, nil
}

// node wires one hub to the cluster.
type node struct {
	backend *backend
	log     *slog.Logger
	metrics *metrics.Set
	leases  *lease.Leases
	roster  *roster.Roster
	bus     *bus.Bus[relay.Message]

	// These are set by Join.
	background *loop.Group
	directory  *directory.Directory
	relay      *relay.Relay
	news       *news.News
	queue      *queue.Queue
	evict      func()

	// These belong to whoever renews the lease.
	tenure               uint64
	lastHeld, lastSought time.Time
}

func (n *node) Store() store.Store     { return nodeStore{n.backend.store, n} }
func (n *node) Lease() room.Lease      { return n.leases }
func (n *node) Peers() directory.Peers { return peers{n} }

// Join implements [seam.Node].
func (n *node) Join(rooms *room.Env, sessions *session.Env, evict func()) error {
	p, b := sessions.Players, n.backend
	n.background, n.directory, n.evict, n.lastHeld = p.Background, sessions.Directory, evict, time.Now()
	n.relay = relay.New(rooms, n.directory, n.leases, n.bus)
	n.news = news.New(b.conn, b.subjects, p, n.directory)
	n.queue = queue.New(b.presence, p, n.directory, n.eligible)
	sessions.Send, sessions.Queue = n.relay.Send, n.queue
	p.Changed, p.Online, p.Reserve = n.news.Changed, n.online, n.reserve
	n.followConnection()
	if err := n.listen(); err != nil {
		return explain("cannot join the cluster", err)
	}
	for _, work := range []func(context.Context){
		n.bus.Run, n.news.Receive, n.news.CatchUp, n.roster.Write, n.roster.Tidy, n.watchPresence, n.queue.Tend,
	} {
		n.background.Go(work)
	}
	n.log.Info("joined the cluster", "nodes", len(n.leases.Live()))
	return nil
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
	if err := n.news.ReceiveRenames(n.background.Context()); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(n.background.Context(), setUpTime)
	defer cancel()
	return n.leases.Start(ctx, n.backend.conn, n.backend.subjects)
}

func (n *node) watchPresence(ctx context.Context) {
	n.roster.Watch(ctx, n.directory.PeersChanged, func(e jetstream.KeyValueEntry) {
		n.queue.Watched(ctx, e.Key(), e.Value(), store.Rev(e.Revision()))
	})
}

// Leads implements [seam.Node].
func (n *node) Leads() bool {
	return n.leases.Tenure() != 0 && slices.Min(slices.Collect(maps.Keys(n.leases.Live()))) == n.leases.Node()
}

// Withdraw implements [seam.Node].
func (n *node) Withdraw() { n.relay.Withdraw() }

// Leave implements [seam.Node].
func (n *node) Leave() {
	ctx, cancel := context.WithTimeout(context.Background(), farewellTime)
	defer cancel()
	n.relay.SayGoodbye()
	n.bus.Flush(ctx)
	if err := n.leases.Leave(ctx); err != nil {
		n.log.Warn("cannot give up the lease", "error", err)
	}
}

// nodeStore is the cluster's store, whose Close ends the node.
type nodeStore struct {
	*kv.Bucket
	node *node
}

func (s nodeStore) Close() error {
	ctx, cancel := context.WithTimeout(context.Background(), farewellTime)
	defer cancel()
	if n := s.node; n.relay != nil {
		n.relay.Close()
		_ = n.roster.Clear(ctx) // or else another node does
	}
	s.node.backend.conn.Close()
	return nil
}
