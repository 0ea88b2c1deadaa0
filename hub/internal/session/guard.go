package session

import (
	"context"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/hub/internal/ids"
	"github.com/throwdown-games/throwdown/hub/internal/store"
)

// Guard is the host's say in who may watch or join a room or a tournament. With no topic, it is about beginning one. It may wait.
type Guard interface {
	Allows(ctx context.Context, player, user, topic string, join bool) bool
}

// guarded reports whether the guard has a say. It has none over those who have a place already.
func (s *session) guarded(topic string) bool {
	if s.Guard == nil || !ids.Valid(topic) {
		return false
	}
	player := s.member.Player()
	return (player.GameOf(topic) == "" || player.Matches[topic].Left) && !player.InTournament(topic)
}

// askGuard returns the refusal, if any, of a place in a topic.
func (s *session) askGuard(topic string, join bool) error {
	if !s.guarded(topic) {
		return nil
	}
	return s.consultGuard(topic, join)
}

// mayBegin is askGuard for the ops that lead to a match which has no id yet.
func (s *session) mayBegin(op string) error {
	if s.Guard == nil || (op != "challenge" && op != "queue" && op != "host") {
		return nil
	}
	return s.consultGuard("", true)
}

func (s *session) consultGuard(topic string, join bool) error {
	ctx, cancel := context.WithTimeout(s.Context, store.Timeout)
	defer cancel()
	switch {
	case s.Guard.Allows(ctx, s.member.ID, s.member.Player().User, topic, join):
		return nil
	case join:
		return wire.ErrNotAllowed.Errorf("This site does not let you play this game.")
	}
	return wire.ErrNotAllowed.Errorf("This site does not let you watch this game.")
}

// watchIfAllowed serves the op, without waiting.
func (s *session) watchIfAllowed(j *job) {
	done := func(err error) { s.finish(j, wire.Message{Topic: j.Topic}, err) }
	if !s.guarded(j.Topic) {
		s.watch(j.Topic, done)
		return
	}
	go func() {
		if err := s.consultGuard(j.Topic, false); err != nil {
			done(err)
		} else {
			s.watch(j.Topic, done)
		}
	}()
}
