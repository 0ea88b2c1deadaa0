package players

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/hub/internal/ids"
	"github.com/throwdown-games/throwdown/hub/internal/loop"
	"github.com/throwdown-games/throwdown/hub/internal/room"
	"github.com/throwdown-games/throwdown/hub/internal/store"
)

// SoloRoom returns the id of a player's own room of a game, which is made if there is none.
func (s *Service) SoloRoom(ctx context.Context, id string, game engine.Game) (roomID string, err error) {
	info, made := game.Info(), ""
	options, _ := info.Resolve(nil) // the defaults cannot be refused
	err = s.update(ctx, id, func(p *Player) error {
		if roomID = p.Solo[info.Name]; roomID != "" {
			return store.ErrUnchanged
		}
		if made == "" { // if another tab gets there first, this room is swept later
			made = ids.New()
			if _, err := room.Create(ctx, s.Store, room.Plan{ID: made, Game: game, Options: options, Players: []string{id}}); err != nil {
				return err
			}
		}
		p.Solo[info.Name], roomID = made, made
		return nil
	})
	return roomID, err
}

// Forget takes a room that cannot be opened off a player's list, and reports whether it was on it.
func (s *Service) Forget(ctx context.Context, id, roomID string) (listed bool, err error) {
	err = s.update(ctx, id, func(p *Player) error {
		if listed = p.forget(roomID); !listed {
			return store.ErrUnchanged
		}
		return nil
	})
	return listed, err
}

func (p *Player) forget(roomID string) bool {
	before := len(p.Solo) + len(p.Matches)
	maps.DeleteFunc(p.Solo, func(_, solo string) bool { return solo == roomID })
	delete(p.Matches, roomID)
	return len(p.Solo)+len(p.Matches) < before
}

// StartMatch makes a match's room, unless it exists, and puts it on its players' lists.
// Once the room is made it will reach those lists, whatever the error.
func (s *Service) StartMatch(ctx context.Context, plan room.Plan) (made bool, err error) {
	summary, err := room.Create(ctx, s.Store, plan)
	if err != nil {
		return false, err
	}
	if err = s.Follow(ctx, plan.ID, summary); err != nil {
		s.Announce(plan.ID, summary)
	}
	return true, err
}

// Announce is Follow in the background.
func (s *Service) Announce(roomID string, summary room.Summary) {
	s.eventually(func(ctx context.Context) error { return s.Follow(ctx, roomID, summary) })
}

// Follow brings the lists of a room's players up to date with it. An older summary changes nothing.
func (s *Service) Follow(ctx context.Context, roomID string, summary room.Summary) error {
	seated, named := make([]string, len(summary.Seats)), map[string]wire.Player{}
	for i, seat := range summary.Seats {
		seated[i], named[seat.Player] = seat.Player, wire.Player{Name: s.Name(ctx, seat.Player)}
	}
	defer s.catchRenames(ctx, named, seated)
	return s.updateAll(ctx, seated, func(id string, p *Player) error {
		_, offered := p.Challenges[summary.Challenge]
		delete(p.Challenges, summary.Challenge)
		if p.follow(id, roomID, summary, named) || offered {
			return nil
		}
		return store.ErrUnchanged
	})
}

func (p *Player) follow(id, roomID string, summary room.Summary, named map[string]wire.Player) (changed bool) {
	if summary.SetAside && summary.Solo() {
		return p.forget(roomID)
	}
	now := time.Now()
	m := match{Game: summary.Game, Challenge: summary.Challenge, Others: maps.Clone(named), Epoch: summary.Epoch}
	delete(m.Others, id)
	m.Left = summary.SetAside || summary.Seats[summary.SeatOf(id)].Left
	if !summary.Ended.IsZero() {
		m.Until = summary.Ended.Add(endedMatchListed)
	} else if m.Left {
		m.Until = now.Add(endedMatchListed)
	}
	old, listed := p.Matches[roomID]
	if (listed && old.Epoch >= m.Epoch) || (!listed && loop.Due(m.Until, now)) {
		return false
	}
	p.Matches[roomID] = m
	if !listed {
		p.Unanswered = slices.DeleteFunc(p.Unanswered, func(a attempt) bool { return summary.SeatOf(a.To) >= 0 })
	}
	return true
}

// MayRematch returns an error if playing a finished match again would give any of its players one running match too many.
func (s *Service) MayRematch(ctx context.Context, player *Player, roomID string) error {
	m := player.Matches[roomID]
	if m.Until.IsZero() {
		return nil
	}
	for id := range m.Others {
		if err := s.otherMayPlay(ctx, id); err != nil {
			return err
		}
	}
	return player.MayPlay()
}

func (s *Service) otherMayPlay(ctx context.Context, id string) error {
	other, _, err := s.Get(ctx, id)
	if err == nil && other.MayPlay() != nil {
		return wire.ErrNotAllowed.Errorf("%s is already in %d running matches.", other.NameOf(id), maxRunningMatches)
	}
	return err
}
