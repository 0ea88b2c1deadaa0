package versus

import (
	"context"
	"fmt"
	"time"
)

// window takes in a first piece's landing, with the save that it causes, and a round of every server's pings.
const window = 21 * time.Second

// Workloads are the workloads that have peers. One that fails still returns the rows that it has.
var Workloads = []struct {
	Name string
	Run  func(context.Context, Options) ([]Row, error)
}{{"games", games}, {"crowd", crowd}, {"idle", idle}}

func games(ctx context.Context, o Options) ([]Row, error) {
	w := load{name: "games", players: o.count(2000), movesPerSecond: 2, window: window}
	r, err := o.run(ctx, w, func(c Contender) bool { return c.Games })
	n := float64(w.players)
	cpu := r.cost(func(s sample) float64 { return s.cpu / s.window / n })
	return r.titled(fmt.Sprintf("%d Tetris games, 2 moves/s each", w.players),
		cpu.row("CPU per game-second").atMost(1.2, floor, "at most 1.2x the floor"),
		cpu.only(colyseus).row("CPU per game-second").below(colyseus, "below both Colyseus"),
		r.median(answerP99, millis).row("p99, move to patch").atMost(0.25, colyseus, "a quarter of Colyseus's best"),
		r.median(memoryPer(n), kibibytes).row("memory per game").atMost(2.5, floor, "at most 2.5x the floor"),
		r.median(func(s sample) float64 { return s.updates / s.window / n }, hundredths).row("updates per game-second"),
		r.median(bytesPerUpdate, whole).row("bytes per update"),
		r.median(loadShare, percent).row("the load's own core"),
	), err
}

func crowd(ctx context.Context, o Options) ([]Row, error) {
	w := load{name: "crowd", players: 1, watchers: o.count(5000), movesPerSecond: 5, window: window}
	r, err := o.run(ctx, w, func(c Contender) bool { return c.Crowd })
	delivered := func(s sample) float64 { return s.updates / s.window / float64(w.watchers) }
	return r.titled(fmt.Sprintf("one game, 5 moves/s, %d spectators", w.watchers),
		r.cost(func(s sample) float64 { return s.cpu / s.updates }).row("CPU per delivered message").below(peer, "below every peer"),
		r.median(answerP99, millis).row("the player's own p99").atMost(0.25, peer, "a quarter of the best peer's"),
		r.median(viewP99, millis).row("p99 staleness of a spectator's view").atMost(1, peer, "no worse than the best peer's"),
		r.median(delivered, hundredths).row("updates per spectator-second"),
		r.inPairs(delivered, hundredths).row("the same, in the runs that gave the CPU"),
		r.median(bytesPerUpdate, whole).row("bytes per update"),
		r.median(loadShare, percent).row("the load's own core"),
	), err
}

func idle(ctx context.Context, o Options) ([]Row, error) {
	w := load{name: "idle", idlers: o.count(10000), window: window}
	o.Repeats = 1 // memory does not drift with the machine's speed
	r, err := o.run(ctx, w, func(c Contender) bool { return c.Idle })
	return r.titled(fmt.Sprintf("%d idle connections", w.idlers),
		r.median(memoryPer(float64(w.idlers)), kibibytes).row("memory each").below(colyseus, "below Colyseus"),
	), err
}

func answerP99(s sample) float64      { return s.answerP99 }
func viewP99(s sample) float64        { return s.viewP99 }
func bytesPerUpdate(s sample) float64 { return s.bytes / s.updates }
func loadShare(s sample) float64      { return s.loadCPU / s.window }

func memoryPer(count float64) func(sample) float64 {
	return func(s sample) float64 { return s.memory / count }
}
