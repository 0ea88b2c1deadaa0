// Package when works with times of which the zero one means never. It reads no clock, so pure code may use it.
package when

import "time"

// Due reports whether at has come.
func Due(at, now time.Time) bool { return !at.IsZero() && !now.Before(at) }

// DueAfterSleep is Due by the wall clock too, since the monotonic one stands still while the machine sleeps.
func DueAfterSleep(at, now time.Time) bool { return Due(at, now) || Due(at.Round(0), now) }

// Earliest returns the earlier of two times.
func Earliest(a, b time.Time) time.Time {
	if a.IsZero() || (!b.IsZero() && b.Before(a)) {
		return b
	}
	return a
}

// Latest returns the later of two times, or the one that is set.
func Latest(a, b time.Time) time.Time {
	if a.Before(b) {
		return b
	}
	return a
}

// Seconds is what a clock shows with this much left: 0 only once it has run out.
func Seconds(left time.Duration) int { return int((max(0, left) + time.Second - 1) / time.Second) }
