package metrics

import (
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	dto "github.com/prometheus/client_model/go"
)

func read(metric prometheus.Metric) *dto.Metric {
	var value dto.Metric
	_ = metric.Write(&value) // a gauge's or a histogram's never fails
	return &value
}

// Count returns a gauge's value.
func Count(gauge prometheus.Gauge) int { return int(read(gauge).GetGauge().GetValue()) }

// A reading of [Recent] covers a time between these.
const (
	shortestSpan = time.Second
	longestSpan  = time.Minute
)

// Recent reads what a histogram has observed lately, and costs nothing between readings. It is safe for concurrent use.
type Recent struct {
	histogram prometheus.Histogram

	mu     sync.Mutex
	before *dto.Histogram
	readAt time.Time
	p99    float64
}

// NewRecent begins the first span.
func NewRecent(histogram prometheus.Histogram) *Recent {
	return &Recent{histogram: histogram, before: read(histogram).GetHistogram(), readAt: time.Now()}
}

// P99 returns the 99th percentile since the last reading, rounded up to a bucket's bound. It is 0 if nothing was
// observed, or if that reading was too long ago to say anything of the present.
func (r *Recent) P99() float64 {
	r.mu.Lock()
	defer r.mu.Unlock()
	span := time.Since(r.readAt)
	if span < shortestSpan {
		return r.p99
	}
	before, now := r.before, read(r.histogram).GetHistogram()
	r.before, r.readAt, r.p99 = now, time.Now(), 0
	observed := now.GetSampleCount() - before.GetSampleCount()
	if observed == 0 || span > longestSpan {
		return 0
	}
	for i, bucket := range now.GetBucket() {
		r.p99 = bucket.GetUpperBound()
		if within := bucket.GetCumulativeCount() - before.GetBucket()[i].GetCumulativeCount(); 100*within >= 99*observed {
			break
		}
	}
	return r.p99
}
