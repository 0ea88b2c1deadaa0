package players

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"time"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/hub/internal/ids"
	"github.com/throwdown-games/throwdown/hub/internal/room/core"
	"github.com/throwdown-games/throwdown/hub/internal/room/roomstore"
	"github.com/throwdown-games/throwdown/hub/internal/store"
	"github.com/throwdown-games/throwdown/hub/internal/when"
)

// SoloRoom returns the id of a player's own room of a game, which is made if there is none.
func (s *Service) SoloRoom(ctx context.Context, id string, game engine.Game) (roomID string, err error) {
	info, made := game.Info(), ""
	options, _ := info.Resolve(nil) // the defaults cannot be refused
	err = s.Update(ctx, id, func(p *Player) error {
		roomID = p.Solo[info.Name]
		if roomID != "" {
			return store.ErrUnchanged
		}
		if made == "" { // if another tab gets there first, this room is swept later
			made = ids.New()
			if _, err := roomstore.Create(ctx, s.store, made, core.Plan{Game: game, Options: options, Players: []string{id}}); err != nil {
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
	err = s.Update(ctx, id, func(p *Player) error {
		listed = p.GameOf(roomID) != ""
		return p.forget(roomID)
	})
	return listed, err
}

func (p *Player) forget(roomID string) error {
	if p.GameOf(roomID) == "" {
		return store.ErrUnchanged
	}
	maps.DeleteFunc(p.Solo, func(_, solo string) bool { return solo == roomID })
	delete(p.Matches, roomID)
	return nil
}

// Announce is List in the background.
func (s *Service) Announce(roomID string, room core.Summary) {
	s.Eventually(func(ctx context.Context) error { return s.List(ctx, roomID, room) })
}

// ListReply is List with the summary that a room has put in an answer.
func (s *Service) ListReply(ctx context.Context, roomID string, reply json.RawMessage) error {
	var room core.Summary
	if err := json.Unmarshal(reply, &room); err != nil {
		return err
	}
	return s.List(ctx, roomID, room)
}

// List brings the lists of a room's players up to date with it. An older summary changes nothing.
func (s *Service) List(ctx context.Context, roomID string, room core.Summary) error {
	return s.UpdateAll(ctx, slices.Compact(slices.Sorted(slices.Values(slices.Concat(room.Players(), room.Removed)))), func(id string, p *Player) error {
		if room.Solo() { // which is announced only when it is set aside
			return p.forget(roomID)
		}
		m := entryFor(id, room)
		old, listed := p.Matches[roomID]
		_, offered := p.Challenges[room.Challenge]
		delete(p.Challenges, room.Challenge)
		switch {
		case listed && old.Epoch < m.Epoch && (!old.Left || room.SeatOf(id) >= 0):
			p.Matches[roomID] = m
		case !listed && room.SeatOf(id) >= 0 && !when.Due(m.Until, time.Now()):
			p.Matches[roomID] = m
			p.Unanswered = slices.DeleteFunc(p.Unanswered, func(a Attempt) bool { return room.SeatOf(a.To) >= 0 })
		case !offered:
			return store.ErrUnchanged
		}
		return nil
	})
}

func entryFor(id string, room core.Summary) match {
	m := match{Game: room.Game, Challenge: room.Challenge, Tournament: room.Tournament, Epoch: room.Epoch, Others: map[string]other{}, Rematch: map[string]bool{}}
	state := core.Left
	for _, seat := range room.Seats {
		if seat.Player == id {
			state = seat.State
		} else {
			m.Others[seat.Player] = other{Bot: seat.Bot, Left: seat.State == core.Left, Masked: slices.Contains(room.Masked, seat.Player)}
		}
		if seat.State == core.Offering {
			m.Rematch[seat.Player] = true
		}
	}
	switch {
	case room.SetAside || state == core.Left:
		m.Left, m.Until = true, time.Now().Add(endedMatchListed)
	case state == core.Waiting:
		m.Ready, m.Until = true, time.Now().Add(readyRoomListed)
	case !room.Ended.IsZero():
		m.Result, m.Until = room.Result, room.Ended.Add(endedMatchListed)
	}
	return m
}

// MayRematch returns an error if playing a finished match again would give any of its players one running match too many.
func (s *Service) MayRematch(ctx context.Context, player *Player, roomID string) error {
	m := player.Matches[roomID]
	if m.Until.IsZero() {
		return nil
	}
	for id, opponent := range m.Others {
		if opponent.Left || opponent.Bot != "" {
			continue
		}
		if err := s.OtherMayPlay(ctx, id); err != nil {
			return err
		}
	}
	return player.MayPlay()
}

// OtherMayPlay is [Player.MayPlay], with an error that is meant for an opponent.
func (s *Service) OtherMayPlay(ctx context.Context, id string) error {
	other, _, err := s.Get(ctx, id)
	if err == nil && other.MayPlay() != nil {
		return wire.ErrNotAllowed.Errorf("%s is already in %d running matches.", other.NameOf(id), maxRunningMatches)
	}
	return err
}
