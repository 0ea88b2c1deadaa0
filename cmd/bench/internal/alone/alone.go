// Package alone holds the workloads that measure Throwdown with no peer beside
// it, and a load generator for a server that is already running.
package alone

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/throwdown-games/throwdown/cmd/bench/internal/report"
)

// Row is one figure. One without a target is there to explain the others.
type Row = report.Row

// Workload starts its own servers. Run multiplies the counts by scale and
// measures for d at a time, or for the workload's default if d is 0. If there is
// a folder for profiles, ticks, matches, arena and churn take theirs while they measure.
type Workload struct {
	Name string
	Run  func(ctx context.Context, scale float64, d time.Duration, profiles string) ([]Row, error)
}

// Workloads are in the order of the table.
var Workloads = []Workload{
	workload("ticks", 21*time.Second, measureTicks), // long enough for a piece to land in each game
	workload("matches", 15*time.Second, measureMatches),
	workload("play", 20*time.Second, measureDisk),
	workload("play-nats", 20*time.Second, measureNATS),
	workload("reconnect", 3*time.Second, measureReconnect),
	workload("lobby", 10*time.Second, measureLobby),
	workload("arena", 60*time.Second, measureArena),
	workload("cluster", 5*time.Second, measureCluster),
	workload("handover", 3*time.Second, measureHandover),
	workload("churn", 20*time.Minute, measureChurn),
}

func workload(name string, usual time.Duration, measure func(*trial, float64, time.Duration) []Row) Workload {
	return Workload{name, func(ctx context.Context, scale float64, d time.Duration, profiles string) ([]Row, error) {
		t := newTrial(ctx)
		t.profiles = profiles
		rows := measure(t, scale, cmp.Or(d, usual))
		if err := t.end(); err != nil {
			return nil, err
		}
		if refused := t.turnedAway.Load(); refused > 0 {
			rows = append(rows, note("starts that the server was too busy for, and were tried again", report.Count(int(refused))))
			rows[len(rows)-1].Workload = rows[0].Workload
		}
		for i := range rows {
			rows[i].Workload = cmp.Or(rows[i].Workload, name)
		}
		return rows, nil
	}}
}

func note(figure, value string) Row { return Row{Figure: figure, Ours: value} }

func goal(figure, value, target string, met bool) Row {
	return Row{Figure: figure, Ours: value, Goal: target, Reached: met}
}

func scaled(count int, scale float64) int { return max(1, int(float64(count)*scale)) }

func seconds(d time.Duration) string { return fmt.Sprintf("%.2f s", d.Seconds()) }

func millis(d time.Duration) string { return fmt.Sprintf("%.2f ms", d.Seconds()*1000) }

func percent(share float64) string { return fmt.Sprintf("%.1f%%", share*100) }

func growth(from, to float64) string { return fmt.Sprintf("%+.1f%%", (to/from-1)*100) }
