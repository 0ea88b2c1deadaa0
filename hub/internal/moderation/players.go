package moderation

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/hub/internal/players"
	"github.com/throwdown-games/throwdown/hub/internal/store"
)

// bans is an index. What shuts a player out is stored with the player.
var bans = store.Kind[struct{}]{Name: "ban", Version: 1}

var errNoPlayer = wire.ErrNotFound.Errorf("There is no such player.")

// find returns a player who is stored or online, and may be deleted.
func (s *Service) find(ctx context.Context, id string) (*players.Player, error) {
	player, rev, err := s.Players.Get(ctx, id)
	if err == nil && rev == 0 && !s.Players.Online(ctx, id) {
		return nil, errNoPlayer
	}
	return player, err
}

func (s *Service) checkAlive(ctx context.Context, id string) error {
	player, err := s.find(ctx, id)
	if err == nil && player.Deleted {
		return wire.ErrNotFound.Errorf("This player has been deleted.")
	}
	return err
}

// Rename gives a player a name, whatever the policy on names, or their generated one if it is blank.
func (s *Service) Rename(ctx context.Context, id, name string) error {
	if err := s.checkAlive(ctx, id); err != nil {
		return err
	}
	return s.logged("renamed a player", s.Players.Assign(ctx, id, name), "player", id) // with no name, which a deletion could not take back
}

// Ban closes a player's connections and refuses their next. They forfeit their matches, and lose their challenges.
func (s *Service) Ban(ctx context.Context, id string) error {
	if err := s.checkAlive(ctx, id); err != nil {
		return err
	}
	return s.logged("banned a player", s.impose(ctx, id, func(d *sanction) { d.Ban = new(true) }), "player", id)
}

// Unban lets a player connect again.
func (s *Service) Unban(ctx context.Context, id string) error {
	if _, err := s.find(ctx, id); err != nil {
		return err
	}
	return s.logged("unbanned a player", s.impose(ctx, id, func(d *sanction) { d.Ban = new(false) }), "player", id)
}

// Delete shuts a player out for good, as Ban does, and takes their name out of every view and record. A ban outlasts it.
func (s *Service) Delete(ctx context.Context, id string) error { return s.delete(ctx, id, "operator") }

// Forget is Delete at the player's own wish.
func (s *Service) Forget(ctx context.Context, id string) error { return s.delete(ctx, id, "player") }

func (s *Service) delete(ctx context.Context, id, by string) error {
	if _, err := s.find(ctx, id); err != nil {
		return err
	}
	return s.logged("deleted a player", s.impose(ctx, id, func(d *sanction) { d.Delete = true }), "player", id, "by", by)
}

// Banned returns the players who are banned, in the order of their names.
func (s *Service) Banned(ctx context.Context) ([]wire.Person, error) {
	banned := []wire.Person{}
	err := s.Store.Keys(ctx, bans.Key(""), func(key string) error {
		id, _ := bans.ID(key)
		player, _, err := s.Players.Get(ctx, id)
		if errors.Is(err, store.ErrDamaged) {
			return nil
		} else if err == nil && player.Banned {
			banned = append(banned, wire.Person{ID: id, Name: player.NameOf(id)})
		}
		return err
	})
	slices.SortFunc(banned, func(a, b wire.Person) int {
		return cmp.Or(strings.Compare(a.Name, b.Name), strings.Compare(a.ID, b.ID))
	})
	return banned, err
}

func (s *Service) listBan(ctx context.Context, id string, banned bool) error {
	_, rev, err := bans.Get(ctx, s.Store, id)
	switch missing := errors.Is(err, store.ErrNotFound); {
	case missing && banned:
		_, err = bans.Put(ctx, s.Store, id, &struct{}{}, 0)
	case err == nil && !banned:
		err = bans.Delete(ctx, s.Store, id, rev)
	}
	if errors.Is(err, store.ErrNotFound) || errors.Is(err, store.ErrConflict) { // so it is as it should be
		return nil
	}
	return err
}
