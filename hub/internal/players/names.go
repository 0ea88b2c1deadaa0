package players

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/throwdown-games/throwdown/hub/internal/names"
	"github.com/throwdown-games/throwdown/hub/internal/store"
)

// Follower shows the names of some players. Renamed must not wait.
type Follower interface{ Renamed(id, name string) }

// followedName is this node's copy of a name, which is stored only with its player.
type followedName struct {
	name      string // empty until it has been read
	rev       store.Rev
	followers []Follower
}

// rename goes to every node, since any may show the name.
type rename struct {
	Player string    `json:"player"`
	Name   string    `json:"name"`
	Rev    store.Rev `json:"rev"`
}

const renames = "renamed"

// Policy returns what players may call themselves.
func (s *Service) Policy() names.Policy { return s.policy }

// Admit brings a player who connects, as just read, into line with the policy on names, and with the host's
// own login if they came through it: they are stored under the name given there, if that is valid.
func (s *Service) Admit(ctx context.Context, id string, player *Player, user, name string) error {
	if player.Barred() != "" || (player.User == user && player.Hidden == s.hides(player)) {
		return nil
	}
	return s.Update(ctx, id, func(p *Player) error {
		if p.Deleted {
			return store.ErrUnchanged
		}
		if p.User != user && p.Name == "" {
			p.Name, _ = names.Clean(name)
		}
		p.User, p.Hidden = user, s.hides(p)
		return nil
	})
}

func (s *Service) hides(p *Player) bool {
	if p.Name == "" || p.Assigned {
		return false
	}
	return s.policy.GeneratedOnly || s.policy.CheckText(p.Name) != nil
}

// Rename sets the name that a player has chosen.
func (s *Service) Rename(ctx context.Context, id, typed string) error {
	name, err := s.policy.Name(typed)
	if err != nil {
		return err
	}
	return s.setName(ctx, id, name, false)
}

// Assign sets a name that the policy has no say in or, if it is blank, the generated one.
func (s *Service) Assign(ctx context.Context, id, typed string) error {
	name, err := names.Clean(typed)
	if err != nil && strings.TrimSpace(typed) != "" {
		return err
	}
	return s.setName(ctx, id, name, name != "")
}

// DropChosenName gives a player back the generated name, unless an operator has given them theirs.
func (s *Service) DropChosenName(ctx context.Context, id string) error {
	return s.Update(ctx, id, func(p *Player) error {
		if p.Name == "" || p.Assigned {
			return store.ErrUnchanged
		}
		p.Name, p.Hidden = "", false
		return nil
	})
}

func (s *Service) setName(ctx context.Context, id, name string, assigned bool) error {
	return s.Update(ctx, id, func(p *Player) error {
		if p.Deleted || (p.Name == name && p.Assigned == assigned && !p.Hidden) {
			return store.ErrUnchanged
		}
		p.Name, p.Assigned, p.Hidden = name, assigned, false
		return nil
	})
}

// StoredName reads a player's name, which is "" for one who is not stored.
func (s *Service) StoredName(ctx context.Context, id string) (string, error) {
	player, rev, err := s.Get(ctx, id)
	if rev == 0 {
		return "", err
	}
	return player.NameOf(id), nil
}

// FollowNames tells follower of each change to some players' names, until UnfollowNames. It does not wait, and
// returns a function that does: until Name knows them all, or the store has failed and they are left for later.
func (s *Service) FollowNames(ctx context.Context, follower Follower, ids ...string) (wait func()) {
	var reads sync.WaitGroup
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, id := range ids {
		if s.followed[id] == nil {
			s.followed[id] = &followedName{}
			if sub := s.subscriptions[id]; sub != nil {
				s.followed[id].name, s.followed[id].rev = sub.name, sub.nameRev
			}
		}
		s.followed[id].followers = append(s.followed[id].followers, follower)
		if s.followed[id].name == "" {
			reads.Go(func() { s.readName(ctx, id) })
		}
	}
	return reads.Wait
}

func (s *Service) readName(ctx context.Context, id string) {
	switch player, rev, err := s.Get(ctx, id); {
	case err == nil:
		s.learn(rename{id, player.NameOf(id), rev})
	case !errors.Is(err, store.ErrDamaged):
		s.Missed()
	}
}

// UnfollowNames undoes one FollowNames.
func (s *Service) UnfollowNames(follower Follower, ids ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, id := range ids {
		f := s.followed[id]
		at := slices.Index(f.followers, follower)
		f.followers = slices.Delete(f.followers, at, at+1)
		if len(f.followers) == 0 {
			delete(s.followed, id)
		}
	}
}

// Name returns a name that is followed, or the generated one while it cannot be read.
func (s *Service) Name(id string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if f := s.followed[id]; f != nil && f.name != "" {
		return f.name
	}
	return names.Generated(id)
}

func (s *Service) receiveRename(message []byte) {
	var r rename
	if err := json.Unmarshal(message, &r); err == nil && r.Name != "" {
		s.learn(r)
	}
}

func (s *Service) learn(r rename) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if sub := s.subscriptions[r.Player]; sub != nil && r.Rev >= sub.nameRev {
		sub.name, sub.nameRev = r.Name, r.Rev
	}
	f := s.followed[r.Player]
	if f == nil || r.Rev < f.rev {
		return
	}
	if r.Name != f.name {
		for _, follower := range f.followers {
			follower.Renamed(r.Player, r.Name)
		}
	}
	f.name, f.rev = r.Name, r.Rev
}
