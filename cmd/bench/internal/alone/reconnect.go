package alone

import (
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/cmd/internal/localnats"
)

// The pauses between tries are the SDK's.
const firstPause, longestPause = 250 * time.Millisecond, 5 * time.Second

func measureReconnect(t *trial, scale float64, d time.Duration) []Row {
	s := t.serve()
	if s == nil {
		return nil
	}
	return s.restartUnder(scaled(10000, scale), d, s, 10*time.Second)
}

// measureHandover restarts one of two nodes, whose players go on at the other.
func measureHandover(t *trial, scale float64, d time.Duration) (rows []Row) {
	for _, count := range []int{scaled(200, scale), scaled(1000, scale), scaled(5000, scale)} {
		t.withNATS(func(nats *localnats.Cluster) {
			t.onNodes(nats, "handover", 2, func(n nodes) {
				rows = append(rows, n.servers[0].restartUnder(count, d, n.servers[1], time.Second)...)
			})
		})
	}
	return rows
}

// restartUnder lets some games run for d, and restarts the server. Their players come back to next.
// The clocks start at the SIGTERM, so saving, starting and the clients' pauses all count.
func (s *server) restartUnder(count int, d time.Duration, next *server, limit time.Duration) []Row {
	t, games := s.trial, s.openGames(count)
	t.startGames(games, d)
	for _, g := range games {
		g.mayEnd.Store(true)
	}
	if t.settle(); !t.running() {
		return nil
	}

	var (
		listening      atomic.Bool
		returning      sync.WaitGroup
		sentAway, back delays
	)
	listening.Store(next != s)
	began := time.Now()
	for _, g := range games {
		returning.Go(func() {
			<-g.ended
			sentAway.add(time.Since(began))
			g.resume(next.socket, &listening)
			back.add(time.Since(began))
		})
	}
	t.check(s.Restart(t.ctx))
	down := time.Since(began)
	listening.Store(true)
	returning.Wait()

	away, to := back.take(), fmt.Sprintf("%d games: SIGTERM to ", count)
	last := percentile(away, 100)
	return []Row{
		goal(to+"all playing again", seconds(last), "at most "+limit.String(), last <= limit),
		note(to+"half playing again", seconds(percentile(away, 50))),
		note(to+"the first socket's close, which waits for the saves", seconds(sentAway.take()[0])),
		note(to+"listening again", seconds(down)),
	}
}

// resume is for a connection that has ended. It returns once the same player's room is playing again.
func (g *game) resume(url string, listening *atomic.Bool) {
	t := g.trial
	if websocket.CloseStatus(g.cause) != websocket.StatusServiceRestart {
		t.fail(fmt.Errorf("a connection ended without close code 1012: %w", g.cause))
	}
	for pause := firstPause; t.running(); pause = min(2*pause, longestPause) {
		t.rest(pause/2 + rand.N(pause/2)) //nolint:gosec // jitter is no secret
		mustConnect := listening.Load()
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
