package versus

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/throwdown-games/throwdown/cmd/bench/internal/drive"
	"github.com/throwdown-games/throwdown/cmd/bench/internal/report"
)

const (
	keyTime   = time.Second / keysPerSecond
	pieceTime = secondsPerPiece * time.Second
	warmTime  = 2 * time.Second
)

// Workloads are the workloads that have peers. One that fails still returns the rows that it has.
var Workloads = []struct {
	Name string
	Run  func(context.Context, Options) (report.Report, error)
}{
	{"tetris", soloTetris}, {"capacity", capacity}, {"battle", battle}, {"snake", snake}, {"rpsls", rpsls},
	{"plain", plain}, {"crowd", crowd}, {"idle", idle},
}

var (
	bytesPerUpdate = figure{"bytes per update", func(s sample) float64 { return s.bytes / s.updates }, tenths}
	answerP99      = figure{"p99, move to answer", func(s sample) float64 { return s.answerP99 }, millis}
)

func staleness(whose string) figure {
	return figure{"p99, move to " + whose + " view", func(s sample) float64 { return s.viewP99 }, millis}
}

func memoryPer(what string, count int) figure {
	return figure{"memory per " + what, func(s sample) float64 { return s.memory / float64(count) }, kibibytes}
}

func (w load) cpu() figure {
	return figure{"CPU per game-second", func(s sample) float64 { return s.core / float64(w.tables) }, micros}
}

// gameRows are those that every game has. The delay is that of the setting of Colyseus that used the least CPU.
func (r *results) gameRows(w load, delay figure, more ...report.Row) report.Report {
	cpu := r.beside(w.cpu(), colyseus, 0.5)
	traffic := figure{"bytes per player-second", func(s sample) float64 { return s.bytes / float64(w.tables*w.seats) }, tenths}
	return r.report(w.cpu(), append([]report.Row{
		cpu, r.beside(delay, named(cpu.Peer), 0), r.beside(bytesPerUpdate, colyseus, 1.5), r.beside(traffic, colyseus, 0),
	}, more...)...)
}

// game is the load of a game's own workload.
func (o Options) game(game drive.Game) load {
	w := load{name: string(game), game: game, turn: keyTime, ramp: o.lead(pieceTime), warm: o.lead(warmTime), window: o.window(1)}
	switch game {
	case drive.Tetris:
		w.tables, w.seats, w.window = o.count(2000), 1, o.window(2)
	case drive.Battle:
		w.tables, w.seats = o.count(100), 8
	case drive.Snake:
		w.tables, w.seats, w.ramp = o.count(100), 4, o.lead(time.Second)
	case drive.RPSLS: // the first matches end before the window, so that it has its share of rematches
		w.tables, w.seats, w.ramp, w.turn = o.count(1000), 2, o.lead(4*time.Second), time.Second
	}
	return w
}

func soloTetris(ctx context.Context, o Options) (report.Report, error) {
	w := o.game(drive.Tetris)
	r, err := o.run(ctx, "Tetris, "+report.Count(w.tables)+" games", w)
	return r.gameRows(w, answerP99, r.beside(memoryPer("game", w.tables), named("floor"), 2), r.beside(w.cpu(), named("echo"), 1.2)), err
}

func battle(ctx context.Context, o Options) (report.Report, error) {
	w := o.game(drive.Battle)
	r, err := o.run(ctx, "Battle, "+report.Count(w.tables)+" games of 8", w)
	return r.gameRows(w, staleness("an opponent's")), err
}

func snake(ctx context.Context, o Options) (report.Report, error) {
	w := o.game(drive.Snake)
	r, err := o.run(ctx, "snake, "+report.Count(w.tables)+" games of 4", w)
	return r.gameRows(w, answerP99), err
}

func rpsls(ctx context.Context, o Options) (report.Report, error) {
	w := o.game(drive.RPSLS)
	r, err := o.run(ctx, "RPSLS, "+report.Count(w.tables)+" matches", w)
	return r.gameRows(w, answerP99), err
}

// plain counts only bytes, which depend on neither the load nor the machine, so it plays a few of every game at once.
func plain(ctx context.Context, o Options) (out report.Report, _ error) {
	games, titles := []drive.Game{drive.Tetris, drive.Battle, drive.Snake, drive.RPSLS}, []string{"Tetris", "Battle", "snake", "RPSLS"}
	o.Scale /= 20
	var failures []error
	for _, c := range o.entrants("plain") {
		c.Client = drive.Throwdown{JSON: true}
		out.Rows, failures = make([]report.Row, len(games)), make([]error, len(games))
		var playing sync.WaitGroup
		for i, game := range games {
			playing.Go(func() {
				var result sample
				result, failures[i] = measure(ctx, c, o.game(game), "", func() {})
				out.Rows[i] = report.Row{Workload: "plain `throwdown.v1`", Figure: "bytes per update in " + titles[i]}
				if failures[i] == nil {
					out.Rows[i].Ours = tenths(bytesPerUpdate.of(result))
				}
			})
		}
		playing.Wait()
	}
	return out, errors.Join(failures...)
}

func crowd(ctx context.Context, o Options) (report.Report, error) {
	w := o.game(drive.Tetris)
	w.name, w.tables, w.watchers, w.window = "crowd", 1, o.count(5000), o.window(1)
	w.turn -= 3 * time.Millisecond // or a lone player would keep in step with a server's own timer
	r, err := o.run(ctx, "Tetris, "+report.Count(w.watchers)+" spectators", w)
	cpu := figure{"CPU per message", func(s sample) float64 { return s.core / s.updates }, micros}
	return r.report(cpu, r.beside(staleness("a spectator's"), peer, 1), r.beside(cpu, peer, 0.7)), err
}

func idle(ctx context.Context, o Options) (report.Report, error) {
	w := load{name: "idle", idlers: o.count(10000), window: min(o.window(1), 2*time.Second)}
	o.Repeats = 1 // memory does not drift with the machine's speed
	r, err := o.run(ctx, report.Count(w.idlers)+" idle connections", w)
	memory := memoryPer("connection", w.idlers)
	return r.report(memory, r.beside(memory, peer, 0)), err
}
