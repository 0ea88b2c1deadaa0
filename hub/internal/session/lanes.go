package session

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/hub/internal/topic"
)

// maxPending is how many unanswered requests make the reader wait.
const maxPending = 64

// job is a request from when it is read until it is answered. The jobs of one
// lane run one at a time, in order; a slow one holds up no other lane.
type job struct {
	wire.Request
	lane     string
	received time.Time
	refusal  error
	// chore, if set, is the server's own work in place of a request. It must call done, and not wait.
	chore func(done func())

	// A job that goes to a room is reused, since on one core each garbage collection delays moves by milliseconds.
	session *session
	toRoom  topic.Request
	played  func(answered bool, err error) // the method finishPlay
}

var jobs sync.Pool

func (s *session) newJob() *job {
	j, reused := jobs.Get().(*job)
	if !reused {
		j = &job{}
		j.played = j.finishPlay
	}
	j.session, j.received = s, time.Now()
	return j
}

// laneOf returns a request's topic. What concerns the player, and what could not be read, belongs to "me".
func (s *session) laneOf(request *wire.Request) string {
	switch {
	case request.Op == "ping":
		return "" // never behind the disk, since clients judge the link by it
	case request.Op == "open":
		return cmp.Or(s.member.Player().Solo[request.Game], wire.TopicMe)
	case request.Topic != "" && (needs[request.Op] == needsTopic || request.Op == "enter"):
		return request.Topic
	default:
		return wire.TopicMe
	}
}

func (s *session) submit(j *job) {
	s.mu.Lock()
	first := s.firstIn(j.lane) == nil
	s.pending = append(s.pending, j)
	s.mu.Unlock()
	if first {
		s.start(j)
	}
}

// inLane lets the job at the head of one lane do work at the head of another, whose topic it did not know when it was read.
func (s *session) inLane(own, lane string, work func()) {
	if lane != own {
		turn := make(chan func(), 1)
		s.submit(&job{lane: lane, chore: func(done func()) { turn <- done }})
		done := <-turn
		defer done()
	}
	work()
}

// finish answers a job and starts the next in its lane. It never waits, so a loop may call it.
func (s *session) finish(j *job, ok wire.Message, err error) {
	s.reply(j, ok, err)
	s.advance(j)
}

func (s *session) advance(finished *job) {
	s.mu.Lock()
	at := slices.Index(s.pending, finished)
	s.pending = slices.Delete(s.pending, at, at+1)
	next := s.firstIn(finished.lane)
	s.eased.Signal()
	s.mu.Unlock()
	if next != nil {
		s.start(next)
	}
}

func (s *session) firstIn(lane string) *job {
	for _, j := range s.pending {
		if j.lane == lane {
			return j
		}
	}
	return nil
}

func (s *session) hasRoom() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.pending) < maxPending
}

// awaitPending is for the reader alone.
func (s *session) awaitPending(atMost int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for len(s.pending) > atMost {
		s.eased.Wait()
	}
}

// start runs a job without waiting: whatever needs the store gets a goroutine.
func (s *session) start(j *job) {
	if j.chore != nil {
		j.chore(func() { s.advance(j) })
		return
	}
	if j.refusal != nil {
		s.finish(j, wire.Message{}, j.refusal)
		return
	}
	switch j.Op {
	case "ping":
		s.finish(j, wire.Message{}, nil)
	case "watch":
		s.watchIfAllowed(j)
	case "unwatch":
		s.unwatch(j)
	case "act", "start", "restart", "withdraw", "add_bot", "kick":
		s.play(j)
	case "forget":
		go s.forget(j)
	default:
		go func() {
			ok, err := s.serve(j)
			s.finish(j, ok, err)
		}()
	}
}
