package players

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/hub/internal/loop"
	"github.com/throwdown-games/throwdown/hub/internal/store"
)

// Service changes players and challenges. Its methods wait for the store, so no loop may call them.
type Service struct {
	Store      store.Store
	Games      map[string]engine.Game
	Background *loop.Group
	// Retention is how long an absent player is kept.
	Retention time.Duration

	// Changed is told each new revision of a player, and returns once their connections have been sent it.
	Changed func(id string, player *Player, rev store.Rev)
	// Online reports whether a player is connected.
	Online func(id string) bool

	// Reserve, if set, keeps other nodes from accepting for a player until release, as accepting does here.
	Reserve func(ctx context.Context, player string) (release func())

	accepting locks
}

// Get returns a player. One who has never done anything is not stored, and has revision 0.
func (s *Service) Get(ctx context.Context, id string) (*Player, store.Rev, error) {
	player, rev, err := documents.Get(ctx, s.Store, id)
	if errors.Is(err, store.ErrNotFound) {
		return &Player{}, 0, nil
	}
	return player, rev, err
}

// Name returns a player's name, or their generated one if they cannot be read.
func (s *Service) Name(ctx context.Context, id string) string {
	player, _, err := s.Get(ctx, id)
	if err != nil {
		player = &Player{}
	}
	return player.NameOf(id)
}

// inDoubt reports whether err is the store's, so that the write may have gone through all the same.
func inDoubt(err error) bool {
	_, refused := errors.AsType[*wire.Error](err)
	return err != nil && !refused
}

// update changes a player. It reports what the store holds even if there was
// nothing to write or the write failed, since one that seems to fail may have gone through.
func (s *Service) update(ctx context.Context, id string, change func(*Player) error) error {
	player, rev, err := documents.Update(ctx, s.Store, id, func(p *Player) error {
		now := time.Now()
		p.tidy(now)
		if p.Seen.IsZero() {
			p.Seen = now
		}
		return change(p)
	})
	if err == nil {
		s.Changed(id, player, rev)
	} else if inDoubt(err) {
		if s.Reread(ctx, id) != nil {
			s.eventually(func(ctx context.Context) error { return s.Reread(ctx, id) })
		}
	}
	return err
}

// Reread tells Changed what the store holds of a player.
func (s *Service) Reread(ctx context.Context, id string) error {
	player, rev, err := s.Get(ctx, id)
	if err == nil {
		s.Changed(id, player, rev)
	}
	return err
}

// updateAll changes several players at once, so that they share a commit. A damaged one spoils no other.
func (s *Service) updateAll(ctx context.Context, ids []string, change func(id string, p *Player) error) error {
	errs := make([]error, len(ids))
	var all sync.WaitGroup
	for i, id := range ids {
		all.Go(func() {
			if err := s.update(ctx, id, func(p *Player) error { return change(id, p) }); !errors.Is(err, store.ErrDamaged) {
				errs[i] = err
			}
		})
	}
	all.Wait()
	return errors.Join(errs...)
}

// eventually runs a repair in the background until the store takes it.
func (s *Service) eventually(repair func(context.Context) error) {
	s.Background.Go(func(ctx context.Context) {
		for {
			err := repair(ctx)
			if err == nil || errors.Is(err, store.ErrDamaged) || errors.Is(err, errNoChallenge) || !loop.Pause(ctx, time.Second) {
				return
			}
		}
	})
}

// Arrived finishes whatever a crash left half done for a player who has connected.
func (s *Service) Arrived(id string, player *Player) {
	for challenge := range player.Challenges {
		s.Background.Go(func(ctx context.Context) { _ = s.settle(ctx, challenge) }) // tried again on the next visit
	}
	if others := player.acquaintances(id); len(others) > 0 {
		s.Background.Go(func(ctx context.Context) { _ = s.learnNames(ctx, []string{id}, others) }) // likewise
	}
	s.Visited(id, player)
}

// Visited notes that a stored player has come or gone, which keeps them from expiring.
func (s *Service) Visited(id string, player *Player) {
	if player.Seen.IsZero() || time.Since(player.Seen) < s.seenSlack() {
		return
	}
	s.Background.Go(func(ctx context.Context) { _ = s.touch(ctx, id) }) // tried again on the next visit
}

// seenSlack is how stale Seen may get, so that a wave of reconnects is no wave of writes.
func (s *Service) seenSlack() time.Duration { return s.Retention / 30 }

func (s *Service) touch(ctx context.Context, id string) error {
	return s.update(ctx, id, func(p *Player) error {
		p.Seen = time.Now()
		return nil
	})
}
