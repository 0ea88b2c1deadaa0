package session

import (
	"errors"
	"maps"
	"time"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/hub/internal/ids"
	"github.com/throwdown-games/throwdown/hub/internal/room"
	"github.com/throwdown-games/throwdown/hub/internal/store"
	"github.com/throwdown-games/throwdown/hub/internal/topic"
)

const maxTopics = 64

var errTooManyTopics = wire.ErrNotAllowed.Errorf("A connection can watch at most %d topics.", maxTopics)

// watch is a subscription. Only the job at the head of its topic's lane uses it.
type watch struct {
	sub  *topic.Sub
	room room.Door // nil for "me" and the lobby
}

// watching returns the connection's subscription to a topic, or nil.
func (s *session) watching(name string) *watch {
	s.mu.Lock()
	defer s.mu.Unlock()
	if w := s.watches[name]; w != nil && !w.sub.Closed() {
		return w
	}
	return nil
}

func (s *session) subscribe(name string) (*watch, error) {
	if err := checkTopic(name); err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.fits(name) {
		return nil, errTooManyTopics
	}
	if s.watches[name] == nil {
		s.watches[name] = &watch{sub: s.outbox.Subscribe(name)}
	}
	return s.watches[name], nil
}

// fits forgets the topics that have ended, and reports whether this one can be watched. The caller holds mu.
func (s *session) fits(name string) bool {
	maps.DeleteFunc(s.watches, func(_ string, w *watch) bool { return w.sub.Closed() })
	return s.watches[name] != nil || len(s.watches) < maxTopics
}

func isRoom(name string) bool { return name != wire.TopicMe && name != wire.TopicLobby }

func checkTopic(name string) error {
	if isRoom(name) && !ids.Valid(name) {
		return store.ErrNotFound
	}
	return nil
}

// watch subscribes to a topic and then calls done, which must not wait.
func (s *session) watch(name string, done func(error)) {
	switch w, err := s.subscribe(name); {
	case err != nil:
		done(err)
	case name == wire.TopicMe:
		s.Directory.WatchMe(s.member, w.sub, func() { done(nil) })
	case name == wire.TopicLobby:
		s.Directory.WatchLobby(w.sub, func() { done(nil) })
	default:
		request := &room.Request{Op: room.Watch, Player: s.member.ID, Sub: w.sub}
		request.Done = func(_ bool, err error) {
			switch {
			case err == nil:
				w.room = request.Room
			case w.room == nil || errors.Is(err, store.ErrNotFound):
				w.sub.Gone()
			}
			done(err)
		}
		s.Send(name, request)
	}
}

func (s *session) unwatch(j *job) {
	if s.stopWatching(j.Topic) || !isRoom(j.Topic) {
		s.finish(j, wire.Message{}, nil)
		return
	}
	// There is nothing to stop, but an unknown room is still an error.
	s.sendToRoom(j.Topic, &room.Request{Op: room.Unwatch, Done: func(_ bool, err error) { s.finish(j, wire.Message{}, err) }})
}

// stopWatching reports whether the connection watched the topic.
func (s *session) stopWatching(name string) bool {
	w := s.watching(name)
	if w == nil {
		return false
	}
	w.sub.Close()
	s.mu.Lock()
	delete(s.watches, name) // or it would keep the room in memory
	s.mu.Unlock()
	switch name {
	case wire.TopicMe:
		s.Directory.UnwatchMe(s.member, w.sub)
	case wire.TopicLobby:
		s.Directory.UnwatchLobby(w.sub)
	default:
		w.room.Post(&room.Request{Op: room.Unwatch, Player: s.member.ID, Sub: w.sub})
	}
	return true
}

// unwatchAll is called when no job is left.
func (s *session) unwatchAll() {
	for name := range s.watches {
		s.stopWatching(name)
	}
}

// sendToRoom passes on a request, straight to the room if the connection watches it.
func (s *session) sendToRoom(name string, request *room.Request) {
	request.Player = s.member.ID
	switch w := s.watching(name); {
	case !isRoom(name):
		request.Refuse(wire.ErrNotAllowed.Errorf("The topic %q is not a room.", name))
	case w != nil:
		request.Sub = w.sub
		w.room.Post(request)
	case checkTopic(name) != nil:
		request.Refuse(store.ErrNotFound)
	default:
		s.Send(name, request)
	}
}

func (s *session) play(j *job) {
	request := &j.toRoom
	*request = room.Request{Op: room.Act, Re: j.ID, Move: j.Move, Args: j.Args, Done: j.played}
	switch j.Op {
	case "act":
		s.sendToRoom(j.Topic, request)
	case "restart":
		request.Op = room.Restart
		s.sendToRoom(j.Topic, request)
	case "start":
		request.Op = room.Start
		go func() {
			if err := s.Players.MayRematch(s.Context, s.member.Player(), j.Topic); err != nil {
				request.Refuse(err)
				return
			}
			s.sendToRoom(j.Topic, request)
		}()
	}
}

func (j *job) finishPlay(answered bool, err error) {
	s := j.session
	if !answered {
		s.reply(j, wire.Message{}, err)
	}
	if j.Op == "act" {
		s.Metrics.MoveLatency.Observe(time.Since(j.received).Seconds())
	}
	s.advance(j)
	if answered {
		*j = job{played: j.played}
		jobs.Put(j)
	}
}
