package session

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/hub/internal/room"
	"github.com/throwdown-games/throwdown/hub/internal/store"
)

// serve runs the ops that may wait, and returns the fields of their ok.
func (s *session) serve(j *job) (ok wire.Message, err error) {
	ctx, player := s.Context, s.member.ID
	switch j.Op {
	case "name":
		err = s.Players.Rename(ctx, player, *j.Name)
	case "find":
		ok.Players = s.Directory.Find(*j.Name)
	case "open":
		ok.Topic, err = s.open(j.Game, j.lane)
	case "leave":
		err = s.leave(j.Topic)
	case "challenge":
		ok.Challenge, err = s.challenge(&j.Request)
	case "peek":
		var c wire.Challenge
		c, ok.Status, err = s.Players.Peek(ctx, j.Challenge)
		ok.Game, ok.Options, ok.From = c.Game, c.Options, c.From
	case "accept":
		ok.Topic, err = s.Players.Accept(ctx, player, j.Challenge)
	case "decline":
		err = s.Players.Decline(ctx, player, j.Challenge)
	case "queue":
		err = s.queue(cmp.Or(j.Game, s.DefaultGame))
	case "unqueue":
		err = s.unqueue(j.Game)
	}
	return ok, err
}

func (s *session) game(name string) (engine.Game, error) {
	if game, hosted := s.Games[name]; hosted {
		return game, nil
	}
	return nil, wire.ErrBadRequest.Errorf("There is no game %.40q here; there are %s.", name, strings.Join(slices.Sorted(maps.Keys(s.Games)), ", "))
}

// match returns a game that has matches, and the options to play it with.
func (s *session) match(name string, chosen engine.Options) (engine.Game, engine.Options, error) {
	game, err := s.game(name)
	if err != nil {
		return nil, nil, err
	}
	if game.Info().Seats == 0 {
		return nil, nil, wire.ErrBadRequest.Errorf("%s is played alone.", game.Info().Title)
	}
	options, err := game.Info().Resolve(chosen)
	if err != nil {
		return nil, nil, wire.ErrBadRequest.Errorf("%s", err)
	}
	return game, options, nil
}

func (s *session) open(name, lane string) (string, error) {
	game, err := s.game(name)
	if err != nil {
		return "", err
	}
	if !game.Info().Solo {
		return "", wire.ErrBadRequest.Errorf("%s cannot be played alone. Challenge someone.", game.Info().Title)
	}
	roomID, err := s.watchSolo(game, lane)
	if roomID != "" && errors.Is(err, store.ErrNotFound) { // it was set aside, so make another
		if _, err = s.Players.Forget(s.Context, s.member.ID, roomID); err == nil {
			return s.watchSolo(game, lane)
		}
	}
	return roomID, err
}

func (s *session) watchSolo(game engine.Game, lane string) (string, error) {
	s.mu.Lock()
	fits := s.fits(s.member.Player().Solo[game.Info().Name])
	s.mu.Unlock()
	if !fits { // before a room is made, since a refusal changes nothing
		return "", errTooManyTopics
	}
	roomID, err := s.Players.SoloRoom(s.Context, s.member.ID, game)
	if err != nil {
		return "", err
	}
	result := make(chan error, 1)
	if roomID == lane {
		s.watch(roomID, func(err error) { result <- err })
	} else { // the room is new, so the request could not be put in its lane
		s.submit(&job{Request: wire.Request{Op: "watch", Topic: roomID}, lane: roomID, result: result})
	}
	return roomID, <-result
}

func (s *session) leave(roomID string) error {
	done := make(chan error, 1)
	request := &room.Request{Op: room.Leave, Done: func(_ bool, err error) { done <- err }}
	s.sendToRoom(roomID, request)
	err := <-done
	if err == nil {
		err = s.Players.Follow(s.Context, roomID, request.Summary)
	} else if errors.Is(err, store.ErrDamaged) || errors.Is(err, store.ErrNotFound) {
		// This is the way out of a room that cannot be opened. It stays in the store.
		if listed, forgetErr := s.Players.Forget(s.Context, s.member.ID, roomID); listed {
			err = forgetErr
		}
	}
	if err == nil {
		s.stopWatching(roomID)
	}
	return err
}

func (s *session) challenge(request *wire.Request) (string, error) {
	game, options, err := s.match(cmp.Or(request.Game, s.DefaultGame), request.Options)
	if err != nil {
		return "", err
	}
	info, to := game.Info(), ""
	if request.To != nil {
		to = *request.To
	}
	if to != "" && info.Seats > 2 {
		return "", wire.ErrBadRequest.Errorf(`%s has %d seats. Leave out "to" and share the invite.`, info.Title, info.Seats)
	}
	return s.Players.Challenge(s.Context, s.member.ID, to, info, options)
}

func (s *session) queue(name string) error {
	game, options, err := s.match(name, nil)
	if err == nil {
		err = s.member.Player().MayPlay()
	}
	if err != nil {
		return err
	}
	return s.Queue.Join(s.Context, s.member, room.Plan{Game: game, Options: options})
}

func (s *session) unqueue(name string) error {
	if _, err := s.game(name); name != "" && err != nil {
		return err
	}
	return s.Queue.Leave(s.Context, s.member, name)
}
