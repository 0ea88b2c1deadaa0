package session

import (
	"errors"
	"slices"
	"time"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/hub/internal/op"
	"github.com/throwdown-games/throwdown/hub/internal/store"
	"github.com/throwdown-games/throwdown/hub/internal/topic"
)

const maxTopics = 64

var errTooManyTopics = wire.ErrNotAllowed.Errorf("A connection can watch at most %d topics.", maxTopics)

// watch is a subscription. Only the job at the head of its topic's lane uses it.
type watch struct {
	name string
	sub  *topic.Sub
	// watched is set once the topic has answered, with the handler that later requests go straight to, if it named one.
	watched bool
	handler topic.Handler
	// suspended is set from when the room is told that a silent connection does not watch, until it is watched again.
	suspended bool
	retry     *time.Timer
}

// watching returns the connection's subscription to a topic, or nil.
func (s *session) watching(name string) *watch {
	s.mu.Lock()
	defer s.mu.Unlock()
	if w := s.find(name); w != nil && !w.sub.Closed() {
		return w
	}
	return nil
}

// find needs mu.
func (s *session) find(name string) *watch {
	for _, w := range s.watches {
		if w.name == name {
			return w
		}
	}
	return nil
}

func (s *session) subscribe(name string) (*watch, error) {
	if s.Topics.Of(name) == nil {
		return nil, topic.ErrNoTopic
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.fits(name) {
		return nil, errTooManyTopics
	}
	if s.find(name) == nil {
		s.watches = append(s.watches, &watch{name: name, sub: s.outbox.Subscribe(name)})
	}
	return s.find(name), nil
}

// fits forgets the topics that have ended, and reports whether this one can be watched. The caller holds mu.
func (s *session) fits(name string) bool {
	s.watches = slices.DeleteFunc(s.watches, func(w *watch) bool { return w.sub.Closed() })
	return s.find(name) != nil || len(s.watches) < maxTopics
}

// watch subscribes to a topic and then calls done, which must not wait.
func (s *session) watch(name string, done func(error)) {
	w, err := s.subscribe(name)
	if err != nil {
		done(err)
		return
	}
	request := &topic.Request{Op: op.Watch, Player: s.member.ID, Sub: w.sub}
	request.Done = func(_ bool, err error) {
		switch {
		case err == nil:
			w.watched, w.suspended, w.handler = true, false, request.Handler
			w.sub.ExpectAnswers(s.steers(name))
		case !w.watched || errors.Is(err, store.ErrNotFound):
			w.sub.Gone()
		}
		done(err)
	}
	s.Topics.Of(name).Send(name, request)
}

// mayWatch is asked before a topic is made or joined, since a refusal must change nothing.
func (s *session) mayWatch(name string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.fits(name) {
		return errTooManyTopics
	}
	return nil
}

// watchFrom is watch for the job at the head of a lane, and waits.
func (s *session) watchFrom(lane, name string) (err error) {
	s.inLane(lane, name, func() {
		result := make(chan error, 1)
		s.watch(name, func(err error) { result <- err })
		err = <-result
	})
	return err
}

func (s *session) unwatch(j *job) {
	if s.stopWatching(j.Topic) {
		s.finish(j, wire.Message{}, nil)
		return
	}
	// There is nothing to stop, but an unknown topic is still an error.
	s.send(j.Topic, &topic.Request{Op: op.Unwatch, Done: func(_ bool, err error) { s.finish(j, wire.Message{}, err) }})
}

// stopWatching reports whether the connection watched the topic.
func (s *session) stopWatching(name string) bool {
	w := s.watching(name)
	if w == nil {
		return false
	}
	w.sub.Close()
	s.mu.Lock()
	s.watches = slices.DeleteFunc(s.watches, func(other *watch) bool { return other == w }) // or it would keep the room in memory
	s.mu.Unlock()
	s.sendVia(w, name, &topic.Request{Op: op.Unwatch})
	return true
}

// unwatchAll is called when no job is left.
func (s *session) unwatchAll() {
	for _, w := range slices.Clone(s.watches) {
		s.stopWatching(w.name)
	}
}

func (s *session) send(name string, request *topic.Request) {
	s.sendVia(s.watching(name), name, request)
}

// sendVia passes on a request through the connection's watch of its topic, which may be nil.
func (s *session) sendVia(w *watch, name string, request *topic.Request) {
	request.Player = s.member.ID
	if w != nil {
		request.Sub = w.sub
	}
	if w != nil && w.suspended {
		request.Refuse(topic.ErrOutOfReach)
	} else if w != nil && w.handler != nil {
		w.handler.Post(request)
	} else if kind := s.Topics.Of(name); kind != nil {
		kind.Send(name, request)
	} else {
		request.Refuse(topic.ErrNoTopic)
	}
}

var playOps = map[string]op.Op{"act": op.Act, "start": op.Start, "restart": op.Restart, "withdraw": op.Withdraw, "add_bot": op.AddBot, "kick": op.Kick}

func (s *session) play(j *job) {
	request := &j.toRoom
	*request = topic.Request{Op: playOps[j.Op], Re: j.ID, Done: j.played}
	request.Details = op.Details{Move: j.Move, Args: j.Args, Seq: j.Seq, Subject: j.Player, Unawaited: j.ID == 0}
	if request.Op != op.Start {
		s.send(j.Topic, request)
		return
	}
	go func() {
		if err := s.Players.MayRematch(s.Context, s.member.Player(), j.Topic); err != nil {
			request.Refuse(err)
			return
		}
		s.send(j.Topic, request)
	}()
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
	if err == nil {
		*j = job{played: j.played}
		jobs.Put(j)
	}
}
