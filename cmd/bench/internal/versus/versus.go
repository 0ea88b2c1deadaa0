// Package versus runs the workloads in which Throwdown is measured beside other servers.
//
// Machines drift, so CPU is compared only between two servers that run at once on
// one core. Everything else is taken one server at a time, interleaved, and is the
// median of the repeats.
package versus

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/throwdown-games/throwdown/cmd/bench/internal/drive"
	"github.com/throwdown-games/throwdown/cmd/bench/internal/proc"
)

// Ours is the name of the server that the targets are for.
const Ours = "throwdown"

// Contender is a server, and the workloads that it takes part in.
type Contender struct {
	proc.Spec
	Driver             drive.Driver
	Games, Crowd, Idle bool
}

// Options size a workload.
type Options struct {
	Contenders []Contender
	// Partial says that Contenders leaves some servers out.
	Partial bool
	// Scale multiplies the counts of connections.
	Scale float64
	// Duration is each run's measured time; 0 means the workload's own.
	Duration time.Duration
	Repeats  int
	// Profiles is a folder for Throwdown's profiles, which come from an extra run that gives no figures.
	Profiles string
	Progress io.Writer
}

func (o Options) count(full int) int { return max(1, int(float64(full)*o.Scale)) }

// results holds a workload's good runs by server.
type results struct {
	alone map[string][]sample
	// paired holds Throwdown's sample and the named server's, from a run of the two at once.
	paired map[string][2]sample
	// partial says that a run failed, or that a server was left out, so that no target can be called met.
	partial bool
}

// run returns what it could measure, along with the errors of the runs that failed.
func (o Options) run(ctx context.Context, w load, takesPart func(Contender) bool) (r results, failures error) {
	r = results{alone: map[string][]sample{}, paired: map[string][2]sample{}, partial: o.Partial}
	contenders := slices.DeleteFunc(slices.Clone(o.Contenders), func(c Contender) bool { return !takesPart(c) })
	try := func(profiles string, together ...Contender) []sample {
		samples, err := o.runOnce(ctx, w, profiles, together)
		failures, r.partial = errors.Join(failures, err), r.partial || err != nil
		return samples
	}
	for range o.Repeats {
		for _, c := range contenders {
			r.alone[c.Name] = append(r.alone[c.Name], try("", c)...)
		}
	}
	ours := slices.IndexFunc(contenders, func(c Contender) bool { return c.Name == Ours })
	if ours < 0 {
		return r, failures
	}
	for _, c := range contenders {
		if c.Name == Ours || w.players == 0 {
			continue
		}
		if samples := try("", contenders[ours], c); samples != nil {
			r.paired[c.Name] = [2]sample(samples)
		}
	}
	if o.Profiles != "" {
		try(o.Profiles, contenders[ours])
	}
	return r, failures
}

func (o Options) runOnce(ctx context.Context, w load, profiles string, together []Contender) ([]sample, error) {
	if ctx.Err() != nil {
		return nil, nil //nolint:nilerr // the run that was cut short has reported it
	}
	samples, err := measure(ctx, w, cmp.Or(o.Duration, w.window), profiles, together...)
	if err != nil {
		fmt.Fprintf(o.Progress, "  %s failed: %v\n", w.name, err)
		return nil, fmt.Errorf("%s: %w", w.name, err)
	}
	company := "alone"
	if len(together) > 1 {
		company = "paired"
	}
	for i, s := range samples {
		fmt.Fprintf(o.Progress, "  %s, %s %s: core %.1f%%, load's core %.0f%%, +%.1f MiB, p99 %s, %.0f updates\n", w.name,
			together[i].Name, company, 100*s.cpu/s.window, 100*s.loadCPU/s.window, s.memory/(1<<20), millis(s.answerP99), s.updates)
	}
	return samples, nil
}
