package alone

import (
	"fmt"
	"sync"
	"time"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/cmd/internal/localnats"
)

const (
	// fallTicks is how long the first piece takes to land.
	fallTicks = 20
	// longestWindow is less than a game lasts whose first piece was hurried.
	longestWindow = shortestGame - fallTicks*time.Second
	// roomsEach is how many games one spectator watches, which keeps the connections few.
	roomsEach = 10
)

// measureCluster counts what each kind of load asks of NATS, at 1, 2 and 4 nodes.
// The nodes share the servers' core, and NATS shares the load's.
func measureCluster(t *trial, scale float64, d time.Duration) []Row {
	if d < time.Second || d > longestWindow {
		t.fail(fmt.Errorf("cluster needs a -duration from 1s to %v", longestWindow))
	}
	var runs [][]cost
	for _, count := range []int{1, 2, 4} {
		t.withNATS(func(nats *localnats.Cluster) {
			runs = append(runs, t.costsAt(nats, count, scale, d.Truncate(time.Second)))
		})
	}
	if !t.running() {
		return nil
	}
	return costRows(runs)
}

func (t *trial) costsAt(nats *localnats.Cluster, count int, scale float64, d time.Duration) (costs []cost) {
	var idle tally
	t.onNodes(nats, "solo", count, func(n nodes) {
		idle = n.during(func() { n.rest(d) })
		costs = append(costs, cost{load: "no games, per node-second", units: float64(count) * idle[elapsed], total: idle})
		costs = append(costs, n.costOfVisits(scaled(200, scale), d))
		costs = append(costs, n.costsOfTetris(max(fallTicks, scaled(200, scale)), d)...)
	})
	t.onNodes(nats, "matches", count, func(n nodes) { costs = append(costs, n.costOfMatches(scaled(100, scale), d)) })
	for i := 1; i < len(costs); i++ {
		costs[i].idle = idle
	}
	return costs
}

// costOfVisits has players whom the store knows connect, stay for a second, and leave.
func (n nodes) costOfVisits(players int, d time.Duration) cost {
	cookies := gatherEach(players, func(i int) string {
		c := n.connect(n.socket(i))
		c.rename(fmt.Sprint("Visitor ", i))
		c.leave()
		return c.cookie
	})
	return cost{load: fmt.Sprintf("%d players connect and leave, per player", players), units: float64(players), total: n.during(func() {
		var visiting sync.WaitGroup
		n.schedule(float64(players)/(d/2).Seconds(), d/2, func(i int) {
			if i < players {
				visiting.Go(func() {
					c, err := n.dial(n.socket(i+1), cookies[i])
					n.check(err)
					n.rest(time.Second)
					c.leave()
				})
			}
		})
		visiting.Wait()
		n.rest(1500 * time.Millisecond) // presence trails the connections
	})}
}

func (n nodes) costsOfTetris(count int, d time.Duration) (costs []cost) {
	games := gatherEach(count, func(i int) *game { return n.openGame(n.socket(i)) })
	var spectators []*conn
	watching := 0
	for _, audience := range []int{0, 1, 20} {
		spectators = append(spectators, n.addSpectators(games, watching, audience)...)
		watching = audience
		n.stagger(games)
		c := cost{load: fmt.Sprintf("%d Tetris games with %d watching each, per game-second", count, audience)}
		c.total = n.during(func() {
			landings, frames := countLandings(games), countFrames(spectators)
			n.playGames(games, d, &delays{})
			c.landings = countLandings(games) - landings
			frames = countFrames(spectators) - frames
			if c.landings == 0 || frames < float64(audience*count)*d.Seconds()/2 {
				n.fail(fmt.Errorf("%s: only %.0f landings, and %.0f updates for spectators", c.load, c.landings, frames))
			}
		})
		c.units = float64(count) * c.total[elapsed]
		costs = append(costs, c)
	}
	return costs
}

// addSpectators raises each game's audience. They take turns at the nodes that are not its player's, if there are any.
func (n nodes) addSpectators(games []*game, from, to int) (spectators []*conn) {
	count := len(n.servers)
	for home := range count {
		var rooms []string
		for i := home; i < len(games); i += count {
			rooms = append(rooms, games[i].room)
		}
		groups := (len(rooms) + roomsEach - 1) / roomsEach
		spectators = append(spectators, gatherEach(groups*(to-from), func(i int) *conn {
			turn, first := from+i/groups, i%groups*roomsEach
			c := n.connect(n.socket(home + 1 + turn%max(1, count-1)))
			for _, room := range rooms[first:min(len(rooms), first+roomsEach)] {
				c.watch(room)
			}
			return c
		})...)
	}
	return spectators
}

// stagger restarts the games with their pieces at every height, so that landings come evenly in a short window.
func (n nodes) stagger(games []*game) {
	gatherEach(len(games), func(i int) bool {
		g := games[i]
		n.rest(time.Duration(i) * time.Second / time.Duration(len(games)))
		n.expect(g.call(wire.Request{Op: "restart", Topic: g.room}), wire.Playing)
		for range i % fallTicks {
			g.call(wire.Request{Op: "act", Topic: g.room, Move: "down"})
		}
		return true
	})
}

func countLandings(games []*game) (sum float64) {
	for _, g := range games {
		sum += float64(g.boards.Load())
	}
	return sum
}

func countFrames(conns []*conn) (sum float64) {
	for _, c := range conns {
		sum += float64(c.frames.Load())
	}
	return sum
}

// costOfMatches places players round robin, so with several nodes the two of a match never share one.
func (n nodes) costOfMatches(count int, d time.Duration) cost {
	matches := gatherEach(count, func(i int) match { return newMatch(n.connect(n.socket(i)), n.connect(n.socket(i+1)), 99) })
	c := cost{load: fmt.Sprintf("%d matches at a round a second, per game-second", count), units: float64(count) * d.Seconds()}
	c.total = n.during(func() { playMatches(matches, d, &delays{}) })
	c.latencies = c.total.latencies(n.servers[0].admin("/metrics"))
	return c
}
