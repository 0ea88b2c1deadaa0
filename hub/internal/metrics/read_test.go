package metrics

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestRecentForgetsWhatCameBeforeTheLastReading(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		moves := New().MoveLatency
		recent := NewRecent(moves)
		after := func(span time.Duration, quick, slow int) float64 {
			for range quick {
				moves.Observe(0.0009)
			}
			for range slow {
				moves.Observe(0.3)
			}
			time.Sleep(span)
			return recent.P99()
		}
		assert.InDelta(t, 0.32, after(time.Second, 98, 2), 0)
		assert.InDelta(t, 0.32, after(time.Millisecond, 0, 0), 0, "a second console sees the same")
		assert.InDelta(t, 0.001, after(time.Second, 99, 1), 0)
		assert.Zero(t, after(time.Second, 0, 0))
		assert.Zero(t, after(time.Hour, 0, 5))
	})
}
