package main

import (
	"context"
	"fmt"

	"github.com/throwdown-games/throwdown/cmd/bench/internal/alone"
	"github.com/throwdown-games/throwdown/cmd/bench/internal/drive"
	"github.com/throwdown-games/throwdown/cmd/bench/internal/peers"
	"github.com/throwdown-games/throwdown/cmd/bench/internal/proc"
	"github.com/throwdown-games/throwdown/cmd/bench/internal/report"
	"github.com/throwdown-games/throwdown/cmd/bench/internal/versus"
)

// tableWorkloads give the table of docs/performance.md. The others run only when they are named.
const tableWorkloads = "tetris,capacity,battle,snake,rpsls,plain,crowd,idle,ticks,matches"

// otherNames keeps commands working that were written for the first release.
var otherNames = map[string]string{"games": "tetris", "scale": "ticks"}

type workload struct {
	Name string
	Run  func(context.Context, versus.Options) (report.Report, error)
}

// contenders begin with Throwdown. The short run has the floor only where a target needs it.
func contenders(plainJSON, short bool) []drive.Contender {
	var all []string
	for _, w := range versus.Workloads {
		all = append(all, w.Name)
	}
	floors := []string{"tetris", "crowd", "idle"}
	if short {
		floors = floors[:1]
	}
	return append([]drive.Contender{
		{Spec: proc.Throwdown(), Client: drive.Throwdown{JSON: plainJSON}, Workloads: all},
		{Spec: proc.Floor(), Client: drive.Floor{}, Workloads: floors},
		{Spec: proc.Echo(), Client: drive.Floor{}, Workloads: []string{"tetris"}},
	}, peers.All...)
}

func workloads() []workload {
	var all []workload
	for _, w := range versus.Workloads {
		all = append(all, workload(w))
	}
	for _, w := range alone.Workloads {
		all = append(all, workload{w.Name, func(ctx context.Context, o versus.Options) (report.Report, error) {
			rows, err := w.Run(ctx, o.Scale, o.Duration, o.Profiles)
			if err != nil {
				fmt.Fprintf(o.Progress, "  %s failed: %v\n", w.Name, err)
				return report.Report{}, fmt.Errorf("%s: %w", w.Name, err)
			}
			return report.Report{Rows: rows}, nil
		}})
	}
	return all
}
