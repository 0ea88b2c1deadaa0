package moderation

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/hub/internal/loop"
	"github.com/throwdown-games/throwdown/hub/internal/op"
	"github.com/throwdown-games/throwdown/hub/internal/players"
	"github.com/throwdown-games/throwdown/hub/internal/store"
	"github.com/throwdown-games/throwdown/hub/internal/topic"
)

const (
	// lingers is how long a sanction is kept, to be enforced once more. By then a match or a record that was on its way to the store is there.
	lingers   = 3 * store.Timeout
	tendEvery = 15 * time.Second
)

// sanction is what has been decided about a player, under their id. All that follows from it is safe to repeat.
type sanction struct {
	Ban    *bool     `json:"ban,omitempty"`
	Delete bool      `json:"delete,omitempty"`
	At     time.Time `json:"at"`
}

var sanctions = store.Kind[sanction]{Name: "sanction", Version: 1}

// impose stores a decision and enforces it. Once it is stored, it takes effect whatever the error.
func (s *Service) impose(ctx context.Context, id string, decide func(*sanction)) error {
	_, _, err := sanctions.Update(ctx, s.Store, id, func(d *sanction) error {
		decide(d)
		d.At = time.Now()
		return nil
	})
	if err == nil {
		err = s.enforce(ctx, id)
	}
	if err != nil {
		s.Players.Eventually(func(ctx context.Context) error { return s.enforce(ctx, id) })
	}
	return err
}

// enforce carries out a player's sanction, if they have one, and removes it if it has lingered.
func (s *Service) enforce(ctx context.Context, id string) error {
	for enforced := store.Rev(0); ; {
		d, rev, err := sanctions.Get(ctx, s.Store, id)
		switch {
		case errors.Is(err, store.ErrNotFound):
			return nil
		case err != nil:
			return err
		case rev == enforced:
			return s.retire(ctx, id, d, rev)
		}
		if err := s.apply(ctx, id, d); err != nil {
			return err
		}
		enforced = rev // and look again, in case another operator has decided otherwise meanwhile
	}
}

func (s *Service) apply(ctx context.Context, id string, d *sanction) (err error) {
	if d.Ban != nil {
		err = errors.Join(s.Players.SetBanned(ctx, id, *d.Ban), s.listBan(ctx, id, *d.Ban))
	}
	if err == nil && d.Delete {
		err = s.Players.MarkDeleted(ctx, id)
	}
	if err != nil || (!d.Delete && !*d.Ban) {
		return err
	}
	err = s.expel(ctx, id)
	if d.Delete { // last, since a forfeit makes a record
		err = errors.Join(err, s.Archive.Erase(ctx, id))
	}
	if err != nil { // as text, or a room's refusal would pass for a refusal of the action
		return fmt.Errorf("the player is shut out, and the rest will follow: %s", err.Error())
	}
	return nil
}

// expel takes a player out of the queue, their challenges, rooms and tournaments, in the order in which one can lead to the next.
func (s *Service) expel(ctx context.Context, id string) error {
	if err := s.Queue.Leave(ctx, id, ""); players.InDoubt(err) {
		return err
	}
	if err := s.Matchmaking.DeclineAll(ctx, id); err != nil {
		return err
	}
	player, _, err := s.Players.Get(ctx, id)
	if err != nil {
		return err
	}
	places := player.Places()
	errs := make([]error, len(places))
	var all sync.WaitGroup
	for i, place := range places {
		all.Go(func() {
			err := s.ask(ctx, place, &topic.Request{Op: op.Expel, Player: id})
			if !errors.Is(err, wire.ErrNotFound) && !errors.Is(err, store.ErrDamaged) {
				errs[i] = err
			}
		})
	}
	all.Wait()
	return errors.Join(errs...)
}

func (s *Service) retire(ctx context.Context, id string, d *sanction, rev store.Rev) error {
	if time.Since(d.At) < lingers {
		return nil
	}
	if d.Delete {
		if err := s.Players.Bury(ctx, id); err != nil {
			return err
		}
	}
	if err := sanctions.Delete(ctx, s.Store, id, rev); !errors.Is(err, store.ErrConflict) && !errors.Is(err, store.ErrNotFound) {
		return err
	}
	return nil
}

// tend finishes what a crash or a dead node has left undone, until ctx ends.
func (s *Service) tend(ctx context.Context) {
	for wait := time.Duration(0); loop.Pause(ctx, wait); wait = tendEvery {
		if !s.Backend.Leads() {
			continue
		}
		_ = s.Store.Keys(ctx, sanctions.Key(""), func(key string) error { // a failure is tried again
			id, _ := sanctions.ID(key)
			if err := s.enforce(ctx, id); err != nil && ctx.Err() == nil {
				s.Log.Warn("cannot finish a ban or a deletion yet", "player", id, "error", err)
			}
			return ctx.Err()
		})
	}
}
