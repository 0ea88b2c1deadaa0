package players

import (
	"context"
	"maps"
	"slices"

	"github.com/throwdown-games/throwdown/hub/internal/store"
)

// Barred returns why the player may not connect, as a close reason, or "" if they may.
func (p *Player) Barred() string {
	switch {
	case p.Banned:
		return "You have been banned from this server."
	case p.Deleted:
		return "This player has been deleted."
	}
	return ""
}

// buried reports whether nothing but the tombstone is left.
func (p *Player) buried() bool { return p.Deleted && p.Seen.IsZero() }

// Rooms returns the matches in which the player has a seat.
func (p *Player) Rooms() (rooms []string) {
	for room, m := range p.Matches {
		if !m.Left {
			rooms = append(rooms, room)
		}
	}
	return rooms
}

// Places returns the topics that a barred player must be expelled from. One who is only deleted keeps their place in a tournament.
func (p *Player) Places() []string {
	topics := p.Rooms()
	if p.Banned {
		topics = slices.AppendSeq(topics, maps.Keys(p.Tournaments))
	}
	return topics
}

// SetBanned bans or unbans a player, who may be deleted.
func (s *Service) SetBanned(ctx context.Context, id string, banned bool) error {
	return s.update(ctx, id, func(p *Player) error {
		if p.Banned == banned {
			return store.ErrUnchanged
		}
		p.Banned = banned
		return nil
	})
}

// MarkDeleted takes a player's name and login. Their lists stay until Bury, for what has yet to be undone.
func (s *Service) MarkDeleted(ctx context.Context, id string) error {
	return s.Update(ctx, id, func(p *Player) error {
		if p.Deleted {
			return store.ErrUnchanged
		}
		p.Deleted, p.Name, p.User = true, "", ""
		return nil
	})
}

// Bury leaves only a tombstone of a deleted player. It never expires, since their cookie does not.
func (s *Service) Bury(ctx context.Context, id string) error {
	return s.Update(ctx, id, func(p *Player) error {
		*p = Player{Banned: p.Banned, Deleted: true}
		return nil
	})
}
