package loop

import "runtime"

// Crew lends goroutines to loops that are mostly asleep. A goroutine of its own would be a fifth of a
// game's memory and half of what the collector scans, and a new one for each turn would have to grow its stack.
type Crew struct{ idle chan func() }

// NewCrew starts a few goroutines, which end at Dismiss.
func NewCrew() *Crew {
	c := &Crew{idle: make(chan func())}
	for range 4 * runtime.GOMAXPROCS(0) {
		go func() {
			for work := range c.idle {
				work()
			}
		}()
	}
	return c
}

// Go runs work at once: on a new goroutine if the crew is busy, so that slow work holds up no other.
func (c *Crew) Go(work func()) {
	select {
	case c.idle <- work:
	default:
		go work()
	}
}

// Dismiss must come after the last Go.
func (c *Crew) Dismiss() { close(c.idle) }
