package alone

import (
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"

	"github.com/throwdown-games/throwdown/client/wire"
)

// The pauses between tries are the SDK's.
const firstPause, longestPause = 250 * time.Millisecond, 5 * time.Second

// measureReconnect lets the games run for d, and restarts the server. Its
// clock starts at the SIGTERM, so saving, starting and the clients' pauses all count.
func measureReconnect(t *trial, scale float64, d time.Duration) []Row {
	s := t.serve()
	if s == nil {
		return nil
	}
	games := s.openGames(scaled(10000, scale))
	t.startGames(games, d)
	for _, g := range games {
		g.mayEnd.Store(true)
	}
	t.settle()
	if !t.running() {
		return nil
	}

	var (
		back      atomic.Bool
		returning sync.WaitGroup
		away      delays
	)
	began := time.Now()
	for _, g := range games {
		returning.Go(func() {
			g.resume(s.socket, &back)
			away.add(time.Since(began))
		})
	}
	t.check(s.Restart(t.ctx))
	down := time.Since(began)
	back.Store(true)
	returning.Wait()

	all := away.take()
	last := percentile(all, 100)
	return []Row{
		goal(fmt.Sprintf("SIGTERM to all %d playing again", len(games)), fmt.Sprintf("%.2f s", last.Seconds()),
			"at most 10 s", last <= 10*time.Second),
		note("SIGTERM to half playing again", fmt.Sprintf("%.2f s", percentile(all, 50).Seconds())),
		note("SIGTERM to listening again", fmt.Sprintf("%.2f s", down.Seconds())),
	}
}

// resume waits to be sent away, and returns once the same player's room is playing again.
func (g *game) resume(url string, back *atomic.Bool) {
	t := g.trial
	if <-g.ended; websocket.CloseStatus(g.cause) != websocket.StatusServiceRestart {
		t.fail(fmt.Errorf("a connection ended without close code 1012: %w", g.cause))
	}
	for pause := firstPause; t.running(); pause = min(2*pause, longestPause) {
		t.rest(pause/2 + rand.N(pause/2)) //nolint:gosec // jitter is no secret
		mustConnect := back.Load()
		c, err := t.dial(url, g.cookie)
		switch {
		case err != nil && mustConnect:
			t.fail(err)
		case err != nil:
		case c.player != g.player:
			t.fail(fmt.Errorf("player %s came back as %s", g.player, c.player))
		default:
			t.expect(c.watch(g.room), wire.Playing)
			return
		}
	}
}
