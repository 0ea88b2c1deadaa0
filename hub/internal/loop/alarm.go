package loop

import "time"

// Alarm calls Ring, on another goroutine, at the time last set. It may also
// ring for a time that has since been changed. One goroutine owns it.
type Alarm struct {
	Ring  func()
	at    time.Time
	timer *time.Timer
}

// Set replaces the time at which the alarm rings. The zero time turns it off.
func (a *Alarm) Set(at time.Time) {
	switch {
	case at.Equal(a.at):
	case at.IsZero():
		a.timer.Stop()
	case a.timer == nil:
		a.timer = time.AfterFunc(time.Until(at), a.Ring)
	default:
		a.timer.Reset(time.Until(at))
	}
	a.at = at
}

// Earliest returns the earlier of two times, where the zero time means never.
func Earliest(a, b time.Time) time.Time {
	if a.IsZero() || (!b.IsZero() && b.Before(a)) {
		return b
	}
	return a
}

// Due reports whether at has come, where the zero time means never.
func Due(at, now time.Time) bool { return !at.IsZero() && !now.Before(at) }
