package matchmaking

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/hub/internal/ids"
	"github.com/throwdown-games/throwdown/hub/internal/players"
	"github.com/throwdown-games/throwdown/hub/internal/room/core"
	"github.com/throwdown-games/throwdown/hub/internal/store"
)

// settleSurely is settle that, if it fails, goes on in the background.
func (s *Service) settleSurely(ctx context.Context, id string, former ...string) error {
	err := s.settle(ctx, id, former...)
	if err != nil {
		s.Players.Eventually(func(ctx context.Context) error { return s.settle(ctx, id, former...) })
	}
	return err
}

// settle makes a challenge's match and the lists of its players, and of former ones, agree with it.
func (s *Service) settle(ctx context.Context, id string, former ...string) error {
	for settled := store.Rev(0); ; {
		c, rev, err := s.challenge(ctx, id)
		if err != nil || rev == settled {
			return err
		}
		parties := append([]string{c.From}, c.Joined...)
		if c.Status == wire.Accepted {
			game, hosted := s.Games[c.Game]
			if !hosted {
				return fmt.Errorf("%w: the game %q is not hosted here", store.ErrDamaged, c.Game)
			}
			return s.StartMatch(ctx, ids.Derive(id), core.Plan{Game: game, Options: c.Options, Players: parties, Challenge: id})
		}
		if c.To != "" {
			parties = append(parties, c.To)
		}
		if err := s.list(ctx, id, c, parties, former); err != nil {
			return err
		}
		settled = rev // and look again, in case it changed while the lists were being written
	}
}

func (s *Service) list(ctx context.Context, id string, c *challenge, parties, former []string) error {
	everyone := slices.Compact(slices.Sorted(slices.Values(slices.Concat(parties, former))))
	return s.Players.UpdateAll(ctx, everyone, func(player string, p *players.Player) error {
		belongs := c.status() == wire.Open && slices.Contains(parties, player)
		switch _, listed := p.Challenges[id]; {
		case listed == belongs:
			return store.ErrUnchanged
		case belongs:
			// It may be missing because it has just been withdrawn, and must not come back even for a moment.
			if now, _, err := s.challenge(ctx, id); err != nil || now.status() != wire.Open {
				return cmp.Or(err, store.ErrUnchanged)
			}
			p.Challenges[id] = c.offer()
		default:
			delete(p.Challenges, id)
		}
		return nil
	})
}

// settleIfListed settles a new challenge, unless it never reached its maker's list.
func (s *Service) settleIfListed(ctx context.Context, from, id string) error {
	maker, _, err := s.Players.Get(ctx, from)
	if err != nil {
		return err
	}
	if _, listed := maker.Challenges[id]; !listed {
		return nil
	}
	return s.settle(ctx, id)
}
