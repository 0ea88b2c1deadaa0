// Package report writes the benchmark's results as Markdown, and draws their chart.
package report

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

// Report is the figures, and the runs that they come from.
type Report struct {
	Rows []Row
	Runs []Run
}

// Row is one figure of Throwdown's, beside a peer's if it has one.
type Row struct {
	Workload, Figure   string
	Ours, Peer, Theirs string
	// Ratio is ours over theirs, or 0 if either is missing. Limit is its target, or 0 for none.
	Ratio, Limit float64
	// AtLeast says that a higher Ratio is better.
	AtLeast bool
	// Partial says that a better peer may be missing, so that the target cannot be called met.
	Partial bool
	// Understated says that the load gave out before Throwdown did, so that the target cannot be called missed.
	Understated bool
	// Goal is a target in words, which stands in place of Limit. Without a Ratio, Reached says whether it is met.
	Goal    string
	Reached bool
}

// Run is what one server did in one run. Its counts are for each player or spectator, and second.
type Run struct {
	Workload, Server, Core, LoadCore, Answer, Staleness, Moves, Landings, Updates, Bytes, Memory string
}

// Add appends another report.
func (r *Report) Add(other Report) {
	r.Rows, r.Runs = append(r.Rows, other.Rows...), append(r.Runs, other.Runs...)
}

const (
	met       = "yes"
	missed    = "no"
	notJudged = "not judged"
)

func (r Row) verdict() string {
	switch {
	case r.Limit == 0 && r.Goal == "":
		return ""
	case r.Limit == 0 && r.Reached:
		return met
	case r.Limit == 0:
		return missed
	case r.Ratio == 0, r.Understated && r.Ratio < r.Limit:
		return notJudged
	case r.AtLeast && r.Ratio < r.Limit, !r.AtLeast && r.Ratio > r.Limit:
		return missed
	case r.Partial:
		return notJudged
	}
	return met
}

func (r Row) target() string {
	switch {
	case r.Goal != "" || r.Limit == 0:
		return r.Goal
	case r.AtLeast:
		return fmt.Sprintf("at least %gx", r.Limit)
	}
	return fmt.Sprintf("at most %gx", r.Limit)
}

func (r Row) ratio() string {
	if r.Ratio == 0 {
		return ""
	}
	return fmt.Sprintf("%.2fx", r.Ratio)
}

// WriteTable writes the figures.
func (r Report) WriteTable(out io.Writer) {
	var lines [][]string
	for _, row := range r.Rows {
		lines = append(lines, []string{row.Workload, row.Figure, row.Ours, row.Peer, row.Theirs, row.ratio(), row.target(), row.verdict()})
	}
	writeMarkdown(out, []string{"workload", "figure", "Throwdown", "beside", "its figure", "ratio", "target", "met"}, lines)
}

// WriteRuns writes a line for each run.
func (r Report) WriteRuns(out io.Writer) {
	var lines [][]string
	for _, run := range r.Runs {
		lines = append(lines, []string{
			run.Workload, run.Server, run.Core, run.LoadCore, run.Answer, run.Staleness, run.Moves, run.Landings, run.Updates, run.Bytes, run.Memory,
		})
	}
	writeMarkdown(out, []string{
		"run", "server", "its core", "the load's core", "p99 answer", "p99 to others", "moves/s", "landings/s", "updates/s", "bytes/s", "memory",
	}, lines)
}

// writeMarkdown leaves out a first cell that repeats the one above.
func writeMarkdown(out io.Writer, head []string, lines [][]string) {
	if len(lines) == 0 {
		return
	}
	fmt.Fprintf(out, "\n| %s |\n%s|\n", strings.Join(head, " | "), strings.Repeat("|---", len(head)))
	for i, line := range lines {
		cells := slices.Clone(line)
		if i > 0 && lines[i-1][0] == line[0] {
			cells[0] = ""
		}
		fmt.Fprintf(out, "| %s |\n", strings.Join(cells, " | "))
	}
}

// Count writes a whole number with commas, as in 15,000.
func Count(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", Count(n/1000), n%1000)
}
