package versus

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/throwdown-games/throwdown/cmd/bench/internal/drive"
	"github.com/throwdown-games/throwdown/cmd/bench/internal/proc"
)

const (
	settleTime = 200 * time.Millisecond
	// answerTime is how long a countdown, or the answer to a move, may take.
	answerTime = 8 * time.Second
	// sightTime is how long after the last answer its onlookers may see it.
	sightTime = time.Second
	// lateMove is how long after its time the load may send a move, and still be keeping up.
	lateMove = 20 * time.Millisecond
)

// load is what a workload asks of one server.
type load struct {
	name                            string
	game                            drive.Game
	tables, seats, watchers, idlers int
	// turn is the time between a player's moves. The games begin during ramp, and are played for warm before the window.
	turn, ramp, warm, window time.Duration
}

// sample is what one server did in one window. Times are in seconds, and counts are for each second.
type sample struct {
	core, loadCore                  float64 // the share that was busy
	answerP99, viewP99              float64
	memory                          float64 // resident bytes, above those of the empty server
	moves, updates, bytes, landings float64
	unanswered                      int
	// loadBehind says that enough moves were sent late to spoil a p99.
	loadBehind bool
}

// measure runs a load against a server.
func measure(ctx context.Context, c drive.Contender, w load, profiles string, ready func()) (sample, error) {
	s, err := newStage(ctx, c, w)
	if err != nil {
		ready()
		return sample{}, err
	}
	defer s.close()
	err = s.fill(ctx)
	ready()
	if err != nil {
		return sample{}, err
	}
	// A game of RPSLS may be between matches by now.
	if w.game != drive.RPSLS && !s.await(ctx, answerTime, s.allPlaying) {
		return sample{}, errors.Join(errors.New("some games have not begun"), s.failure())
	}
	runtime.GC()
	pause(ctx, w.warm)
	profiled := s.server.Profile(ctx, profiles, w.name, w.window)
	result := s.window(ctx, w.window, answerTime)
	if w.watchers > 0 || w.game == drive.Battle {
		pause(ctx, sightTime)
		result.viewP99 = s.staleness()
	}
	switch {
	case result.unanswered > 0:
		err = fmt.Errorf("%d moves had no answer", result.unanswered)
	case w.tables > 0 && result.moves == 0:
		err = errors.New("nobody could move")
	}
	return result, errors.Join(err, s.failure(), ctx.Err(), profiled(), s.server.CheckStore(ctx))
}

// window measures for d. The load then goes on until the window's last move is answered, or patience runs out.
func (s *stage) window(ctx context.Context, d, patience time.Duration) sample {
	from, cpu, loadCPU := clock(), s.server.CPU(), proc.OwnCPU()
	s.locked(func() { s.tally = tally{from: from, to: from + d, failure: s.tally.failure} })
	pause(ctx, d)
	took := (clock() - from).Seconds()
	result := sample{
		core: (s.server.CPU() - cpu).Seconds() / took, loadCore: (proc.OwnCPU() - loadCPU).Seconds() / took,
		memory: float64(s.server.RSS() - s.emptyRSS),
	}
	s.await(ctx, patience, func() bool { return len(s.tally.answers) == s.tally.moves })

	var t tally
	s.locked(func() { t, s.tally.answers = s.tally, nil })
	result.unanswered, result.loadBehind = t.moves-len(t.answers), t.late > t.moves/100
	result.answerP99 = p99(append(t.answers, slices.Repeat([]time.Duration{patience}, result.unanswered)...))
	rate := func(count int) float64 { return float64(count) / d.Seconds() }
	result.moves, result.updates, result.bytes, result.landings = rate(t.moves), rate(t.updates), rate(t.bytes), rate(t.landings)
	return result
}

// await reports whether a condition on the locked stage came true in time.
func (s *stage) await(ctx context.Context, patience time.Duration, condition func() bool) (met bool) {
	for end := clock() + patience; !met && clock() < end && ctx.Err() == nil; {
		pause(ctx, 20*time.Millisecond)
		s.locked(func() { met = condition() })
	}
	return met
}

func (s *stage) allPlaying() bool {
	return !slices.ContainsFunc(s.tables, func(t table) bool { return !t.players[0].playing })
}

// failure returns the first error since it was last called.
func (s *stage) failure() (err error) {
	s.locked(func() { err, s.tally.failure = s.tally.failure, nil })
	return err
}

// staleness is the p99 of the time from a move until a spectator, or the player in the seat before, sees it.
func (s *stage) staleness() float64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	var delays []time.Duration
	end := clock()
	for _, watcher := range s.spectators {
		delays = watcher.sights.delays(delays, s.tables[0].players[0].trail, end)
	}
	for _, t := range s.tables {
		for _, onlooker := range t.players {
			for _, mover := range t.players {
				if mover != onlooker && mover.index == (onlooker.index+1)%len(t.players) {
					delays = onlooker.sights.delays(delays, mover.trail, end)
				}
			}
		}
	}
	return p99(delays)
}

func p99(delays []time.Duration) float64 {
	if len(delays) == 0 {
		return 0
	}
	slices.Sort(delays)
	return delays[(len(delays)*99+99)/100-1].Seconds()
}
