package crash_test

import (
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/cmd/internal/e2e/rig"
)

const (
	// fullRun is the number of kills from which a run must also prove its load, which depends on the machine.
	fullRun = 20
	// onset is the time in which the load arrives, and the server has yet to notice.
	onset = 2 * time.Second
)

// THROWDOWN_OVERLOAD_KILLS=20 is the full run. THROWDOWN_OVERLOAD_PLAYERS suits the load to a faster core.
func TestOverloadLosesNoLandingAndPasses(t *testing.T) {
	kills, seed := rig.EnvNumber(t, "THROWDOWN_OVERLOAD_KILLS", "2"), rig.EnvNumber(t, "THROWDOWN_SEED", "1")
	players := "1000"
	if kills >= fullRun {
		players = "4500"
	}
	size := int(rig.EnvNumber(t, "THROWDOWN_OVERLOAD_PLAYERS", players)) //nolint:gosec // a count of sockets
	rng, data := rand.New(rand.NewPCG(seed, 0)), t.TempDir()
	t.Setenv("GOMAXPROCS", "1")
	serve := func() (*rig.Server, string) {
		return rig.ServeWithAdmin(t, "--data", data, "--tick", rushTick.String())
	}

	s, admin := serve()
	var total losses
	for kill := range kills {
		r := newRush(t, s.URL, size)
		r.begin(time.Duration(rng.Int64N(int64(onset / 2))))
		r.awaitFirstPiece(t)
		after := time.Second + time.Duration(rng.Int64N(int64(onset)))
		if kill%2 == 1 {
			after += onset
		}
		<-time.After(after)
		killedAt := time.Now()
		require.NoError(t, s.Process.Kill())
		r.leave()
		require.EqualError(t, s.Wait(), "signal: killed", "log: %s", &s.Log)

		s, admin = serve()
		lost := r.compare(t, s.URL, killedAt)
		t.Logf("kill %d, %v into the load: %+v, slowed %d times, %d turned away",
			kill+1, after.Round(time.Millisecond), lost, r.slowed.Load(), r.turnedAway.Load())
		total.add(lost)
	}
	t.Logf("seed %d, %d kills: %+v", seed, kills, total)
	require.NotZero(t, total.Promised, "no landing was old enough to check")
	require.Zero(t, total.Broken, "landings were lost that had been seen more than a second before")

	r := newRush(t, s.URL, size)
	r.begin(0)
	r.awaitFirstPiece(t)
	factor := r.measureFactor(t, admin)
	if kills >= fullRun {
		assert.GreaterOrEqual(t, factor, 3.0, "raise THROWDOWN_OVERLOAD_PLAYERS")
	}
	r.leave()
	awaitRecovery(t, s, admin)
}

// losses counts landings, among which are a game's start and its end.
type losses struct {
	Promised, Broken int           // those seen more than a second before a kill, and the lost among them
	OldestLost       time.Duration // of all that were seen
}

func (l *losses) add(more losses) {
	*l = losses{l.Promised + more.Promised, l.Broken + more.Broken, max(l.OldestLost, more.OldestLost)}
}

// compare holds what the players saw against what a new server has.
func (r *rush) compare(t *testing.T, url string, killedAt time.Time) (total losses) {
	var mu sync.Mutex
	inGroups(t, r.players, func(group []*rusher) {
		var spectator rig.Tab
		if err := spectator.Dial(t.Context(), url); err != nil {
			t.Error(err)
			return
		}
		defer func() { _ = spectator.Conn.CloseNow() }()
		for _, p := range group {
			if _, err := spectator.Ask(rig.InRoom("watch", p.room)); assert.NoError(t, err) {
				lost := p.compare(rig.ViewOf[rig.TetrisRoom](&spectator, p.room), killedAt)
				mu.Lock()
				total.add(lost)
				mu.Unlock()
			}
		}
	})
	return total
}

func (p *rusher) compare(found rig.TetrisRoom, killedAt time.Time) (l losses) {
	kept := found.State.Piece.N
	if found.Status == wire.Over {
		kept++
	}
	for step, seen := range p.reached {
		age := killedAt.Sub(seen)
		if step >= kept {
			l.OldestLost = max(l.OldestLost, age.Round(time.Millisecond))
		}
		if age > time.Second {
			l.Promised++
			if step >= kept {
				l.Broken++
			}
		}
	}
	return l
}

// measureFactor divides the keys and ticks that are offered in a second by those that the server takes in a second of CPU.
func (r *rush) measureFactor(t *testing.T, admin string) float64 {
	read := func() (served, cpu float64) {
		_, page := rig.Get(t, admin+"/metrics")
		sample := func(name string) float64 {
			line := regexp.MustCompile(`(?m)^` + name + ` (\S+)$`).FindStringSubmatch(page)
			require.NotNil(t, line, "no metric %s", name)
			value, err := strconv.ParseFloat(line[1], 64)
			require.NoError(t, err)
			return value
		}
		return sample("throwdown_move_latency_seconds_count") + sample("throwdown_tick_lateness_seconds_count"), sample("process_cpu_seconds_total")
	}
	<-time.After(onset / 2)
	servedBefore, cpuBefore := read()
	began, offeredBefore := time.Now(), r.offered.Load()
	<-time.After(onset)
	served, cpu := read()
	offered := float64(r.offered.Load()-offeredBefore) / time.Since(began).Seconds()
	capacity := (served - servedBefore) / (cpu - cpuBefore)
	t.Logf("offered %.0f keys and ticks a second, and a core serves %.0f: %.1f times", offered, capacity, offered/capacity)
	return offered / capacity
}

// awaitRecovery waits until a newcomer is let in, lands pieces, and nothing is left unsaved.
func awaitRecovery(t *testing.T, s *rig.Server, admin string) {
	began, newcomer := time.Now(), &rusher{Tab: rig.NewTab(t, s.URL)}
	answer, err := newcomer.insist(rig.Opening("tetris"))
	require.NoError(t, err)
	room := answer.Topic
	_, err = newcomer.insist(rig.InRoom("start", room))
	require.NoError(t, err)
	require.NoError(t, newcomer.Await(func() bool {
		view := rig.ViewOf[rig.TetrisRoom](newcomer.Tab, room)
		return view.State.Piece.N > 1 && !view.Slowed
	}))
	newcomer.Must(t, rig.InRoom("unwatch", room))
	require.Eventually(t, func() bool { return rig.Metric(t, admin, "oldest_unsaved_seconds") == 0 }, rig.Patience, 100*time.Millisecond)
	t.Logf("recovered %v after the load went", time.Since(began).Round(time.Millisecond))
	if strings.Contains(s.Log.String(), "saving has fallen behind") {
		s.AwaitLogged(t, "saving has caught up")
	}
}
