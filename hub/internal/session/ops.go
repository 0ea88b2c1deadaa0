package session

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/hub/internal/ids"
	"github.com/throwdown-games/throwdown/hub/internal/op"
	"github.com/throwdown-games/throwdown/hub/internal/store"
	"github.com/throwdown-games/throwdown/hub/internal/topic"
)

// serve runs the ops that may wait, and returns the fields of their ok.
func (s *session) serve(j *job) (ok wire.Message, err error) {
	if err := s.mayBegin(j.Op); err != nil {
		return ok, err
	}
	if aboutTournament(&j.Request) {
		return s.serveTournament(j)
	}
	ctx, player := s.Context, s.member.ID
	switch j.Op {
	case "name":
		err = s.Players.Rename(ctx, player, *j.Name)
	case "find":
		ok.Players, ok.More = s.Directory.Find(*j.Name)
	case "history":
		var page wire.History
		page, err = s.Histories.Page(ctx, player, j.Before, s.member.Player().Rooms()...)
		ok.History = &page
	case "open":
		ok.Topic, err = s.open(j.Game, j.lane)
	case "leave":
		err = s.leave(j.Topic)
	case "challenge":
		ok.Topic, ok.Challenge, err = s.challenge(&j.Request)
	case "peek":
		var c wire.Challenge
		c, ok.Status, err = s.Matchmaking.Peek(ctx, j.Challenge)
		ok.Game, ok.Options, ok.From = c.Game, c.Options, c.From
	case "accept":
		ok.Topic, err = s.accept(j.Challenge)
	case "decline":
		err = s.Matchmaking.Decline(ctx, player, j.Challenge)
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
		_, err = s.Players.Forget(s.Context, s.member.ID, roomID)
		if err == nil {
			return s.watchSolo(game, lane)
		}
	}
	return roomID, err
}

func (s *session) watchSolo(game engine.Game, lane string) (string, error) {
	if err := s.mayWatch(s.member.Player().Solo[game.Info().Name]); err != nil {
		return "", err
	}
	roomID, err := s.Players.SoloRoom(s.Context, s.member.ID, game)
	if err != nil {
		return "", err
	}
	return roomID, s.watchFrom(lane, roomID)
}

func (s *session) leave(roomID string) error {
	request := &topic.Request{Op: op.Leave}
	err := request.Await(func(r *topic.Request) { s.send(roomID, r) })
	if err == nil {
		err = s.Players.ListReply(s.Context, roomID, request.Reply)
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

// challenge also returns the room, if that is made at once.
func (s *session) challenge(request *wire.Request) (roomID, id string, err error) {
	game, options, err := s.match(cmp.Or(request.Game, s.DefaultGame), request.Options)
	if err != nil {
		return "", "", err
	}
	info, to := game.Info(), ""
	if request.To != nil {
		to = *request.To
	}
	switch fewest := cmp.Or(info.MinSeats, info.Seats); {
	case to == "" && info.MinSeats > 0:
		return s.Matchmaking.Host(s.Context, s.member.ID, game, options)
	case to != "" && fewest > 2:
		return "", "", wire.ErrBadRequest.Errorf(`%s needs %d players. Leave out "to" and share the invite.`, info.Title, fewest)
	}
	id, err = s.Matchmaking.Challenge(s.Context, s.member.ID, to, info, options)
	return "", id, err
}

func (s *session) accept(challenge string) (string, error) {
	if err := s.askGuard(ids.Derive(challenge), true); err != nil {
		return "", err
	}
	roomID, err := s.Matchmaking.Accept(s.Context, s.member.ID, challenge)
	if w := s.watching(roomID); w != nil { // as a spectator, until now
		w.sub.ExpectAnswers(s.steers(roomID))
	}
	return roomID, err
}

func (s *session) queue(name string) error {
	game, _, err := s.match(name, nil)
	if err == nil {
		err = s.member.Player().MayPlay()
	}
	if err != nil {
		return err
	}
	return s.Queue.Join(s.Context, s.member.ID, game)
}

func (s *session) unqueue(name string) error {
	if _, err := s.game(name); name != "" && err != nil {
		return err
	}
	return s.Queue.Leave(s.Context, s.member.ID, name)
}
