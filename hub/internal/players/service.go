package players

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/hub/internal/backend"
	"github.com/throwdown-games/throwdown/hub/internal/loop"
	"github.com/throwdown-games/throwdown/hub/internal/names"
	"github.com/throwdown-games/throwdown/hub/internal/store"
)

// Service reads and changes players. Those of its methods that take a context wait for the store.
type Service struct {
	store      store.Store
	backend    backend.Backend
	background *loop.Group
	repairing  context.Context //nolint:containedctx // the lifetime of a repair that has begun
	retention  time.Duration   // of an absent player
	policy     names.Policy
	missed     chan struct{}

	subscribing sync.Mutex // which may be held for as long as the backend takes

	mu            sync.Mutex
	subscriptions map[string]*subscription
	followed      map[string]*followedName
}

// Start returns a service that works until background stops.
func Start(players store.Store, b backend.Backend, background *loop.Group, retention time.Duration, policy names.Policy) *Service {
	s := &Service{
		store: players, backend: b, background: background, retention: retention, policy: policy, missed: make(chan struct{}, 1),
		repairing: loop.Outlive(background.Context(), time.Second), subscriptions: map[string]*subscription{}, followed: map[string]*followedName{},
	}
	b.Subscribe(renames, s.receiveRename)
	background.Go(s.catchUp)
	return s
}

// Get returns a player. One who has never done anything is not stored, and has revision 0.
func (s *Service) Get(ctx context.Context, id string) (*Player, store.Rev, error) {
	player, rev, err := documents.Get(ctx, s.store, id)
	if errors.Is(err, store.ErrNotFound) {
		return &Player{}, 0, nil
	}
	return player, rev, err
}

// InDoubt reports whether err is the store's, so that the write may have gone through all the same.
func InDoubt(err error) bool {
	_, refused := errors.AsType[*wire.Error](err)
	return err != nil && !refused
}

// Update changes a player, and returns once their connections here have been sent the result. It spreads what
// the store holds even if there was nothing to write or the write failed, since one that seems to fail may have gone through.
// A tombstone is left as it is.
func (s *Service) Update(ctx context.Context, id string, change func(*Player) error) error {
	return s.update(ctx, id, func(p *Player) error {
		if p.buried() {
			return store.ErrUnchanged
		}
		return change(p)
	})
}

func (s *Service) update(ctx context.Context, id string, change func(*Player) error) error {
	renamed := false
	player, rev, err := documents.Update(ctx, s.store, id, func(p *Player) error {
		now, name := time.Now(), p.NameOf(id)
		p.Tidy(now)
		if p.Seen.IsZero() && !p.Deleted {
			p.Seen = now
		}
		err := change(p)
		renamed = renamed || p.NameOf(id) != name || p.Barred() != "" // or a retry would tell no other node
		return err
	})
	reread := func(ctx context.Context) error {
		player, rev, err := s.Get(ctx, id)
		if err == nil {
			s.spread(id, player, rev, renamed)
		}
		return err
	}
	if err == nil {
		s.spread(id, player, rev, renamed)
	} else if InDoubt(err) && reread(ctx) != nil {
		s.Eventually(reread)
	}
	return err
}

// UpdateAll changes several players at once, so that they share a commit. A damaged one spoils no other.
func (s *Service) UpdateAll(ctx context.Context, ids []string, change func(id string, p *Player) error) error {
	errs := make([]error, len(ids))
	var all sync.WaitGroup
	for i, id := range ids {
		all.Go(func() {
			if err := s.Update(ctx, id, func(p *Player) error { return change(id, p) }); !errors.Is(err, store.ErrDamaged) {
				errs[i] = err
			}
		})
	}
	all.Wait()
	return errors.Join(errs...)
}

// Eventually runs a repair in the background until the store takes it. A server that stops lets it finish its attempt.
func (s *Service) Eventually(repair func(context.Context) error) {
	s.background.Go(func(ctx context.Context) {
		persist(ctx, func(context.Context) error { return repair(s.repairing) })
	})
}

func persist(ctx context.Context, repair func(context.Context) error) {
	for {
		err := repair(ctx)
		if !InDoubt(err) || errors.Is(err, store.ErrDamaged) || !loop.Pause(ctx, time.Second) {
			return
		}
	}
}
