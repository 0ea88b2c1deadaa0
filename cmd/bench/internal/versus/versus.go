// Package versus runs the workloads in which Throwdown is measured beside other servers.
// The servers take turns on one core, and each figure is the median of the repeats.
package versus

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/throwdown-games/throwdown/cmd/bench/internal/drive"
	"github.com/throwdown-games/throwdown/cmd/bench/internal/report"
)

// The names of the server that the targets are for, and of an earlier one, which is no peer.
const (
	Ours     = "throwdown"
	Baseline = "baseline"
)

// Options size a workload.
type Options struct {
	Contenders []drive.Contender
	// Partial says that Contenders leaves some servers out.
	Partial bool
	// Scale multiplies the counts of connections.
	Scale float64
	// Duration is each run's measured time; 0 means the workload's own, which Short shortens.
	Duration time.Duration
	Short    bool
	Repeats  int
	// Cores is how many each server has.
	Cores int
	// Together runs the servers at once, so that a busy machine slows them alike. Only their CPU then compares.
	Together bool
	// Profiles is a folder for profiles of Throwdown, taken while it is measured.
	Profiles string
	Progress io.Writer
}

func (o Options) count(full int) int { return max(1, int(float64(full)*o.Scale)) }

// window is the time in which every player lands a piece, or that many times as long in the full run.
func (o Options) window(pieces int) time.Duration {
	switch {
	case o.Duration > 0:
		return o.Duration
	case o.Short:
		return pieceTime
	}
	return time.Duration(pieces) * pieceTime
}

// lead shortens a time before the window if the Duration is under 2 s.
func (o Options) lead(usual time.Duration) time.Duration {
	if o.Duration > 0 && o.Duration < 2*time.Second {
		return o.Duration / 2
	}
	return usual
}

func (o Options) entrants(workload string) []drive.Contender {
	return slices.DeleteFunc(slices.Clone(o.Contenders), func(c drive.Contender) bool { return !slices.Contains(c.Workloads, workload) })
}

// run returns what it could measure, along with the errors of the runs that failed.
func (o Options) run(ctx context.Context, title string, w load) (r *results, failures error) {
	r = &results{title: title, samples: map[string][]sample{}, partial: o.Partial}
	entrants, atOnce := o.entrants(w.name), 1
	if o.Together {
		atOnce = max(1, len(entrants))
	}
	var mu sync.Mutex
	keep := func(name string, result sample, err error) {
		mu.Lock()
		defer mu.Unlock()
		if err != nil {
			fmt.Fprintf(o.Progress, "  %s, %s failed: %v\n", w.name, name, err)
			failures, r.partial = errors.Join(failures, fmt.Errorf("%s, %s: %w", w.name, name, err)), true
			return
		}
		fmt.Fprintf(o.Progress, "  %s, %s: %v\n", w.name, name, result)
		r.samples[name], r.runs = append(r.samples[name], result), append(r.runs, result.run(w, name))
	}
	for range o.Repeats {
		for group := range slices.Chunk(entrants, atOnce) {
			if ctx.Err() == nil {
				o.runAtOnce(ctx, w, group, keep)
			}
		}
	}
	return r, failures
}

func (o Options) runAtOnce(ctx context.Context, w load, group []drive.Contender, keep func(string, sample, error)) {
	var filling, running sync.WaitGroup
	filling.Add(len(group))
	for _, c := range group {
		profiles := ""
		if c.Name == Ours {
			profiles = o.Profiles
		}
		running.Go(func() {
			result, err := measure(ctx, c, w, profiles, func() {
				filling.Done()
				filling.Wait()
			})
			keep(c.Name, result, err)
		})
	}
	running.Wait()
}

func (s sample) String() string {
	return fmt.Sprintf("core %s, load's core %s, +%.1f MiB, p99 %s, %.0f moves/s, %.0f updates/s",
		percent(s.core), percent(s.loadCore), s.memory/(1<<20), millis(s.answerP99), s.moves, s.updates)
}

func (s sample) run(w load, server string) report.Run {
	players := float64(w.tables * w.seats)
	receivers := max(players, float64(w.watchers), float64(w.idlers))
	each := func(format string, total, count float64) string {
		if total == 0 {
			return ""
		}
		return fmt.Sprintf(format, total/count)
	}
	return report.Run{
		Workload: w.name, Server: server, Core: percent(s.core), LoadCore: percent(s.loadCore),
		Answer: each("%.1f ms", s.answerP99, 1e-3), Staleness: each("%.1f ms", s.viewP99, 1e-3),
		Moves: each("%.2f", s.moves, players), Landings: each("%.3f", s.landings, players),
		Updates: each("%.2f", s.updates, receivers), Bytes: each("%.0f", s.bytes, receivers), Memory: kibibytes(s.memory / receivers),
	}
}
