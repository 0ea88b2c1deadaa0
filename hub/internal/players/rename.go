package players

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/hub/internal/names"
	"github.com/throwdown-games/throwdown/hub/internal/store"
)

// Enrol stores a player who came through the host's own login, under the name given there if it is valid.
func (s *Service) Enrol(ctx context.Context, id, user, name string) error {
	return s.update(ctx, id, func(p *Player) error {
		if p.User = user; p.Name == "" {
			p.Name, _ = names.Clean(name)
		}
		return nil
	})
}

// Rename sets a player's name. The lists of those who deal with them follow a moment later.
func (s *Service) Rename(ctx context.Context, id, typed string) error {
	name, err := names.Clean(typed)
	if err != nil {
		return err
	}
	var others []string
	err = s.update(ctx, id, func(p *Player) error {
		others = p.acquaintances(id)
		if p.Name == name {
			return store.ErrUnchanged
		}
		p.Name = name
		p.learnName(id, name)
		return nil
	})
	if len(others) > 0 { // even after an error, since the write may have gone through
		s.spreadName(id, others)
	}
	return err
}

func (s *Service) spreadName(id string, lists []string) {
	s.eventually(func(ctx context.Context) error { return s.learnNames(ctx, lists, []string{id}) })
}

// learnNames corrects the names of some players in the lists of others. After a write it looks
// again: a rename back to the old name may have found nothing to correct while that write was under way.
func (s *Service) learnNames(ctx context.Context, lists, named []string) error {
	var wrote atomic.Bool
	err := s.updateAll(ctx, lists, func(_ string, p *Player) error {
		outcome := store.ErrUnchanged
		for _, id := range named {
			// Read afresh, since a later rename may have overtaken this one.
			switch renamed, _, err := s.Get(ctx, id); {
			case errors.Is(err, store.ErrDamaged):
			case err != nil:
				return err
			case p.learnName(id, renamed.NameOf(id)):
				outcome = nil
				wrote.Store(true)
			}
		}
		return outcome
	})
	if err == nil && wrote.Load() {
		return s.learnNames(ctx, lists, named)
	}
	return err
}

// catchRenames corrects the names that changed while they were being written into some players' lists.
func (s *Service) catchRenames(ctx context.Context, written map[string]wire.Player, lists []string) {
	for id, player := range written {
		if id != "" && s.Name(ctx, id) != player.Name {
			s.spreadName(id, lists)
		}
	}
}

// acquaintances returns the others whose lists may show this player.
func (p *Player) acquaintances(self string) []string {
	known := map[string]wire.Player{}
	for _, m := range p.Matches {
		maps.Copy(known, m.Others)
	}
	for _, o := range p.Challenges {
		known[o.From.ID], known[o.To.ID] = wire.Player{}, wire.Player{}
	}
	delete(known, self)
	delete(known, "")
	return slices.Collect(maps.Keys(known))
}

// learnName corrects a name throughout the player's lists, and reports whether that changed anything.
func (p *Player) learnName(id, name string) (changed bool) {
	for _, m := range p.Matches {
		if other, plays := m.Others[id]; plays && other.Name != name {
			m.Others[id], changed = wire.Player{Name: name}, true
		}
	}
	for challenge, o := range p.Challenges {
		for _, person := range []*wire.Person{&o.From, &o.To} {
			if person.ID == id && person.Name != name {
				person.Name, changed = name, true
			}
		}
		p.Challenges[challenge] = o
	}
	return changed
}
