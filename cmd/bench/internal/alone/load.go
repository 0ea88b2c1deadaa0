package alone

import (
	"context"
	"fmt"
	"io"
	"slices"
	"sync/atomic"
	"time"
)

// Load has new players play Tetris on the server at url for d, and writes a
// line of progress each second. It stops at the first error or unanswered request.
func Load(ctx context.Context, url string, players int, d time.Duration, progress io.Writer) error {
	if players < 1 || d <= 0 {
		return fmt.Errorf("a load needs a player and some time, not %d players for %v", players, d)
	}
	t := newTrial(ctx)
	var (
		connected atomic.Int64
		recent    delays
		all       []time.Duration
	)
	done := make(chan error)
	go func() {
		games := gather(players, func() *game {
			defer connected.Add(1)
			return t.openGame(socketURL(url))
		})
		t.startGames(games, time.Second)
		t.playGames(games, d, &recent)
		done <- t.end()
	}()

	began, second := time.Now(), time.NewTicker(time.Second)
	defer second.Stop()
	for {
		select {
		case <-second.C:
			latest := recent.take()
			all = append(all, latest...)
			fmt.Fprintf(progress, "%4.0f s  %d of %d players, %s, %d waiting\n",
				time.Since(began).Seconds(), connected.Load(), players, summary(latest), t.unanswered.Load())
		case err := <-done:
			all = append(all, recent.take()...)
			if len(all) > 0 {
				slices.Sort(all)
				fmt.Fprintf(progress, "in all  %s\n", summary(all))
			}
			return err
		}
	}
}

func summary(sorted []time.Duration) string {
	if len(sorted) == 0 {
		return "no moves answered"
	}
	return fmt.Sprintf("%d moves answered: p50 %s, p99 %s, worst %s",
		len(sorted), millis(percentile(sorted, 50)), millis(percentile(sorted, 99)), millis(percentile(sorted, 100)))
}
