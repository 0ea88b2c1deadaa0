package versus

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"time"

	"github.com/throwdown-games/throwdown/cmd/bench/internal/drive"
	"github.com/throwdown-games/throwdown/cmd/bench/internal/report"
)

const (
	slowAnswer = 0.050 // seconds
	// mostPlayers fits the 20,000 open files and 28,000 ports that a process often has.
	mostPlayers = 19000
	// saturated is the share of the load's own core beyond which a slow answer says nothing about the server.
	saturated = 0.95
	// leastKeys is how many moves a second a held player makes. A game that the server has paused makes none, and so no slow answer.
	leastKeys = 0.9 * keysPerSecond
)

// search closes in on the most players that a server holds.
type search struct {
	most, cores int
	// precision ends it once the load that failed is within this factor of the one that held.
	precision    float64
	held, failed int
	at           sample // of held
	// open says that the server may hold many more: it was not what gave out.
	open bool
	// cutShort says that the search ended before it had closed in.
	cutShort bool
}

// record takes the outcome of a load, and returns the next to try, or 0.
func (s *search) record(players int, result sample, err error) (next int) {
	busy := result.core / float64(s.cores)
	if err == nil && result.answerP99 < slowAnswer && result.moves >= leastKeys*float64(players) {
		s.held, s.at, s.open = players, result, s.open || s.failed == 0
	} else {
		s.failed, s.open = players, result.loadBehind || result.loadCore > max(saturated, busy)
	}
	switch {
	case s.held == s.most, s.failed > 0 && float64(s.failed) <= max(s.precision*float64(s.held), float64(s.most)/100, float64(s.held+1)):
		return 0
	case s.failed > 0:
		return (s.held + s.failed) / 2
	}
	return min(s.most, int(math.Ceil(float64(players)*min(3, max(1.5, 1/busy)))))
}

func capacity(ctx context.Context, o Options) (report.Report, error) {
	w := o.game(drive.Tetris)
	w.name, w.window = "capacity", o.window(1)
	var failures error
	var out report.Report
	found, toBeat := map[string]search{}, 0
	for _, c := range o.entrants(w.name) {
		start := search{most: o.count(mostPlayers), cores: o.Cores, precision: 1.05}
		if o.Short {
			start.precision = 1.15
		}
		if o.Short && colyseus(c.Name) { // only its best setting counts
			start.held = toBeat
		}
		result, err := o.search(ctx, c, w, start)
		if err != nil {
			failures = errors.Join(failures, fmt.Errorf("capacity, %s: %w", c.Name, err))
			continue
		}
		if result.held > start.held {
			out.Runs = append(out.Runs, result.at.run(load{name: w.name, tables: result.held, seats: 1}, c.Name))
		} else if start.held > 0 {
			continue
		}
		if colyseus(c.Name) {
			toBeat = result.held
		}
		found[c.Name] = result
	}
	out.Rows = []report.Row{capacityRow(found, o.Cores, failures != nil || o.Partial)}
	return out, failures
}

func capacityRow(found map[string]search, cores int, partial bool) report.Row {
	where := "one core"
	if cores > 1 {
		where = fmt.Sprint(cores, " cores")
	}
	row := report.Row{Workload: "Tetris, capacity", Figure: "players on " + where + ", with p99 under 50 ms", Limit: 2, AtLeast: true}
	var best search
	for name, result := range found {
		if colyseus(name) && (row.Peer == "" || result.held > best.held) {
			row.Peer, row.Theirs, best = name, result.String(), result
		}
		partial = partial || colyseus(name) && result.atLeast() // that setting may be the best
	}
	if ours, measured := found[Ours]; measured {
		row.Ours, row.Understated, row.Partial = ours.String(), ours.open, partial
		if best.held > 0 {
			row.Ratio = float64(ours.held) / float64(best.held)
		}
	}
	return row
}

func (s search) atLeast() bool { return s.open || s.cutShort }

func (s search) String() string {
	if s.atLeast() {
		return "at least " + report.Count(s.held)
	}
	return report.Count(s.held)
}

// search adds and removes players on one running server, from a little more than found has held.
func (o Options) search(ctx context.Context, c drive.Contender, w load, found search) (search, error) {
	if found.held == found.most {
		return found, nil
	}
	s, err := newStage(ctx, c, w)
	if err != nil {
		return found, err
	}
	defer s.close()
	for players := min(found.most, max(w.tables, int(found.precision*float64(found.held)))); players > 0 && ctx.Err() == nil; {
		err := s.resize(ctx, players)
		if err != nil && found.at.moves == 0 {
			return found, err
		} else if err != nil && found.failed > 0 {
			// It still turns games away after the load that failed, which says nothing about this one.
			fmt.Fprintf(o.Progress, "  capacity, %s, %d players: cut short: %v\n", c.Name, players, err)
			found.cutShort = true
			break
		}
		result := s.window(ctx, w.window, settleTime)
		if result.answerP99 >= slowAnswer && result.unanswered == 0 { // one stall of the machine must not end the ramp
			result = s.window(ctx, w.window, settleTime)
		}
		err = cmp.Or(err, s.failure())
		fmt.Fprintf(o.Progress, "  capacity, %s, %d players: %v\n", c.Name, players, result)
		if err != nil {
			fmt.Fprintf(o.Progress, "    failed: %v\n", err)
		}
		players = found.record(players, result, err)
	}
	return found, cmp.Or(ctx.Err(), s.server.CheckStore(ctx))
}

// resize adds or removes players, and lets the server settle. Joins take whole seconds, so that ticks are spread evenly.
func (s *stage) resize(ctx context.Context, players int) error {
	const joinsPerSecond = 1500
	rest, more := s.load.warm/2, players-len(s.tables)
	if more < 0 {
		s.shed(players)
		s.catchUp(ctx)
		rest = s.load.warm
	}
	err := s.connect(ctx, more, time.Duration(1+more/joinsPerSecond)*min(time.Second, s.load.ramp), s.play)
	runtime.GC()
	pause(ctx, rest)
	return err
}

// catchUp stops the moves until all are answered, so that the backlog of a load that failed does not count against a smaller one.
func (s *stage) catchUp(ctx context.Context) {
	s.locked(func() { s.resting = true })
	s.await(ctx, answerTime, func() bool {
		return !slices.ContainsFunc(s.tables, func(t table) bool { return len(t.players[0].due) > 0 })
	})
	s.locked(func() { s.resting = false })
}
