package session

import (
	"slices"
	"time"

	"github.com/throwdown-games/throwdown/hub/internal/op"
	"github.com/throwdown-games/throwdown/hub/internal/room/core"
	"github.com/throwdown-games/throwdown/hub/internal/topic"
)

const resumePause = time.Second

// steers reports whether the player has a seat in a room whose game moves on by itself.
func (s *session) steers(roomID string) bool {
	game := s.Games[s.member.Player().GameOf(roomID)]
	return game != nil && core.PolicyOf(game.Info(), false).NeedsLiveLink()
}

// setSilent takes a connection that has stopped answering out of its player's rooms, so that it does not count
// as present there, and puts it back when it is heard again. The client sees only a fresh state of each.
func (s *session) setSilent(silent bool) {
	s.mu.Lock()
	watches := slices.Clone(s.watches)
	s.mu.Unlock()
	for _, watched := range watches {
		s.setSilentIn(watched.name, silent)
	}
}

func (s *session) setSilentIn(name string, silent bool) {
	s.submit(&job{lane: name, chore: func(done func()) {
		switch w := s.watching(name); {
		case w == nil || w.suspended == silent:
			done()
		case silent:
			s.suspend(name, w)
			done()
		default:
			s.resume(name, w, done)
		}
	}})
}

func (s *session) suspend(roomID string, w *watch) {
	if player := s.member.Player(); player.GameOf(roomID) != "" || player.InTournament(roomID) {
		s.send(roomID, &topic.Request{Op: op.Unwatch})
		w.suspended = true
	}
}

// resume keeps trying while the room is out of reach, since the client believes that it is watching.
// The lane is free between tries, so the client's requests are still answered.
func (s *session) resume(roomID string, w *watch, done func()) {
	if w.retry != nil {
		w.retry.Stop()
	}
	s.watch(roomID, func(err error) {
		if err != nil {
			w.retry = time.AfterFunc(resumePause, func() { s.conn.IfHeard(func() { s.setSilentIn(roomID, false) }) })
		}
		done()
	})
}
