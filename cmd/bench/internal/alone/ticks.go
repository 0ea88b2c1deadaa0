package alone

import (
	"math"
	"time"

	"github.com/throwdown-games/throwdown/cmd/bench/internal/report"
)

// measureTicks takes the lateness of ticks from the server's histogram, in games that get no moves.
func measureTicks(t *trial, scale float64, d time.Duration) []Row {
	const target = 20 * time.Millisecond
	s := t.serve()
	if s == nil {
		return nil
	}
	games := s.openGames(scaled(15000, scale))
	t.startGames(games, d)

	defer s.profile("ticks", d)()
	lateness, busy := s.p99From("throwdown_tick_lateness_seconds"), s.busyFrom()
	skipped := t.tickFor(games, d)
	share, late := busy(), lateness()
	rows := []Row{{
		Workload: "Tetris, " + report.Count(len(games)) + " games", Figure: "p99 tick lateness, with the core " + percent(share) + " busy",
		Ours: millis(late), Peer: "the target", Theirs: millis(target), Ratio: late.Seconds() / target.Seconds(), Limit: 1,
	}}
	if skipped > 0.02 { // which the histogram cannot show
		rows = append(rows, Row{Workload: rows[0].Workload, Figure: "ticks that were skipped", Ours: percent(skipped), Goal: "none"})
	}
	return rows
}

// tickFor waits, and returns the share of ticks that did not come.
func (t *trial) tickFor(games []*game, d time.Duration) (skipped float64) {
	began, before := time.Now(), sumFrames(games)
	t.rest(d)
	seconds := time.Since(began).Seconds()
	return 1 - (sumFrames(games)-before)/float64(len(games))/math.Floor(seconds)
}

func sumFrames(games []*game) (sum float64) {
	for _, g := range games {
		sum += float64(g.frames.Load())
	}
	return sum
}
