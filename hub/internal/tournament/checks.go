package tournament

import (
	"context"
	"errors"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/hub/internal/op"
	"github.com/throwdown-games/throwdown/hub/internal/room"
	roomcore "github.com/throwdown-games/throwdown/hub/internal/room/core"
	"github.com/throwdown-games/throwdown/hub/internal/room/roomstore"
	"github.com/throwdown-games/throwdown/hub/internal/store"
	"github.com/throwdown-games/throwdown/hub/internal/topic"
	"github.com/throwdown-games/throwdown/hub/internal/tournament/core"
)

// check carries out a [core.Check].
func (s *Service) check(ctx context.Context, plan roomcore.Plan, check core.Check) core.Checked {
	var result *wire.Result
	err := s.prepare(ctx, plan, check)
	if err == nil {
		result, err = s.resultOf(ctx, check.Room)
	}
	switch {
	case errors.Is(err, store.ErrNotFound) || errors.Is(err, store.ErrDamaged):
		s.Log.Warn("a tournament's match is lost, and gives no points", "tournament", plan.Tournament, "room", check.Room, "error", err)
		return core.Checked{Room: check.Room, Lost: true}
	case err != nil:
		return core.Checked{Room: check.Room, Err: err}
	}
	return core.Checked{Room: check.Room, Result: result}
}

// resultOf looks in the store first, so that polling loads no room that is still being played.
func (s *Service) resultOf(ctx context.Context, id string) (*wire.Result, error) {
	doc, _, err := roomstore.Get(ctx, s.Store, id)
	if err != nil || doc.Result == nil {
		return nil, err
	}
	summary, err := room.Describe(ctx, s.Topics, id)
	return summary.Result, err
}

func (s *Service) prepare(ctx context.Context, plan roomcore.Plan, check core.Check) error {
	if check.Players != nil {
		plan.Players, plan.Masked = check.Players, check.Masked
		if err := s.Matchmaking.StartMatch(ctx, check.Room, plan); err != nil {
			return err
		}
	}
	for _, player := range check.Removed {
		if err := s.Topics.Ask(ctx, check.Room, &topic.Request{Op: op.Expel, Player: player}); err != nil {
			return err
		}
	}
	if check.End {
		return s.Topics.Ask(ctx, check.Room, &topic.Request{Op: op.End})
	}
	return nil
}
