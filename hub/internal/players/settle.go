package players

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/hub/internal/ids"
	"github.com/throwdown-games/throwdown/hub/internal/room"
	"github.com/throwdown-games/throwdown/hub/internal/store"
)

// settleSurely is settle that, if it fails, goes on in the background.
func (s *Service) settleSurely(ctx context.Context, id string, former ...string) error {
	err := s.settle(ctx, id, former...)
	if err != nil {
		s.eventually(func(ctx context.Context) error { return s.settle(ctx, id, former...) })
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
		players := append([]string{c.From}, c.Joined...)
		if c.Status == wire.Accepted {
			game, hosted := s.Games[c.Game]
			if !hosted {
				return fmt.Errorf("%w: the game %q is not hosted here", store.ErrDamaged, c.Game)
			}
			_, err = s.StartMatch(ctx, room.Plan{ID: ids.Derive(id), Game: game, Options: c.Options, Players: players, Challenge: id})
			return err
		}
		if c.To != "" {
			players = append(players, c.To)
		}
		if err := s.list(ctx, id, c, players, former); err != nil {
			return err
		}
		settled = rev // and look again, in case it changed while the lists were being written
	}
}

func (s *Service) list(ctx context.Context, id string, c *challenge, players, former []string) error {
	o := s.offer(ctx, c)
	defer s.catchRenames(ctx, o.names(), players)
	everyone := slices.Compact(slices.Sorted(slices.Values(slices.Concat(players, former))))
	return s.updateAll(ctx, everyone, func(player string, p *Player) error {
		belongs := c.status() == wire.Open && slices.Contains(players, player)
		switch _, listed := p.Challenges[id]; {
		case listed == belongs:
			return store.ErrUnchanged
		case belongs:
			// It may be missing because it has just been withdrawn, and must not come back even for a moment.
			if now, _, err := s.challenge(ctx, id); err != nil || now.status() != wire.Open {
				return cmp.Or(err, store.ErrUnchanged)
			}
			p.Challenges[id] = o
		default:
			delete(p.Challenges, id)
		}
		return nil
	})
}

// settleIfListed settles a new challenge, unless it never reached its maker's list.
func (s *Service) settleIfListed(ctx context.Context, from, id string) error {
	maker, _, err := s.Get(ctx, from)
	if err != nil {
		return err
	}
	if _, listed := maker.Challenges[id]; !listed {
		return nil
	}
	return s.settle(ctx, id)
}
