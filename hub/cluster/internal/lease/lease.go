// Package lease tells which nodes are alive. Each renews one key, once a second.
//
// A lease is a hint: what keeps two nodes from running one room is compare-and-set.
// A node times another's silence in its own successful renewals, not by a clock.
// So while NATS has no leader, and nobody can renew, nobody is taken for dead.
// The lease of a node whose process has gone is ended early: see probe.go.
package lease

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/hub/cluster/internal/kv"
	"github.com/throwdown-games/throwdown/hub/internal/loop"
	"github.com/throwdown-games/throwdown/hub/internal/store"
)

const (
	renewEvery = time.Second
	renewTime  = 1500 * time.Millisecond
	// validFor is shorter than deadAfter renewals, so a node stops its games before another may take them.
	validFor  = 4 * time.Second
	deadAfter = 6
	// suspectAfter renewals of silence, a node is probed, to tell whether its rooms stand still.
	suspectAfter = 2
	// keyLife clears away the keys of dead nodes.
	keyLife = 30 * time.Second
)

// document is a node's lease. It carries the node's part of the lobby.
type document struct {
	Listings map[string]wire.Listing `json:"listings,omitempty"`
	Socket   socket                  `json:"socket,omitzero"`
	// Ended is written by another node, which has found the socket closed.
	Ended bool `json:"ended,omitempty"`
}

var documents = store.Kind[document]{Name: "node", Version: 1}

const keyPrefix = "node."

// Bucket returns the settings of the leases' bucket. NATS republishes each renewal
// as a core message, which resumes at once after an election, as a watch does not.
func Bucket(name, subjects string) jetstream.KeyValueConfig {
	return jetstream.KeyValueConfig{
		Bucket: name, TTL: keyLife, LimitMarkerTTL: time.Second,
		RePublish: &jetstream.RePublish{Source: "$KV." + name + "." + keyPrefix + "*", Destination: subjects + ".lease.{{wildcard(1)}}"},
	}
}

// Events are what a node hears of leases. None may wait for long.
type Events interface {
	// Renewed follows each attempt at a renewal, with the tenure as it then is.
	Renewed(tenure uint64)
	// Suspected says that a node has stopped answering, though it still holds its lease, or that it has renewed that after all.
	Suspected(node string, suspected bool)
	// Died says that a node has gone silent, lost its connection, or left without a goodbye. One that was only frozen or cut off may come back.
	Died(node string)
	// Changed says that the live nodes, or their listings, have changed.
	Changed()
}

// Leases is this node's lease, and what it knows of the others'. It is safe for concurrent use.
type Leases struct {
	self    string
	bucket  *kv.Bucket
	events  Events
	log     *slog.Logger
	renewer *loop.Group

	// These are set by Start.
	conn     *nats.Conn
	subjects string

	rev store.Rev // of this node's lease; it belongs to whoever renews

	mu       sync.RWMutex
	tenure   uint64
	until    time.Time
	renewals int
	listings map[string]wire.Listing
	peers    map[string]*peer
}

// New returns leases that do nothing until Start.
func New(self string, bucket *kv.Bucket, events Events, log *slog.Logger) *Leases {
	return &Leases{self: self, bucket: bucket, events: events, log: log, renewer: loop.NewGroup(), peers: map[string]*peer{}}
}

// Start learns who holds a lease, takes this node's, and keeps renewing it until Leave.
func (l *Leases) Start(ctx context.Context, conn *nats.Conn, subjects string) error {
	l.conn, l.subjects = conn, subjects
	if _, err := conn.Subscribe(subjects+".lease.*", l.overhear); err != nil {
		return err
	}
	if err := l.answerProbes(); err != nil {
		return err
	}
	err := l.bucket.Keys(ctx, keyPrefix, func(key string) error { return l.lookUp(ctx, key[len(keyPrefix):]) })
	if err == nil {
		err = l.renew(ctx)
	}
	if err == nil {
		l.backdate(ctx)
		l.renewer.Go(l.keepRenewing)
		l.renewer.Go(l.keepProbing)
	}
	return err
}

func (l *Leases) keepRenewing(ctx context.Context) {
	for began := time.Now(); loop.Pause(ctx, renewEvery-time.Since(began)); {
		began = time.Now()
		err := l.renew(ctx)
		l.events.Renewed(l.Tenure())
		if err == nil {
			l.judge(ctx)
		}
	}
}

func (l *Leases) renew(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, renewTime)
	defer cancel()
	socket := socketOf(l.conn)
	l.mu.RLock()
	value, _ := documents.Encode(&document{Listings: l.listings, Socket: socket}) // plain data
	l.mu.RUnlock()
	sent := time.Now()
	if err := l.write(ctx, value); err != nil {
		return err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.renewals++
	if !time.Now().Before(l.until) {
		l.tenure++
		for _, p := range l.peers {
			p.heardAt = l.renewals // whatever stopped this node may have stopped them
		}
	}
	l.until = sent.Add(validFor)
	return nil
}

// write is a compare-and-set, so that a node cannot miss that another has ended its lease. The lease then lapses.
func (l *Leases) write(ctx context.Context, value []byte) error {
	for {
		rev, err := l.bucket.Put(ctx, keyPrefix+l.self, value, l.rev)
		if err == nil {
			l.rev = rev
		}
		if !errors.Is(err, store.ErrConflict) {
			return err
		}
		stored, rev, err := l.bucket.Get(ctx, keyPrefix+l.self)
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return err
		}
		l.rev = rev
		if doc, err := documents.Decode(stored); err == nil && doc.Ended {
			l.lapse()
		}
	}
}

func (l *Leases) lapse() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.until = time.Time{}
}

// Leave gives up the lease, so that the others need not wait for it to lapse.
func (l *Leases) Leave(ctx context.Context) error {
	l.renewer.Stop()
	l.lapse()
	return l.bucket.Unset(ctx, keyPrefix+l.self)
}

// Holders counts the leases in a bucket. That of a node that was killed stays for half a minute.
func Holders(ctx context.Context, bucket *kv.Bucket) (count int, err error) {
	err = bucket.Keys(ctx, keyPrefix, func(string) error {
		count++
		return nil
	})
	return count, err
}

// Node implements [backend.Lease].
func (l *Leases) Node() string { return l.self }

// Tenure implements [backend.Lease].
func (l *Leases) Tenure() uint64 {
	l.mu.RLock()
	defer l.mu.RUnlock()
	if !time.Now().Before(l.until) {
		return 0
	}
	return l.tenure
}
