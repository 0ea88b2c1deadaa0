// Package backlog watches how far saving lags behind play, so that the server never runs ahead of what it can keep.
package backlog

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/throwdown-games/throwdown/hub/internal/loop"
	"github.com/throwdown-games/throwdown/hub/internal/room/core"
)

const (
	// Promise is how long after it was shown a change may still be lost in a crash.
	Promise = time.Second
	// slowSave and lateTick are signs that the promise is at risk. A late tick comes first when the core is short.
	slowSave = Promise / 2
	lateTick = Promise / 4
	// calmAfter is how long such a sign counts.
	calmAfter = 5 * time.Second
	// urgentFrom is the age at which a save of something shown goes before all play.
	urgentFrom = 400 * time.Millisecond
	// surveyLife spares each move a look at every unsaved room.
	surveyLife = 10 * time.Millisecond
)

// Backlog is safe for concurrent use.
type Backlog struct {
	last atomic.Pointer[survey]
	gate atomic.Pointer[chan struct{}] // while it is shut

	mu                  sync.Mutex
	rooms               map[any]core.Unsaved
	firstSign, lastSign time.Time // of the present trouble
	grown               chan struct{}
	deferred            []func()
}

type survey struct {
	at     time.Time
	oldest time.Duration
	// atRisk is the age of the oldest change that was shown, and can still be saved in time.
	atRisk             time.Duration
	behind, overloaded bool
}

// New returns an empty backlog.
func New() *Backlog { return &Backlog{rooms: map[any]core.Unsaved{}, grown: make(chan struct{}, 1)} }

// Set says what a room has yet to save.
func (b *Backlog) Set(room any, unsaved core.Unsaved, now time.Time) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if before, was := b.rooms[room]; was && !before.Failed && now.Sub(before.Since) > slowSave {
		b.noteSign(now)
	}
	if unsaved.Since.IsZero() {
		delete(b.rooms, room)
		return
	}
	b.rooms[room] = unsaved
	loop.Signal(b.grown)
}

// Ticked says how late a tick ran.
func (b *Backlog) Ticked(late time.Duration, now time.Time) {
	if late > lateTick {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.noteSign(now)
	}
}

func (b *Backlog) noteSign(now time.Time) {
	if now.Sub(b.lastSign) > calmAfter {
		b.firstSign = now
	}
	b.lastSign = now
}

func (b *Backlog) survey(now time.Time) *survey {
	if s := b.last.Load(); s != nil && now.Sub(s.at) < surveyLife {
		return s
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	s, slowest := &survey{at: now}, time.Duration(0)
	for _, unsaved := range b.rooms {
		age := now.Sub(unsaved.Since)
		s.oldest = max(s.oldest, age)
		if !unsaved.Failed {
			slowest = max(slowest, age)
			if unsaved.Shown && age < Promise {
				s.atRisk = max(s.atRisk, age)
			}
		}
	}
	if s.atRisk > urgentFrom {
		b.noteSign(now)
	}
	s.behind = slowest > slowSave || now.Sub(b.lastSign) < calmAfter
	s.overloaded = slowest > Promise || (now.Sub(b.lastSign) < Promise && b.lastSign.Sub(b.firstSign) >= calmAfter)
	b.last.Store(s)
	return s
}

// Oldest returns the age of the oldest unsaved change.
func (b *Backlog) Oldest() time.Duration { return b.survey(time.Now()).oldest }

// Behind reports whether a change that is shown now might not be saved in time.
func (b *Backlog) Behind(now time.Time) bool { return b.survey(now).behind }

// Overloaded reports whether new games should be turned away.
func (b *Backlog) Overloaded() bool { return b.survey(time.Now()).overloaded }

// Urgent reports whether Yield would wait.
func (b *Backlog) Urgent(now time.Time) bool {
	return b.gate.Load() != nil || b.survey(now).atRisk > urgentFrom
}

// Yield holds up a move or a tick from when a save is in danger of breaking the promise, until all that was shown is saved.
// A save gets a full core no other way: each of its steps would queue behind every player.
func (b *Backlog) Yield(now time.Time) {
	if !b.Urgent(now) {
		return
	}
	gate := make(chan struct{})
	first := b.gate.CompareAndSwap(nil, &gate)
	if first {
		for b.survey(time.Now()).atRisk > 0 {
			time.Sleep(surveyLife)
		}
		b.gate.Store(nil)
		close(gate)
	} else if shut := b.gate.Load(); shut != nil {
		<-*shut
	}
}

// After calls do once Yield would return. Only the first caller waits, since a stack for each of thousands of ticks would slow the saves.
func (b *Backlog) After(now time.Time, do func()) {
	if !b.Urgent(now) {
		do()
		return
	}
	b.mu.Lock()
	b.deferred = append(b.deferred, do)
	first := len(b.deferred) == 1
	b.mu.Unlock()
	if !first {
		return
	}
	b.Yield(now)
	b.mu.Lock()
	deferred := b.deferred
	b.deferred = nil
	b.mu.Unlock()
	for _, do := range deferred {
		do()
	}
}

// Report logs once when the oldest unsaved change passes the promise, and once when saving has been in time again for a while.
func (b *Backlog) Report(ctx context.Context, log *slog.Logger) {
	var overdue time.Time // when it last was, while that is recent
	for loop.Await(ctx, b.grown) && loop.Pause(ctx, Promise/4) {
		age := b.Oldest()
		switch {
		case age > Promise && overdue.IsZero():
			log.Warn("saving has fallen behind, so games are slowed and new ones may be turned away", "oldest_unsaved", age.Round(time.Millisecond))
			overdue = time.Now()
		case age > Promise:
			overdue = time.Now()
		case !overdue.IsZero() && time.Since(overdue) >= calmAfter:
			log.Info("saving has caught up")
			overdue = time.Time{}
		}
		if age > 0 || !overdue.IsZero() {
			loop.Signal(b.grown)
		}
	}
}
