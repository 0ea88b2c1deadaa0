package versus

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/throwdown-games/throwdown/cmd/bench/internal/report"
)

// results holds a workload's good runs by server.
type results struct {
	title   string
	samples map[string][]sample
	runs    []report.Run
	// partial says that a run failed, or that a server was left out.
	partial bool
}

// figure is a measure of which less is better.
type figure struct {
	name   string
	of     func(sample) float64
	format func(float64) string
}

func (r *results) median(server string, f figure) (value float64, measured bool) {
	var values []float64
	for _, s := range r.samples[server] {
		values = append(values, f.of(s))
	}
	if len(values) == 0 {
		return 0, false
	}
	slices.Sort(values)
	return values[len(values)/2], true
}

// beside holds Throwdown's figure against the best of the rivals'. A limit of 0 is no target.
func (r *results) beside(f figure, rival func(name string) bool, limit float64) report.Row {
	row := report.Row{Workload: r.title, Figure: f.name, Limit: limit, Partial: r.partial}
	var best float64
	for _, name := range slices.Sorted(maps.Keys(r.samples)) {
		if theirs, _ := r.median(name, f); rival(name) && (row.Peer == "" || theirs < best) {
			row.Peer, row.Theirs, best = name, f.format(theirs), theirs
		}
	}
	if ours, measured := r.median(Ours, f); measured {
		row.Ours = f.format(ours)
		if best > 0 {
			row.Ratio = ours / best
		}
	}
	return row
}

// report adds the main figure beside the floor's and the baseline's, if they were measured.
func (r *results) report(main figure, rows ...report.Row) report.Report {
	for _, name := range []string{"floor", Baseline} {
		if len(r.samples[name]) > 0 {
			rows = append(rows, r.beside(main, named(name), 0))
		}
	}
	return report.Report{Rows: rows, Runs: r.runs}
}

func named(server string) func(string) bool { return func(name string) bool { return name == server } }

func colyseus(name string) bool { return strings.HasPrefix(name, "colyseus") }

func peer(name string) bool { return !slices.Contains([]string{Ours, Baseline, "floor", "echo"}, name) }

func millis(seconds float64) string  { return fmt.Sprintf("%.1f ms", seconds*1e3) }
func micros(seconds float64) string  { return fmt.Sprintf("%.1f µs", seconds*1e6) }
func kibibytes(bytes float64) string { return fmt.Sprintf("%.1f KiB", bytes/1024) }
func percent(share float64) string   { return fmt.Sprintf("%.0f%%", 100*share) }
func tenths(v float64) string        { return fmt.Sprintf("%.1f", v) }
