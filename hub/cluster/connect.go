package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/throwdown-games/throwdown/hub/cluster/internal/kv"
	"github.com/throwdown-games/throwdown/hub/cluster/internal/lease"
)

// setUpTime is short because a request made during an election is never answered, and a new one may be.
const setUpTime = 5 * time.Second

// storeFormat 2 has values in parts, and players and rooms in their format 2. The other buckets are in format 1.
const storeFormat = 2

var validName = regexp.MustCompile(`^[a-z0-9-]{1,32}$`)

// connection is the link to NATS, and the cluster's buckets.
type connection struct {
	conn     *nats.Conn
	redialer *redialer
	stats    atomic.Pointer[nats.Statistics]
	// subjects begins every core subject. It holds the version of the messages between nodes.
	subjects                string
	store, leases, presence *kv.Bucket
}

// dial opens the buckets, and upgrades a store of an earlier format.
func (c Config) dial(ctx context.Context) (*connection, error) {
	b, err := c.open(ctx)
	if err != nil {
		return nil, err
	}
	if err := b.upgrade(ctx); err != nil {
		b.conn.Close()
		return nil, explain("cannot open the buckets in NATS", err)
	}
	return b, nil
}

func (c Config) open(ctx context.Context) (*connection, error) {
	c.Name = cmp.Or(strings.ToLower(strings.TrimSpace(c.Name)), "throwdown")
	switch {
	case strings.Trim(c.URL, ", ") == "":
		return nil, errors.New("the cluster's config has no NATS URL")
	case !validName.MatchString(c.Name):
		return nil, fmt.Errorf("the cluster's name %.40q is not 1 to 32 of a-z, 0-9 and -", c.Name)
	case c.Replicas < 0 || c.Replicas > 5:
		return nil, fmt.Errorf("NATS keeps 1 to 5 replicas, not %d", c.Replicas)
	}
	redialer := newRedialer()
	conn, err := nats.Connect(c.URL, slices.Concat([]nats.Option{nats.Name(c.Name)}, c.Options, connectionOptions(), []nats.Option{redialer.install})...)
	if _, malformed := errors.AsType[*url.Error](err); malformed { // whose text would have the password
		return nil, errors.New("a NATS URL is not of the form nats://HOST:PORT or nats://USER:PASSWORD@HOST:PORT")
	} else if err != nil {
		return nil, explain("cannot connect to NATS", err)
	}
	b := &connection{conn: conn, redialer: redialer, subjects: c.Name + ".v1"}
	b.stats.Store(&nats.Statistics{})
	if err := b.openBuckets(ctx, c.Name, c.Replicas); err != nil {
		conn.Close()
		return nil, explain("cannot open the buckets in NATS", err)
	}
	return b, nil
}

func connectionOptions() []nats.Option {
	return []nats.Option{
		nats.MaxReconnects(-1), nats.IgnoreAuthErrorAbort(),
		nats.ReconnectWait(250 * time.Millisecond), nats.ReconnectJitter(100*time.Millisecond, 100*time.Millisecond),
		nats.ReconnectBufSize(-1), // what could not be sent must not arrive minutes later
		// A server that has gone silent must be given up before the other nodes give up this one.
		nats.PingInterval(time.Second), nats.MaxPingsOutstanding(2), nats.FlusherTimeout(2 * time.Second),
		nats.NoEcho(),
	}
}

func (b *connection) openBuckets(ctx context.Context, name string, replicas int) error {
	for _, bucket := range []struct {
		opened **kv.Bucket
		config jetstream.KeyValueConfig
		format int
	}{
		{&b.store, jetstream.KeyValueConfig{Bucket: name + "_store", LimitMarkerTTL: kv.MarkerLife}, storeFormat},
		{&b.presence, jetstream.KeyValueConfig{Bucket: name + "_presence", LimitMarkerTTL: kv.MarkerLife}, 1},
		{&b.leases, lease.Bucket(name+"_leases", b.subjects), 1},
	} {
		bucket.config.Replicas = replicas
		ctx, cancel := context.WithTimeout(ctx, setUpTime)
		opened, err := kv.Open(ctx, b.conn, bucket.config, bucket.format)
		cancel()
		if err != nil {
			return err
		}
		*bucket.opened = opened
	}
	return nil
}

func (b *connection) upgrade(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, setUpTime)
	defer cancel()
	return b.store.Upgrade(ctx, b.refuseEarlierNodes)
}

// refuseEarlierNodes is for a store of an earlier format, in which every lease is an earlier release's.
func (b *connection) refuseEarlierNodes(ctx context.Context) error {
	count, err := lease.Holders(ctx, b.leases)
	if err != nil || count == 0 {
		return err
	}
	return fmt.Errorf("nodes of an earlier release still hold leases (%d), and cannot run beside this one; "+
		"stop them all, and wait 30 s if any was killed", count)
}

// explain adds ErrUnreachable to an error that may pass by itself.
func explain(doing string, err error) error {
	if passing(err) && !errors.Is(err, ErrUnreachable) {
		return fmt.Errorf("%w: %w", ErrUnreachable, err)
	}
	return fmt.Errorf("%s: %w", doing, err)
}

func passing(err error) bool {
	if network, is := errors.AsType[*net.OpError](err); is {
		return network.Op != "remote error" // which is TLS refusing us
	}
	madeMeanwhile := errors.Is(err, jetstream.ErrBucketExists) // by another node, with other settings
	// A proxy has answered in NATS's place, as with a 502. The client gives neither the status nor an error to compare.
	notUpgraded := strings.Contains(err.Error(), "invalid websocket connection")
	return madeMeanwhile || notUpgraded || kv.Unanswered(err) || errors.Is(err, kv.ErrFull) ||
		errors.Is(err, nats.ErrNoServers) || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
}
