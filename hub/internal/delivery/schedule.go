package delivery

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/throwdown-games/throwdown/hub/internal/loop"
	"github.com/throwdown-games/throwdown/hub/internal/store"
	"github.com/throwdown-games/throwdown/hub/internal/when"
)

const (
	attemptsAtOnce = 8
	// The wait after a failure doubles from the shortest, for which it also keeps its place. So a host that is down gets few calls, however many results wait.
	shortestWait, longestWait = time.Second, time.Minute
	// scanEvery is how often the leader looks for notes that another node has left.
	scanEvery = 15 * time.Second
)

// stage is how far a result has come. Each has places of its own, so that a host that hangs cannot keep a note empty until its record expires.
type stage int8

const (
	filling stage = iota
	handing
	stages
)

// schedule is the results that this node knows to be waiting.
type schedule struct {
	mu      sync.Mutex
	waiting map[string]*entry // by record
	wake    [stages]chan struct{}
	rescan  chan struct{}
	warning rate.Sometimes
}

type entry struct {
	stage   stage
	saved   bool
	running bool
	at      time.Time
	wait    time.Duration
}

// Start delivers results until background stops. The topics must be registered.
func (s *Service) Start(background *loop.Group) {
	background.Go(s.scan)
	for stage := range stages {
		background.Go(func(ctx context.Context) { s.dispatch(ctx, stage) })
	}
}

// Saved says that a room has saved a result of which it made a note. It does not wait.
func (s *Service) Saved(record string) { s.add(record, true) }

// Rescan looks at once for the notes of a node that may have died. It does not wait.
func (s *Service) Rescan() { loop.Signal(s.rescan) }

// Waiting counts the results that this node knows to be waiting.
func (s *Service) Waiting() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.waiting)
}

func (s *Service) add(record string, saved bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.waiting[record] == nil || saved {
		s.waiting[record] = cmp.Or(s.waiting[record], &entry{})
		s.waiting[record].saved, s.waiting[record].at = saved, time.Now()
		loop.Signal(s.wake[s.waiting[record].stage])
	}
}

func (s *Service) scan(ctx context.Context) {
	ticker := time.NewTicker(scanEvery)
	defer ticker.Stop()
	for ctx.Err() == nil {
		if s.Lease.Leads() {
			_ = s.Store.Keys(ctx, notes.Key(""), func(key string) error { // a failure is tried again
				id, _ := notes.ID(key)
				s.add(id, false)
				return ctx.Err()
			})
		}
		select {
		case <-ticker.C:
		case <-s.rescan:
		case <-ctx.Done():
		}
	}
}

func (s *Service) dispatch(ctx context.Context, stage stage) {
	var running sync.WaitGroup
	defer running.Wait()
	places := make(chan struct{}, attemptsAtOnce)
	alarm := loop.Alarm{Ring: func() { loop.Signal(s.wake[stage]) }}
	defer alarm.Set(time.Time{})
	for loop.Await(ctx, s.wake[stage]) {
		due, next := s.takeDue(stage)
		alarm.Set(time.Time{}) // in case it is what has rung
		alarm.Set(next)
		for id, saved := range due {
			select {
			case places <- struct{}{}:
			case <-ctx.Done():
				return
			}
			running.Go(func() {
				s.run(ctx, stage, id, saved)
				<-places
			})
		}
	}
}

// takeDue returns the results whose time has come, with whether each is known to be saved, and the time of the next.
func (s *Service) takeDue(stage stage) (due map[string]bool, next time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	due, now := map[string]bool{}, time.Now()
	for id, e := range s.waiting {
		switch {
		case e.running || e.stage != stage:
		case when.Due(e.at, now):
			e.running, due[id] = true, e.saved
		default:
			next = when.Earliest(next, e.at)
		}
	}
	return due, next
}

func (s *Service) run(ctx context.Context, stage stage, id string, saved bool) {
	var err error
	if stage == filling {
		err = s.fill(ctx, id, saved)
	} else {
		err = s.hand(ctx, id)
	}
	s.mu.Lock()
	switch e := s.waiting[id]; {
	case err != nil:
		e.wait = min(max(2*e.wait, shortestWait), longestWait)
		e.running, e.at = false, time.Now().Add(e.wait)
		loop.Signal(s.wake[stage])
	case stage == filling:
		*e = entry{stage: handing, at: time.Now()}
		loop.Signal(s.wake[handing])
	default:
		delete(s.waiting, id)
	}
	s.mu.Unlock()
	if err != nil && !errors.Is(err, errNotYet) && !errors.Is(err, store.ErrConflict) && ctx.Err() == nil {
		s.warning.Do(func() { s.Log.Warn("cannot deliver a result yet", "record", id, "waiting", s.Waiting(), "error", err) })
		loop.Pause(ctx, shortestWait)
	}
}
