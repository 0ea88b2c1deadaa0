package players

import (
	"slices"
	"sync"
)

// locks lets one accept at a time involve a player, so that a burst of them cannot pass the limit on running matches.
type locks struct {
	held sync.Map // player id to a channel that closes on release
}

// hold waits for the players, in a fixed order, and returns what releases them.
func (l *locks) hold(players ...string) (release func()) {
	players = slices.Compact(slices.Sorted(slices.Values(players)))
	released := make(chan struct{})
	for _, player := range players {
		for {
			other, taken := l.held.LoadOrStore(player, released)
			if !taken {
				break
			}
			<-other.(chan struct{})
		}
	}
	return func() {
		for _, player := range players {
			l.held.Delete(player)
		}
		close(released)
	}
}
