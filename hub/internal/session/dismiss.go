package session

import (
	"github.com/coder/websocket"

	"github.com/throwdown-games/throwdown/client/wire"
)

const statusBarred = websocket.StatusCode(wire.CloseBarred)

// Probe implements [directory.Conn].
func (s *session) Probe() { s.conn.Probe() }

// Dismiss implements [directory.Conn].
func (s *session) Dismiss(reason string) {
	if !s.forgetting.Load() {
		s.conn.Close(statusBarred, reason)
	}
}

// forget deletes the player. Their other connections close at once, and this one after its answer.
func (s *session) forget(j *job) {
	s.forgetting.Store(true)
	s.reply(j, wire.Message{}, s.Moderation.Forget(s.Context, s.member.ID))
	s.forgetting.Store(false)
	if reason := s.member.Player().Barred(); reason != "" {
		s.Dismiss(reason)
	}
	s.advance(j)
}
