package matchmaking

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/hub/internal/ids"
	"github.com/throwdown-games/throwdown/hub/internal/players"
	"github.com/throwdown-games/throwdown/hub/internal/store"
)

// Accept takes a seat in a challenge, and returns the id of its match, which exists once all seats are taken.
func (s *Service) Accept(ctx context.Context, player, id string) (string, error) {
	c, _, err := s.challenge(ctx, id)
	if errors.Is(err, errNoChallenge) {
		return s.join(ctx, player, id)
	} else if err != nil {
		return "", err
	}
	// One accept at a time may involve a player, so that a burst of them cannot pass the limit on running matches.
	for _, involved := range slices.Compact(slices.Sorted(slices.Values([]string{player, c.From}))) {
		defer s.Backend.Lock(ctx, "accepting."+involved)()
	}
	c, _, err = s.challenge(ctx, id)
	if err != nil {
		return "", err
	}
	if slices.Contains(c.Joined, player) {
		return s.conclude(ctx, id, "")
	}
	own, err := s.checkAccept(ctx, player, c)
	if err != nil {
		return "", err
	}
	// When two players accept each other's challenges at once, both write to the
	// lower id first. Whoever gets there decides which of the two is played.
	if own != "" && own < id && c.To != "" {
		status, err := s.withdraw(ctx, own)
		if err != nil {
			return "", err
		}
		if status == wire.Accepted {
			_, err := s.conclude(ctx, own, id)
			return "", cmp.Or(err, wire.ErrNotAllowed.Errorf("This challenge has been withdrawn: its maker accepted yours."))
		}
	}
	if _, err := s.decide(ctx, id, func(c *challenge) error { return c.join(player) }); err != nil {
		return "", err
	}
	return s.conclude(ctx, id, own)
}

// conclude withdraws the challenge that crossed an accepted one, if any, and only then starts the match.
func (s *Service) conclude(ctx context.Context, accepted, crossed string) (string, error) {
	var withdrawErr error
	if crossed != "" {
		_, withdrawErr = s.withdraw(ctx, crossed)
	}
	return ids.Derive(accepted), cmp.Or(s.settleSurely(ctx, accepted), withdrawErr)
}

// checkAccept also returns the player's own challenge to the maker, if there is one.
func (s *Service) checkAccept(ctx context.Context, player string, c *challenge) (own string, err error) {
	if err := c.admits(player); err != nil {
		return "", err
	}
	acceptor, _, err := s.Players.Get(ctx, player)
	if err != nil {
		return "", err
	}
	if err := s.Players.OtherMayPlay(ctx, c.From); err != nil {
		return "", err
	}
	acceptor.Tidy(time.Now())
	own, _ = challengeTo(acceptor, player, c.From)
	return own, acceptor.MayPlay()
}

func (c *challenge) admits(player string) error {
	switch {
	case player == c.From:
		return wire.ErrNotAllowed.Errorf("You cannot accept your own challenge.")
	case c.To != "" && c.To != player:
		return wire.ErrNotAllowed.Errorf("This challenge is for someone else.")
	}
	return c.checkOpen()
}

func (c *challenge) checkOpen() error {
	switch status := c.status(); status {
	case wire.Open:
		return nil
	case wire.Expired:
		return wire.ErrNotAllowed.Errorf("This challenge has expired.")
	default:
		return wire.ErrNotAllowed.Errorf("This challenge has already been %s.", status)
	}
}

func (c *challenge) join(player string) error {
	if slices.Contains(c.Joined, player) {
		return store.ErrUnchanged
	}
	if err := c.admits(player); err != nil {
		return err
	}
	c.Joined = append(c.Joined, player)
	if len(c.Joined) == c.Seats-1 {
		c.Status = wire.Accepted
	}
	return nil
}

// Decline refuses a challenge. From its maker it withdraws it, and from one who has joined an invite that is not yet full it frees their seat.
func (s *Service) Decline(ctx context.Context, player, id string) error {
	_, err := s.decide(ctx, id, func(c *challenge) error {
		if player != c.From && player != c.To && !slices.Contains(c.Joined, player) {
			return wire.ErrNotAllowed.Errorf("This challenge is not yours to decline.")
		}
		if err := c.checkOpen(); err != nil {
			return err
		}
		switch player {
		case c.From:
			c.Status = wire.Withdrawn
		case c.To:
			c.Status = wire.Declined
		default:
			c.Joined = slices.DeleteFunc(c.Joined, func(joined string) bool { return joined == player })
		}
		return nil
	})
	if err != nil {
		return err
	}
	return s.settleSurely(ctx, id, player)
}

// DeclineAll declines every challenge on a player's list. One that has just been accepted becomes a match there.
func (s *Service) DeclineAll(ctx context.Context, player string) error {
	p, _, err := s.Players.Get(ctx, player)
	if err != nil {
		return err
	}
	for id := range p.Challenges {
		err := s.Decline(ctx, player, id)
		if errors.Is(err, wire.ErrNotAllowed) {
			err = s.settle(ctx, id)
		}
		if players.InDoubt(err) && !errors.Is(err, store.ErrDamaged) {
			return err
		}
	}
	return nil
}

// withdraw closes a challenge if it is still open, and returns what became of it.
func (s *Service) withdraw(ctx context.Context, id string) (wire.ChallengeStatus, error) {
	c, err := s.decide(ctx, id, func(c *challenge) error {
		if c.status() != wire.Open {
			return store.ErrUnchanged
		}
		c.Status = wire.Withdrawn
		return nil
	})
	if err != nil {
		return "", err
	}
	if c.Status == wire.Accepted {
		return c.Status, nil // whoever accepted it settles it
	}
	return c.Status, s.settleSurely(ctx, id)
}

func (s *Service) decide(ctx context.Context, id string, change func(*challenge) error) (*challenge, error) {
	c, _, err := challenges.Update(ctx, s.Store, id, func(c *challenge) error {
		if c.Status == "" {
			return errNoChallenge
		}
		return change(c)
	})
	if players.InDoubt(err) {
		s.Players.Eventually(func(ctx context.Context) error { return s.settle(ctx, id) })
	}
	return c, err
}
