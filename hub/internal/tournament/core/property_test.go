package core_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/hub/internal/op"
)

func TestEveryMatchCountsOnceThroughCrashesAndFailedSaves(t *testing.T) {
	counted := 0
	for seed := range byte(30) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			rng := rand.New(rand.NewPCG(uint64(seed), 0))
			seats := 2 + rng.IntN(4)
			d := newDriver(t, engine.Info{Name: "game", MinSeats: 2 + rng.IntN(seats-1), Seats: seats}, 120, seed)
			d.request(host, op.Start, "")
			d.slowDisk = true
			for range 400 {
				d.stumble(rng)
				d.checkNobodyPlaysTwice()
			}
			d.slowDisk = false
			if d.saving != nil {
				d.finishSave(true, nil)
			}
			d.request(host, op.Watch, "")
			d.pass(3 * time.Minute)
			require.Equal(t, wire.Over, d.viewOf(host).Status)
			assert.Empty(t, d.unanswered)
			d.checkPoints()
			counted += len(d.matches)
		})
	}
	assert.Greater(t, counted, 300, "the runs are too dull to show anything")
}

func (d *driver) stumble(rng *rand.Rand) {
	player := fmt.Sprint("p", rng.IntN(12))
	running := slices.DeleteFunc(slices.Clone(d.matches), func(m *match) bool { return m.result != nil })
	switch roll := rng.IntN(100); {
	case roll < 1:
		d.load()
	case roll < 2:
		d.request(host, op.Kick, player)
	case roll < 5:
		d.request(player, op.Leave, "")
	case roll < 8:
		d.request(player, op.Unwatch, "")
	case roll < 28:
		d.enter(player)
	case roll < 45 && len(running) > 0:
		ranks := map[string]int{}
		for _, player := range running[rng.IntN(len(running))].players {
			ranks[player] = 1 + rng.IntN(3)
		}
		d.end(ranks, rng.IntN(5) > 0)
	case roll < 49 && d.saving != nil:
		d.finishSave(rng.IntN(2) == 0, errDisk)
	case roll < 80 && d.saving != nil:
		d.finishSave(true, nil)
	default:
		d.pass(time.Duration(rng.IntN(900)) * time.Millisecond)
	}
}

func (d *driver) checkNobodyPlaysTwice() {
	playing := map[string]bool{}
	for _, m := range d.matches {
		for _, player := range m.players {
			if m.result == nil {
				require.False(d.t, playing[player], "%s is in two matches", player)
				playing[player] = true
			}
		}
	}
}

// checkPoints adds up the rooms' own results.
func (d *driver) checkPoints() {
	points, played := map[string]int{}, map[string]int{}
	for _, m := range d.matches {
		for i, a := range m.players {
			played[a]++
			for _, b := range m.players[:i] {
				switch ranks := m.result.Ranks; {
				case ranks[a] < ranks[b]:
					points[a] += 2
				case ranks[a] > ranks[b]:
					points[b] += 2
				case m.result.Reason != wire.Abandoned:
					points[a], points[b] = points[a]+1, points[b]+1
				}
			}
		}
	}
	for _, e := range d.read().Entrants {
		assert.Equal(d.t, []int{points[e.Player], played[e.Player]}, []int{e.Points, e.Played}, e.Player)
	}
}

func TestAFullFieldGetsOneViewASecondOfABoundedSize(t *testing.T) {
	d := newDriver(t, engine.Info{Name: "game", Seats: 2}, 600, 0)
	for i := range 2000 {
		d.request(fmt.Sprint("p", i), op.Join, "Player")
	}
	d.pass(time.Second)
	d.enter("late")
	assert.Contains(t, d.log, "late is refused: This tournament is full: it has 2000 players.")
	for i := range 120 {
		d.request(fmt.Sprint("p", 1880+i), op.Watch, "")
	}
	d.request(host, op.Start, "")
	d.pass(time.Second)

	shownAt := map[string]time.Time{}
	d.shown = func(player string, _ []byte) {
		require.GreaterOrEqual(t, d.now.Sub(shownAt[player]), time.Second)
		shownAt[player] = d.now
	}
	for _, m := range slices.Clone(d.matches) {
		d.end(map[string]int{m.players[0]: 1, m.players[1]: 2}, true)
		d.pass(70 * time.Millisecond)
	}
	d.pass(2 * time.Second)
	require.Len(t, shownAt, 121)
	assert.Len(t, d.viewOf("late").Standings, 50)
	last := d.viewOf("p1999")
	assert.Len(t, last.Standings, 51)
	assert.Equal(t, 2000, last.Standings["p1999"].Place)
}
