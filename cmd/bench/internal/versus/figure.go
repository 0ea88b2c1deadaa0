package versus

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// The verdicts of a [Row]. One without a target has none.
const (
	Met       = "met"
	Missed    = "missed"
	NotJudged = "not judged"
)

// Row is one figure for each server that was measured.
type Row struct {
	Workload, Figure string
	Values           map[string]string
	Target, Verdict  string

	ratios map[string]float64
}

// figure holds each server's value as text, and Throwdown's as a multiple of each other's.
type figure struct {
	values map[string]string
	ratios map[string]float64
}

// median takes a figure from the runs of one server at a time.
func (r results) median(of func(sample) float64, format func(float64) string) figure {
	f, medians := figure{map[string]string{}, map[string]float64{}}, map[string]float64{}
	for name, samples := range r.alone {
		var values []float64
		for _, s := range samples {
			values = append(values, of(s))
		}
		if slices.Sort(values); len(values) > 0 {
			medians[name] = values[len(values)/2]
			f.values[name] = format(medians[name])
		}
	}
	if ours, measured := medians[Ours]; measured {
		for name, theirs := range medians {
			f.ratios[name] = ours / theirs
		}
	}
	return f
}

// cost takes CPU time from the paired runs. Throwdown's own cell is from its runs alone, so only the ratios compare.
func (r results) cost(of func(sample) float64) figure {
	f := figure{r.median(of, func(v float64) string { return micros(v) + " alone" }).values, map[string]float64{}}
	for name, pair := range r.paired {
		f.ratios[name] = of(pair[0]) / of(pair[1])
		f.values[name] = fmt.Sprintf("%s (ours %.2fx)", micros(of(pair[1])), f.ratios[name])
	}
	return f
}

// inPairs shows both servers' values from each paired run, as cost does.
func (r results) inPairs(of func(sample) float64, format func(float64) string) figure {
	f := figure{values: r.median(of, func(v float64) string { return format(v) + " alone" }).values}
	for name, pair := range r.paired {
		f.values[name] = fmt.Sprintf("%s (ours %s)", format(of(pair[1])), format(of(pair[0])))
	}
	return f
}

func (f figure) only(rival func(string) bool) figure {
	f.values = maps.Clone(f.values)
	maps.DeleteFunc(f.values, func(name, _ string) bool { return name != Ours && !rival(name) })
	return f
}

func (f figure) row(name string) Row { return Row{Figure: name, Values: f.values, ratios: f.ratios} }

func (r Row) atMost(limit float64, rival func(string) bool, target string) Row {
	return r.judge(func(ratio float64) bool { return ratio <= limit }, rival, target)
}

func (r Row) below(rival func(string) bool, target string) Row {
	return r.judge(func(ratio float64) bool { return ratio < 1 }, rival, target)
}

// judge holds Throwdown to a target against every rival that was measured.
func (r Row) judge(holds func(ratio float64) bool, rival func(string) bool, target string) Row {
	r.Target, r.Verdict = target, NotJudged
	for name, ratio := range r.ratios {
		if !rival(name) {
			continue
		}
		if !holds(ratio) {
			r.Verdict = Missed
			break
		}
		r.Verdict = Met
	}
	return r
}

func (r results) titled(workload string, rows ...Row) []Row {
	for i := range rows {
		if rows[i].Workload = workload; r.partial && rows[i].Verdict == Met {
			rows[i].Verdict = NotJudged
		}
	}
	return rows
}

func floor(name string) bool    { return name == "floor" }
func colyseus(name string) bool { return strings.HasPrefix(strings.ToLower(name), "colyseus") }
func peer(name string) bool     { return name != Ours && !floor(name) }

func millis(seconds float64) string  { return fmt.Sprintf("%.2f ms", seconds*1e3) }
func micros(seconds float64) string  { return fmt.Sprintf("%.1f µs", seconds*1e6) }
func kibibytes(bytes float64) string { return fmt.Sprintf("%.1f KiB", bytes/1024) }
func percent(share float64) string   { return fmt.Sprintf("%.0f%%", 100*share) }
func whole(v float64) string         { return fmt.Sprintf("%.0f", v) }
func hundredths(v float64) string    { return fmt.Sprintf("%.2f", v) }
