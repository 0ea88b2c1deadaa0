package alone

import (
	"fmt"
	"math/rand/v2"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/cmd/bench/internal/proc"
	"github.com/throwdown-games/throwdown/cmd/internal/localnats"
)

// The pauses between tries are the SDK's.
const firstPause, longestPause = 250 * time.Millisecond, 5 * time.Second

func measureReconnect(t *trial, scale float64, d time.Duration) []Row {
	s := t.serve()
	if s == nil {
		return nil
	}
	return s.restartUnder(s.runGames(scaled(10000, scale), d), s, 10*time.Second)
}

// measureHandover restarts one of two nodes, whose players go on at the other.
func measureHandover(t *trial, scale float64, d time.Duration) (rows []Row) {
	for _, size := range []struct {
		games int
		limit time.Duration
	}{{200, time.Second}, {1000, time.Second}, {5000, 2 * time.Second}} {
		t.withNATS(func(nats *localnats.Cluster) {
			t.onNodes(nats, "handover", 2, func(n nodes) {
				n.profiles = t.profiles
				rows = append(rows, n.handOver(scaled(size.games, scale), d, size.limit)...)
			})
		})
	}
	return rows
}

// handOver also says where the time went. The nodes share one core, and NATS shares the other with the players.
func (n nodes) handOver(count int, d, limit time.Duration) []Row {
	const playersCPU = "players' CPU seconds"
	leaving, next := n.servers[0], n.servers[1]
	games := leaving.runGames(count, d)
	read := func() tally {
		sum := nodes{&trial{ctx: n.ctx, fail: n.fail, servers: []*server{next}}, n.nats}.read()
		sum[playersCPU] = proc.ThreadCPU(os.Getpid()).Seconds()
		return sum
	}
	defer next.profile(fmt.Sprint("handover-", count), 4*limit)()
	before := read()
	rows := leaving.restartUnder(games, next, limit)
	added := read().less(before, 1)
	each := func(name string) float64 { return added[name] / float64(count) }
	return append(rows,
		note(fmt.Sprintf("%d games: CPU for each on the next node, in NATS and in the players", count),
			fmt.Sprintf("%.2f, %.2f and %.2f ms", 1000*each(nodeCPU), 1000*each(natsCPU), 1000*each(playersCPU))),
		note(fmt.Sprintf("%d games: the next node's reads and writes for each", count), fmt.Sprintf("%.1f and %.1f", each(bucketReads), each(bucketWrites))),
	)
}

// runGames returns games that have run for up to d, and whose connections may end.
func (s *server) runGames(count int, d time.Duration) []*game {
	games := s.openGames(count)
	s.trial.startGames(games, d)
	for _, g := range games {
		g.mayEnd.Store(true)
	}
	s.trial.settle()
	return games
}

// restartUnder restarts the server of some games. Their players come back to next.
// The clocks start at the SIGTERM, so saving, starting and the clients' pauses all count.
func (s *server) restartUnder(games []*game, next *server, limit time.Duration) []Row {
	t := s.trial
	if !t.running() {
		return nil
	}

	var (
		listening      atomic.Bool
		turnedAway     atomic.Int64
		returning      sync.WaitGroup
		sentAway, back delays
	)
	listening.Store(next != s)
	began := time.Now()
	for _, g := range games {
		returning.Go(func() {
			<-g.ended
			sentAway.add(time.Since(began))
			turnedAway.Add(g.resume(next.socket, &listening))
			back.add(time.Since(began))
		})
	}
	t.check(s.Restart(t.ctx))
	down := time.Since(began)
	listening.Store(true)
	returning.Wait()

	away, to := back.take(), fmt.Sprintf("%d games: SIGTERM to ", len(games))
	last := percentile(away, 100)
	return []Row{
		goal(to+"all playing again", seconds(last), "at most "+limit.String(), last <= limit),
		note(to+"half playing again", seconds(percentile(away, 50))),
		note(to+"the first socket's close, which waits for the saves", seconds(sentAway.take()[0])),
		note(to+"listening again", seconds(down)),
		note(fmt.Sprintf("%d games: handshakes that a listening server dropped", len(games)), fmt.Sprint(turnedAway.Load())),
	}
}

// resume is for a connection that has ended. It returns once the same player's room is playing again.
// It counts the tries that failed though the server listened: in a rush, that drops connections whose request is slow to come.
func (g *game) resume(url string, listening *atomic.Bool) (turnedAway int64) {
	const mostTurnedAway = 5
	t := g.trial
	if websocket.CloseStatus(g.cause) != websocket.StatusServiceRestart {
		t.fail(fmt.Errorf("a connection ended without close code 1012: %w", g.cause))
	}
	for pause := firstPause; t.running(); pause = min(2*pause, longestPause) {
		t.rest(pause/2 + rand.N(pause/2)) //nolint:gosec // jitter is no secret
		mustConnect := listening.Load()
		c, err := t.dial(url, g.cookie)
		switch {
		case err != nil && turnedAway == mostTurnedAway:
			t.fail(err)
		case err != nil && mustConnect:
			turnedAway++
		case err != nil:
		case c.player != g.player:
			t.fail(fmt.Errorf("player %s came back as %s", g.player, c.player))
		default:
			t.expect(c.watch(g.room), wire.Playing)
			return turnedAway
		}
	}
	return turnedAway
}
