package alone

import (
	"fmt"
	"math"
	"sync"
	"time"
)

// fleet is a server whose games tick with no moves.
type fleet struct {
	*server
	games    []*game
	emptyRSS int64
}

func newFleet(s *server, games int) fleet {
	empty := s.RSS()
	return fleet{s, s.openGames(games), empty}
}

func (f fleet) size() float64 { return float64(len(f.games)) }

func (f fleet) kibPerGame() float64 { return float64(f.RSS()-f.emptyRSS) / 1024 / f.size() }

func (f fleet) frames() (sum float64) {
	for _, g := range f.games {
		sum += float64(g.frames.Load())
	}
	return sum
}

// measureScale takes CPU from two servers at once on one core, so that the
// machine's drift cancels out. Then it takes the larger one's ticks alone.
func measureScale(t *trial, scale float64, d time.Duration) []Row {
	first, second := t.serve(), t.serve()
	if !t.running() {
		return nil
	}
	few, many := newFleet(first, scaled(1500, scale)), newFleet(second, scaled(15000, scale))
	var starting sync.WaitGroup
	starting.Go(func() { t.startGames(few.games, d) })
	t.startGames(many.games, d)
	starting.Wait()

	fewBusy, manyBusy := few.busyFrom(), many.busyFrom()
	many.tickFor(d)
	fewCPU, manyCPU := fewBusy()*1e6/few.size(), manyBusy()*1e6/many.size()
	fewKiB, manyKiB := few.kibPerGame(), many.kibPerGame()
	span := fmt.Sprintf("%d to %d games", len(few.games), len(many.games))
	rows := []Row{
		goal("CPU per game-second, "+span, fmt.Sprintf("%.1f to %.1f µs (%s)", fewCPU, manyCPU, growth(fewCPU, manyCPU)),
			"at most +20%", manyCPU <= 1.2*fewCPU),
		goal("memory per game, "+span, fmt.Sprintf("%.1f to %.1f KiB (%s)", fewKiB, manyKiB, growth(fewKiB, manyKiB)),
			"at most +20%", manyKiB <= 1.2*fewKiB),
	}
	t.settle()
	for _, g := range few.games {
		g.drop()
	}
	t.rest(time.Second) // they are saved as they pause
	return append(rows, many.measureTicks(d)...)
}

// tickFor waits, and returns the updates per game-second. Games that had stopped would look cheap, so it fails the trial if they have.
func (f fleet) tickFor(d time.Duration) float64 {
	began, frames := time.Now(), f.frames()
	f.trial.rest(d)
	seconds := time.Since(began).Seconds()
	each := (f.frames() - frames) / f.size()
	if each < 0.98*math.Floor(seconds) {
		f.trial.check(fmt.Errorf("games had %.2f updates each in %.1f s", each, seconds))
	}
	return each / seconds
}

func (f fleet) measureTicks(d time.Duration) []Row {
	defer f.profile("scale", d)()
	lateness, busy := f.p99From("throwdown_tick_lateness_seconds"), f.busyFrom()
	delivered := f.tickFor(d)
	share, late := busy(), lateness()
	return []Row{
		goal(fmt.Sprintf("p99 tick lateness by the server's histogram, %d games", len(f.games)),
			fmt.Sprintf("%s, core %s busy", millis(late), percent(share)), "at most 20 ms, and under 70% busy", late <= 20*time.Millisecond && share < 0.7),
		note("updates delivered per game-second", fmt.Sprintf("%.3f", delivered)),
	}
}
