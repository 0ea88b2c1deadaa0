package cluster

import (
	"context"
	"net"
	"sync"
	"sync/atomic"

	"github.com/nats-io/nats.go"
)

// redialer keeps reconnecting out of the way. The client holds its connection's lock through
// each attempt, so while NATS is silent, any call on the connection can take seconds.
type redialer struct {
	// down is set from the loss of the connection until it is back.
	down atomic.Bool

	ctx    context.Context
	cancel context.CancelFunc
	dialer net.Dialer

	mu     sync.Mutex
	latest net.Conn
}

func newRedialer() *redialer {
	ctx, cancel := context.WithCancel(context.Background())
	return &redialer{ctx: ctx, cancel: cancel}
}

// install is the last option. It leaves a custom dialer in place.
func (r *redialer) install(options *nats.Options) error {
	r.dialer = net.Dialer{Timeout: options.Timeout}
	if options.Dialer != nil {
		r.dialer = *options.Dialer
	}
	if options.CustomDialer == nil {
		options.CustomDialer = r
	}
	return nil
}

// Dial implements [nats.CustomDialer].
func (r *redialer) Dial(network, address string) (net.Conn, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	conn, err := r.dialer.DialContext(r.ctx, network, address)
	r.latest = conn
	return conn, err
}

// giveUp ends the attempt that is under way, and fails all later ones at once. A connection that works is left alone.
func (r *redialer) giveUp() {
	r.cancel()
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.latest != nil && r.down.Load() {
		_ = r.latest.Close()
	}
}

// traffic is the connection's statistics, as they were last read while it was up.
func (b *connection) traffic() nats.Statistics {
	if !b.redialer.down.Load() {
		b.stats.Store(new(b.conn.Stats()))
	}
	return *b.stats.Load()
}
