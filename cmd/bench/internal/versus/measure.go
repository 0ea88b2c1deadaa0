package versus

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"time"

	"github.com/throwdown-games/throwdown/cmd/bench/internal/proc"
)

const (
	settleTime = 200 * time.Millisecond
	warmTime   = 3 * time.Second
	answerTime = 15 * time.Second
)

// load is what a workload asks of one server.
type load struct {
	name                      string
	players, watchers, idlers int
	movesPerSecond            int
	window                    time.Duration
}

// sample is what one server did in one run. Times are in seconds.
type sample struct {
	window, cpu, loadCPU float64
	answerP99, viewP99   float64
	memory               float64 // resident bytes, above those of the empty server
	updates, bytes       float64
}

// measure runs a load against the given servers at once, on the same core.
func measure(ctx context.Context, w load, window time.Duration, profiles string, contenders ...Contender) ([]sample, error) {
	var stages []*stage
	// Throwdown is given first and set up last, so that its games are as old in every run.
	for _, c := range slices.Backward(contenders) {
		s, err := setUp(ctx, c, w)
		if err != nil {
			return nil, err
		}
		defer s.close()
		stages = slices.Insert(stages, 0, s)
	}
	runtime.GC()
	moves := &schedule{stages: stages, load: w, next: time.Now(), jitter: rand.New(rand.NewPCG(1, 1))} //nolint:gosec // seeded on purpose
	moves.run(ctx, min(warmTime, window))

	profiled := stages[0].server.Profile(ctx, profiles, w.name, window)
	samples := make([]sample, len(stages))
	began, loadCPU := time.Now(), proc.OwnCPU()
	for i, s := range stages {
		s.locked(func() { s.counting = true })
		samples[i].cpu = s.server.CPU().Seconds()
	}
	moves.run(ctx, window)
	for i, s := range stages {
		s.locked(func() { s.counting = false })
		samples[i] = sample{
			window: time.Since(began).Seconds(), loadCPU: (proc.OwnCPU() - loadCPU).Seconds(),
			cpu: s.server.CPU().Seconds() - samples[i].cpu, memory: float64(s.server.RSS() - s.emptyRSS),
		}
	}

	// The load goes on until the last timed move has been seen everywhere.
	for end := time.Now().Add(answerTime); ctx.Err() == nil && time.Now().Before(end) && slices.ContainsFunc(stages, (*stage).waiting); {
		moves.run(ctx, settleTime)
	}
	err := errors.Join(ctx.Err(), profiled())
	for i, s := range stages {
		err = errors.Join(err, s.finish(&samples[i]), s.server.CheckStore(ctx))
	}
	return samples, err
}

func (s *stage) waiting() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.awaited > 0 && s.failures == 0
}

func (s *stage) finish(into *sample) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	into.answerP99, into.viewP99 = p99(s.answers), p99(s.views)
	into.updates, into.bytes = float64(s.updates), float64(s.bytes)
	if s.failures > 0 || s.awaited > 0 {
		return errors.Join(fmt.Errorf("%s: %d errors, %d moves unanswered or unseen", s.Name, s.failures, s.awaited), s.failure)
	}
	return nil
}

func p99(delays []time.Duration) float64 {
	if len(delays) == 0 {
		return 0
	}
	slices.Sort(delays)
	return delays[(len(delays)*99+99)/100-1].Seconds()
}

// schedule gives the players their turns evenly, whether or not they have been answered.
type schedule struct {
	stages []*stage
	load   load
	next   time.Time
	turn   int
	jitter *rand.Rand
}

func (s *schedule) run(ctx context.Context, d time.Duration) {
	end := time.Now().Add(d)
	if s.load.players > 0 {
		// Servers take turns too, or the second would always queue behind the first.
		step := time.Second / time.Duration(s.load.players*s.load.movesPerSecond*len(s.stages))
		for ; ctx.Err() == nil && s.next.Before(end); s.next = s.next.Add(step) {
			// Without jitter, a lone player would fall in step with a server's own timer.
			time.Sleep(time.Until(s.next) + time.Duration(s.jitter.Float64()*float64(step)/2))
			s.stages[s.turn%len(s.stages)].move(s.turn / len(s.stages) % s.load.players)
			s.turn++
		}
	}
	pause(ctx, time.Until(end))
}

func pause(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}
