package alone

import (
	"fmt"
	"time"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/cmd/internal/localnats"
)

const (
	keysPerSecond = 4
	// warmUp is a little more than a piece takes to land in real play.
	warmUp = 6 * time.Second
	// longestPlay ends before the pieces can reach the top.
	longestPlay = 24 * time.Second

	// Real play adds about 2 KiB a minute to a journal, and so do paddedPerMinute moves of the largest size.
	journalPerMinute = 2 << 10
	paddedPerMinute  = 8
	oldAge           = 30 // minutes
	// ageSpread is the minutes between two snapshots of a game. Ages that differ by so much bring snapshots at their usual rate.
	ageSpread = 8
)

// meter reads a count of the bytes that a server has saved.
type meter func() float64

// measureDisk counts the bytes that a landing sends to the disk, in real play.
func measureDisk(t *trial, scale float64, d time.Duration) []Row {
	s := t.serve()
	if !t.running() {
		return nil
	}
	return s.costsOfLandings("disk bytes", scaled(2000, scale), d, func() float64 {
		written, err := s.DiskWrites()
		t.check(err)
		return float64(written)
	})
}

// measureNATS is measureDisk for one node of a cluster.
func measureNATS(t *trial, scale float64, d time.Duration) (rows []Row) {
	t.withNATS(func(nats *localnats.Cluster) {
		t.onNodes(nats, "landings", 1, func(n nodes) {
			rows = n.servers[0].costsOfLandings("bytes to NATS", scaled(2000, scale), d, func() float64 { return n.read()["in_client_bytes"] })
		})
	})
	return rows
}

func (s *server) costsOfLandings(what string, count int, d time.Duration, saved meter) (rows []Row) {
	t := s.trial
	if d < warmUp || d > longestPlay {
		t.fail(fmt.Errorf("real play needs a -duration from %v to %v", warmUp, longestPlay))
	}
	games := s.openGames(count)
	for _, age := range []string{"young", fmt.Sprint(oldAge, " minutes old")} {
		t.spread(games, warmUp, asking("restart"))
		if rows != nil {
			t.age(games, saved)
		}
		t.playForReal(games, warmUp, &delays{})

		var took delays
		bytes, landings, writes, busy := saved(), countLandings(games), s.metric(writeLatency+"_count"), s.busyFrom()
		t.playForReal(games, d, &took)
		share := busy()
		bytes, landings, writes = saved()-bytes, countLandings(games)-landings, s.metric(writeLatency+"_count")-writes
		if bytes == 0 || landings == 0 {
			t.fail(fmt.Errorf("counted %.0f %s for %.0f landings", bytes, what, landings))
		}
		rows = append(rows,
			goal(fmt.Sprintf("%s per landing, %d games, %s", what, count, age), fmt.Sprintf("%.0f", bytes/landings), "at most 1,000", bytes/landings <= 1000),
			note("their play", fmt.Sprintf("a landing every %.1f s, %.1f to a commit, core %s busy, p99 of a move %s",
				float64(count)*d.Seconds()/landings, landings/writes, percent(share), millis(percentile(took.take(), 99)))))
	}
	return rows
}

// age gives games the journals of long ones. Without rotation no player lasts that long, so it pads a few moves instead.
func (t *trial) age(games []*game, saved meter) {
	const youngest = oldAge - ageSpread/2
	t.spread(games, time.Second, asking("unwatch")) // which pauses them, so that none ends while it waits for the others
	before := saved()
	gatherEach(len(games), func(i int) bool {
		g := games[i]
		g.watch(g.room)
		defer asking("unwatch")(g)
		for n := range youngest*paddedPerMinute + i%(ageSpread*paddedPerMinute) {
			move := g.nextMove()
			move.Args = fmt.Appendf(nil, `{"pad":"%0230d"}`, n) // no two alike, since a journal packs repeats
			t.rest(5*time.Millisecond - g.call(move).took)      // to stay within the limit on moves
		}
		return true
	})
	if each := (saved() - before) / float64(len(games)); each < (youngest-ageSpread)*journalPerMinute {
		t.fail(fmt.Errorf("ageing saved only %.0f bytes of each game", each))
	}
	t.spread(games, warmUp, asking("watch"))
}

func asking(op string) func(*game) {
	return func(g *game) { g.send(wire.Request{Op: op, Topic: g.room}, func(answer) {}) }
}

// playForReal presses keys in every game for d, and adds the time of each answer to took.
func (t *trial) playForReal(games []*game, d time.Duration, took *delays) {
	t.moveInTurn(games, keysPerSecond, (*game).nextKey, d, took)
}

// nextKey takes each piece to one of two stacks, and then down.
func (g *game) nextKey() wire.Request {
	if falling := g.piece.Load(); falling != g.steered {
		g.steered, g.moves = falling, 0
	}
	g.moves++
	move := "down"
	if int64(g.moves) <= g.steered%2*3 {
		move = "right"
	}
	return wire.Request{Op: "act", Topic: g.room, Move: move, Args: fmt.Appendf(nil, `{"n":%d}`, g.steered)}
}
