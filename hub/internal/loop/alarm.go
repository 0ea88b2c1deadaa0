package loop

import (
	"context"
	"time"
)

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

// Signal wakes the receiver of a channel that has one place, without waiting. Signals that it has yet to take count as one.
func Signal(wake chan<- struct{}) {
	select {
	case wake <- struct{}{}:
	default:
	}
}

// Await waits for a Signal, and reports false if ctx ended first.
func Await(ctx context.Context, wake <-chan struct{}) bool {
	select {
	case <-wake:
		return true
	case <-ctx.Done():
		return false
	}
}
