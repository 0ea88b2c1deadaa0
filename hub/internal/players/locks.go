package players

import (
	"context"
	"slices"
	"sync"
)

// locks lets one accept at a time involve a player, so that a burst of them cannot pass the limit on running matches.
type locks struct {
	held sync.Map // player id to a channel that closes on release
}

// hold waits for the players, in a fixed order, and returns what releases them.
func (s *Service) hold(ctx context.Context, players ...string) (release func()) {
	players = slices.Compact(slices.Sorted(slices.Values(players)))
	releases := []func(){s.accepting.hold(players)}
	if s.Reserve != nil {
		for _, player := range players {
			releases = append(releases, s.Reserve(ctx, player))
		}
	}
	return func() {
		for _, release := range slices.Backward(releases) {
			release()
		}
	}
}

func (l *locks) hold(players []string) (release func()) {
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
