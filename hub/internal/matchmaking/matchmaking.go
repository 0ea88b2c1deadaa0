// Package matchmaking brings players together: by challenge, by invite and by the queue for a quick match.
package matchmaking

import (
	"context"
	"time"

	"github.com/throwdown-games/throwdown/hub/internal/backend"
	"github.com/throwdown-games/throwdown/hub/internal/loop"
	"github.com/throwdown-games/throwdown/hub/internal/players"
	"github.com/throwdown-games/throwdown/hub/internal/room/core"
	"github.com/throwdown-games/throwdown/hub/internal/room/roomstore"
	"github.com/throwdown-games/throwdown/hub/internal/store"
	"github.com/throwdown-games/throwdown/hub/internal/topic"
)

// usedLinkKept is how long an expired challenge can still say what became of it.
const usedLinkKept = 24 * time.Hour

// Service makes matches. Its methods wait for the store, so no loop may call them.
type Service struct {
	Store      store.Store
	Backend    backend.Backend
	Players    *players.Service
	Games      roomstore.Games
	Topics     *topic.Kinds
	Background *loop.Group
	Retention  time.Duration
}

// StartMatch makes a match's room, unless it exists, and puts it on its players' lists.
// Once the room is made it will reach those lists, whatever the error.
func (s *Service) StartMatch(ctx context.Context, id string, plan core.Plan) error {
	room, err := roomstore.Create(ctx, s.Store, id, plan)
	if err != nil {
		return err
	}
	err = s.Players.List(ctx, id, room)
	if err != nil {
		s.Players.Announce(id, room)
	}
	return err
}

// Repair finishes, in the background, whatever a crash left half done for a player who has connected.
func (s *Service) Repair(player *players.Player) {
	for id := range player.Challenges {
		s.Background.Go(func(ctx context.Context) { _ = s.settle(ctx, id) }) // tried again on the next visit
	}
}

// Sweep deletes old challenges, and returns how many.
func (s *Service) Sweep(ctx context.Context, pass store.Pass) (int, error) {
	kept := min(usedLinkKept, s.Retention)
	pass.Last = pass.Last.Add(-inviteLife) // one expires up to that long after it is written
	return challenges.Sweep(ctx, s.Store, pass, kept, func(_ string, c *challenge) bool { return pass.Now.Sub(c.Expires) > kept })
}

// Check is the [store.Checker] of challenges.
func Check(ctx context.Context, s store.Store, key string) error {
	return challenges.Check(ctx, s, key)
}
