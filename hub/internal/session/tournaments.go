package session

import (
	"cmp"
	"encoding/json"
	"errors"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/hub/internal/op"
	"github.com/throwdown-games/throwdown/hub/internal/store"
	"github.com/throwdown-games/throwdown/hub/internal/topic"
	"github.com/throwdown-games/throwdown/hub/internal/tournament"
	"github.com/throwdown-games/throwdown/hub/internal/tournament/core"
)

var errNoTournament = wire.ErrNotFound.Errorf("There is no such tournament.")

// aboutTournament reports whether a request is for serveTournament. A start or a kick goes the way of a room's.
func aboutTournament(r *wire.Request) bool {
	switch r.Op {
	case "host", "enter", "finish", "reset_name":
		return true
	case "peek":
		return r.Challenge == ""
	}
	return r.Op == "leave" && tournament.IsID(r.Topic)
}

func (s *session) serveTournament(j *job) (ok wire.Message, err error) {
	switch j.Op {
	case "host":
		return s.host(j)
	case "peek":
		ok.Topic, err = s.Tournaments.Find(s.Context, j.Code, s.member.ID, s.address)
	case "enter":
		ok.Topic, err = s.enter(j)
	case "leave":
		_, err = s.askTournament(j.Topic, op.Leave, "")
	case "finish":
		_, err = s.askTournament(j.Topic, op.Finish, "")
	case "reset_name":
		err = s.resetName(j.Topic, j.Player)
	}
	return ok, err
}

// resetName reaches beyond the tournament only while the player takes part, since anyone can be a host.
func (s *session) resetName(id, player string) error {
	takesPart, err := s.askTournament(id, op.ResetName, player)
	if err != nil || string(takesPart) != "true" {
		return err
	}
	return s.Players.DropChosenName(s.Context, player)
}

func (s *session) askTournament(id string, what op.Op, subject string) (json.RawMessage, error) {
	if !tournament.IsID(id) {
		return nil, errNoTournament
	}
	request := &topic.Request{Op: what, Details: op.Details{Subject: subject}}
	err := request.Await(func(r *topic.Request) { s.send(id, r) })
	if errors.Is(err, store.ErrNotFound) {
		err = errNoTournament
	}
	return request.Reply, err
}

func (s *session) host(j *job) (ok wire.Message, err error) {
	game, _, err := s.match(j.Game, j.Options)
	if err == nil {
		err = s.mayWatch("")
	}
	if err != nil {
		return ok, err
	}
	id, code, err := s.Tournaments.Host(s.Context, core.Plan{Game: game.Info(), Options: j.Options, Host: s.member.ID, Title: j.Title, Seconds: j.Seconds})
	if err != nil {
		return ok, err
	}
	return wire.Message{Topic: id, Code: wire.Code(code)}, s.watchFrom(j.lane, id)
}

func (s *session) enter(j *job) (id string, err error) {
	id, player := j.Topic, s.member.Player()
	if id == "" {
		id, err = s.Tournaments.Find(s.Context, j.Code, s.member.ID, s.address)
	}
	if err := cmp.Or(err, player.MayEnter(id), s.mayWatch(id), s.askGuard(id, true)); err != nil {
		return "", err
	}
	var reply json.RawMessage
	s.inLane(j.lane, id, func() { reply, err = s.askTournament(id, op.Join, player.NameOf(s.member.ID)) })
	if err != nil {
		return "", err
	}
	var news core.Announcement
	if err := json.Unmarshal(reply, &news); err != nil {
		return "", err
	}
	if err := s.Players.ListTournament(s.Context, id, news); err != nil {
		return "", err
	}
	return id, s.watchFrom(j.lane, id)
}
