// Package metrics holds one server's Prometheus metrics.
package metrics

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

// Set is every metric of one server, in a registry of its own.
type Set struct {
	Registry *prometheus.Registry

	Connections, Players, Rooms             prometheus.Gauge
	Received, Sent, Resyncs, StoreErrors    prometheus.Counter
	Refusals                                *prometheus.CounterVec
	TickLateness, MoveLatency, StoreLatency prometheus.Histogram
}

// New returns a set with everything at zero.
func New() *Set {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	with := promauto.With(registry)
	gauge := func(name, help string) prometheus.Gauge {
		return with.NewGauge(prometheus.GaugeOpts{Namespace: "throwdown", Name: name, Help: help})
	}
	counter := func(name, help string) prometheus.Counter {
		return with.NewCounter(prometheus.CounterOpts{Namespace: "throwdown", Name: name, Help: help})
	}
	seconds := func(name, help string) prometheus.Histogram {
		return with.NewHistogram(prometheus.HistogramOpts{
			Namespace: "throwdown", Name: name, Help: help,
			Buckets: buckets(),
		})
	}
	set := &Set{
		Registry:    registry,
		Connections: gauge("connections", "Open WebSocket connections."),
		Players:     gauge("players", "Players with a connection to this server."),
		Rooms:       gauge("rooms", "Rooms in memory."),
		Received:    counter("messages_received_total", "Frames from clients."),
		Sent:        counter("messages_sent_total", "Frames to clients."),
		Resyncs:     counter("resyncs_total", "Times that a slow reader's patches gave way to a fresh state."),
		StoreErrors: counter("store_errors_total", "Writes to the store that failed."),
		Refusals: with.NewCounterVec(prometheus.CounterOpts{
			Namespace: "throwdown", Name: "refusals_total", Help: "Refused requests and connections, by error code or cap.",
		}, []string{"reason"}),
		TickLateness: seconds("tick_lateness_seconds", "How long after its time a tick ran."),
		MoveLatency:  seconds("move_latency_seconds", "From reading a move to sending its answer."),
		StoreLatency: seconds("store_latency_seconds", "How long a commit to the store took."),
	}
	set.Refusals.WithLabelValues("rate_limited") // a metric with no series is missing from the page
	return set
}

// Gauge adds one whose value is asked for when the metrics are read.
func (s *Set) Gauge(name, help string, value func() float64) {
	promauto.With(s.Registry).NewGaugeFunc(prometheus.GaugeOpts{Namespace: "throwdown", Name: name, Help: help}, value)
}

// buckets runs from 100 µs to 8 s, ten to a decade, so that a percentile read from them is within about a quarter.
func buckets() (bounds []float64) {
	for decade := 1; decade <= 10_000; decade *= 10 {
		for _, micros := range []int{100, 125, 160, 200, 250, 320, 400, 500, 630, 800} {
			bounds = append(bounds, float64(micros*decade)/1e6)
		}
	}
	return bounds
}
