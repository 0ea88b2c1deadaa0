package matchmaking

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/hub/internal/ids"
	"github.com/throwdown-games/throwdown/hub/internal/op"
	"github.com/throwdown-games/throwdown/hub/internal/room/core"
	"github.com/throwdown-games/throwdown/hub/internal/room/roomstore"
	"github.com/throwdown-games/throwdown/hub/internal/store"
	"github.com/throwdown-games/throwdown/hub/internal/topic"
)

// Host makes a room with a host, and returns its id and its invite. The room itself decides who comes in, so no challenge is stored.
func (s *Service) Host(ctx context.Context, host string, game engine.Game, options engine.Options) (roomID, invite string, err error) {
	if _, err := s.mayWait(ctx, host); err != nil {
		return "", "", err
	}
	invite = ids.NewSecret()
	roomID = ids.Derive(invite)
	return roomID, invite, s.StartMatch(ctx, roomID, core.Plan{Game: game, Options: options, Players: []string{host}, Challenge: invite, Hosted: true})
}

// mayWait returns a player's name, and an error if they have no room for another match.
func (s *Service) mayWait(ctx context.Context, id string) (name string, err error) {
	player, _, err := s.Players.Get(ctx, id)
	if err != nil {
		return "", err
	}
	if player.Waiting(time.Now()) >= maxChallengesMade {
		err = wire.ErrNotAllowed.Errorf("You are already waiting in %d rooms. Leave one first.", maxChallengesMade)
	}
	return player.NameOf(id), cmp.Or(err, player.MayPlay())
}

// hostedRoom returns the room with a host that an invite leads to.
func (s *Service) hostedRoom(ctx context.Context, invite string) (*core.Document, error) {
	room, _, err := roomstore.Get(ctx, s.Store, ids.Derive(invite))
	if errors.Is(err, store.ErrNotFound) || (err == nil && !room.Hosted) {
		return nil, errNoChallenge
	}
	return room, err
}

func (s *Service) join(ctx context.Context, player, invite string) (roomID string, err error) {
	room, err := s.hostedRoom(ctx, invite)
	if err != nil {
		return "", err
	}
	name, err := s.mayWait(ctx, player)
	if seat := room.SeatOf(player); err != nil && (seat < 0 || room.Seats[seat].State == core.Left) {
		return "", err
	}
	roomID = ids.Derive(invite)
	request := &topic.Request{Op: op.Join, Player: player, Details: op.Details{Subject: name}}
	if err := s.Topics.Ask(ctx, roomID, request); err != nil {
		return "", err
	}
	return roomID, s.Players.ListReply(ctx, roomID, request.Reply)
}

// asChallenge describes a room with a host as the invite that leads to it.
func (s *Service) asChallenge(ctx context.Context, invite string) (*challenge, error) {
	room, err := s.hostedRoom(ctx, invite)
	if err != nil {
		return nil, err
	}
	c := &challenge{Game: room.Game, Options: room.Options, From: room.Host, Status: wire.Open, Expires: time.Now().Add(inviteLife)}
	if room.Host == "" {
		c.Status = wire.Withdrawn
	}
	return c, nil
}
