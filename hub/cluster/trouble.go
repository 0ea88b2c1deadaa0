package cluster

import (
	"errors"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/throwdown-games/throwdown/hub/cluster/internal/roster"
)

// evictAfter is longer than an election, and leaves an evicted player time to come back through another node before they forfeit.
const evictAfter = 20 * time.Second

// seekEvery, with the lease's own life, outlasts an election.
const seekEvery = 6 * time.Second

// followConnection repairs whatever a break in the connection may have lost.
func (n *node) followConnection() {
	conn := n.nats.conn
	conn.SetDisconnectErrHandler(func(conn *nats.Conn, err error) {
		n.leases.Disconnected(conn)
		n.nats.redialer.down.Store(true)
		if err != nil {
			n.log.Warn("lost the connection to NATS", "error", err)
		}
	})
	conn.SetReconnectHandler(func(conn *nats.Conn) {
		n.nats.redialer.down.Store(false)
		n.log.Info("reconnected to NATS", "server", conn.ConnectedAddr())
		n.catchUp()
	})
	conn.SetErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) {
		n.log.Warn("NATS reports an error", "error", err)
		if errors.Is(err, nats.ErrSlowConsumer) {
			n.events.MessagesLost()
		}
	})
}

func (n *node) catchUp() {
	n.bus.Skip()
	n.beat()
	n.events.MessagesLost()
	n.Rewatch()
}

func (n *node) beat() {
	for peer := range n.leases.Others() {
		n.bus.Send(peer, nil)
	}
}

// resetWith starts afresh with a node, some of whose messages have not come.
func (n *node) resetWith(peer string) {
	n.relay.Reset(peer)
	n.events.MessagesLost()
}

// Renewed implements [lease.Events].
func (n *node) Renewed(tenure uint64) {
	n.beat()
	silence, changed := time.Since(n.lastHeld), tenure != n.tenure
	n.tenure = tenure
	if changed {
		n.rooms.Wake()
	}
	switch {
	case tenure != 0:
		n.lastHeld = time.Now()
		if changed {
			n.recovered(silence)
		}
	case changed:
		n.log.Error("cannot renew this node's lease, so its games are paused", "jetstream_full", n.nats.leases.Full())
		n.relay.Lapsed()
	default:
		n.seekAnotherServer(silence)
		if silence > evictAfter {
			n.events.CutOff()
		}
	}
}

// seekAnotherServer leaves a NATS server that answers pings but may be cut off from the others.
func (n *node) seekAnotherServer(silence time.Duration) {
	if conn := n.nats.conn; silence > seekEvery && !n.nats.leases.Full() && time.Since(n.lastSought) > seekEvery && conn.IsConnected() {
		n.lastSought = time.Now()
		_ = conn.ForceReconnect() // it fails only once the node has ended
	}
}

func (n *node) recovered(after time.Duration) {
	n.log.Info("this node holds its lease again", "after", after.Round(time.Second))
	n.catchUp()
	if after > roster.KeptFor/2 {
		n.Rewrite()
	}
}

// Died implements [lease.Events].
func (n *node) Died(peer string) {
	n.log.Info("a node has gone", "peer", peer)
	n.relay.Stall(peer, true)
	n.resetWith(peer)
}

// Suspected implements [lease.Events].
func (n *node) Suspected(peer string, suspected bool) { n.relay.Stall(peer, suspected) }

// Changed implements [lease.Events].
func (n *node) Changed() { n.events.PresenceChanged() }
