package cluster

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/throwdown-games/throwdown/hub/cluster/internal/kv"
)

// measure adds the cluster's metrics to the hub's, and returns the counter of gaps.
func (n *node) measure() (gaps prometheus.Counter) {
	with, b := promauto.With(n.metrics.Registry), n.nats
	opts := func(name, help string, labels prometheus.Labels) prometheus.CounterOpts {
		return prometheus.CounterOpts{Namespace: "throwdown", Subsystem: "cluster", Name: name, Help: help, ConstLabels: labels}
	}
	with.NewGaugeFunc(prometheus.GaugeOpts(opts("nodes", "Nodes that hold a lease, this one included.", nil)),
		func() float64 { return float64(len(n.leases.Live())) })
	with.NewCounterFunc(opts("takeovers_total", "Rooms that this node took over from one that died or left.", nil),
		func() float64 { return float64(n.relay.Takeovers.Load()) })
	with.NewCounterFunc(opts("messages_sent_total", "Messages to NATS, reads and writes included.", nil),
		func() float64 { return float64(b.traffic().OutMsgs) })
	with.NewCounterFunc(opts("messages_received_total", "Messages from NATS, answers included.", nil),
		func() float64 { return float64(b.traffic().InMsgs) })
	for name, bucket := range map[string]*kv.Bucket{"store": b.store, "leases": b.leases, "presence": b.presence} {
		label := prometheus.Labels{"bucket": name}
		with.NewCounterFunc(opts("reads_total", "Reads of a bucket.", label), func() float64 { return float64(bucket.Reads.Load()) })
		with.NewCounterFunc(opts("writes_total", "Writes to a bucket.", label), func() float64 { return float64(bucket.Writes.Load()) })
	}
	return with.NewCounter(opts("gaps_total", "Times that messages from another node may have been lost.", nil))
}
