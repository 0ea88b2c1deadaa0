package players

import (
	"context"
	"errors"
	"time"

	"github.com/throwdown-games/throwdown/hub/internal/room"
)

// usedLinkKept is how long an expired challenge can still say what became of it.
const usedLinkKept = 24 * time.Hour

// Sweep deletes the players who have been away for the retention time, old
// challenges, and the old rooms that nobody lists. It returns how many.
func (s *Service) Sweep(ctx context.Context, now time.Time) (int, error) {
	players, playersErr := documents.Sweep(ctx, s.Store, func(id string, p *Player) bool {
		away := now.Sub(p.Seen) - s.seenSlack()
		if away > 0 && s.Online(id) {
			_ = s.touch(ctx, id) // tried again on the next sweep
			return false
		}
		return away > s.Retention
	})
	offers, offersErr := challenges.Sweep(ctx, s.Store, func(_ string, c *challenge) bool {
		return now.Sub(c.Expires) > min(usedLinkKept, s.Retention)
	})
	rooms, roomsErr := room.Sweep(ctx, s.Store, now.Add(-s.Retention), func(id string, summary room.Summary) bool {
		for _, seat := range summary.Seats {
			p, _, err := s.Get(ctx, seat.Player)
			if err != nil {
				return true
			}
			me, _ := p.View(seat.Player, now)
			if _, listed := me.Rooms[id]; listed {
				return true
			}
		}
		return false
	})
	return players + offers + rooms, errors.Join(playersErr, offersErr, roomsErr)
}
