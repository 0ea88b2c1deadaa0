package players

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/throwdown-games/throwdown/hub/internal/room/core"
	"github.com/throwdown-games/throwdown/hub/internal/room/roomstore"
	"github.com/throwdown-games/throwdown/hub/internal/store"
)

// Visited notes that a stored player has come or gone, which keeps them from expiring. It does not wait.
func (s *Service) Visited(id string, player *Player) {
	if !player.Seen.IsZero() && time.Since(player.Seen) >= s.seenSlack() {
		s.background.Go(func(ctx context.Context) { s.touch(ctx, id) })
	}
}

// seenSlack is how stale Seen may get, so that a wave of reconnects is no wave of writes.
func (s *Service) seenSlack() time.Duration { return s.retention / 30 }

func (s *Service) touch(ctx context.Context, id string) {
	_ = s.Update(ctx, id, func(p *Player) error { // tried again on the next visit or sweep
		p.Seen = time.Now()
		return nil
	})
}

// touchIfOnline keeps a player who never leaves from looking long gone after a crash.
func (s *Service) touchIfOnline(ctx context.Context, id string) bool {
	online := s.Online(ctx, id)
	if online {
		s.touch(ctx, id)
	}
	return online
}

// Sweep deletes the players who have been away for the retention time and are not barred, and the old rooms that nobody lists. It returns how many.
func (s *Service) Sweep(ctx context.Context, pass store.Pass) (int, error) {
	now, slack := pass.Now, s.seenSlack()
	stayErr := s.store.Aged(ctx, documents.Key(""), pass.Last.Add(-slack), now.Add(-slack), func(key string) error {
		id, _ := documents.ID(key)
		s.touchIfOnline(ctx, id)
		return nil
	})
	players, playersErr := documents.Sweep(ctx, s.store, pass, s.retention+slack, func(id string, p *Player) bool {
		return p.Barred() == "" && now.Sub(p.Seen) > s.retention+slack && !s.touchIfOnline(ctx, id)
	})
	rooms, roomsErr := roomstore.Sweep(ctx, s.store, pass, s.retention, func(id string, room core.Summary) bool {
		return slices.ContainsFunc(room.Players(), func(player string) bool {
			p, _, err := s.Get(ctx, player)
			if err != nil {
				return true
			}
			p.Tidy(now)
			return p.GameOf(id) != "" && !p.Matches[id].Left
		})
	})
	return players + rooms, errors.Join(stayErr, playersErr, roomsErr)
}

// Check is the [store.Checker] of players.
func Check(ctx context.Context, s store.Store, key string) error { return documents.Check(ctx, s, key) }
