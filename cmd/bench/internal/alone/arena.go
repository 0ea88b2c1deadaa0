package alone

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/throwdown-games/throwdown/client/wire"
)

// arenaResult is what one arena measured.
type arenaResult struct {
	players int
	// first has each player's wait for their first match, and next the waits between matches. Both are sorted.
	first, next []time.Duration
	// patches adds up the tournament's patches to all connections, and mostPatches counts those of the one that had most.
	patches     patchTally
	mostPatches int
	elapsed     time.Duration
	busy        float64
}

// measureArena runs an arena with a tenth of the field and then one with all of it, each on a server of its own.
func measureArena(t *trial, scale float64, d time.Duration) []Row {
	const fewest = 4 // two players could only meet each other
	run := func(players int) arenaResult {
		own := newTrial(t.ctx) // so that one server has left the core before the next starts
		own.profiles = t.profiles
		result := own.runArena(max(fewest, scaled(players, scale)), d)
		t.check(own.end())
		return result
	}
	small, large := run(100), run(1000)
	if !t.running() {
		return nil
	}
	p99, perSecond := percentile(large.next, 99), float64(large.mostPatches)/large.elapsed.Seconds()
	// A window of 30 s can hold 31 patches that are a second apart.
	onceASecond := float64(large.mostPatches) <= large.elapsed.Seconds()+1
	return []Row{
		goal(fmt.Sprintf("p99, a match's end to the next being listed, %d players", large.players), seconds(p99), "at most 2 s", p99 <= 2*time.Second),
		note("the median and the longest wait", seconds(percentile(large.next, 50))+", "+seconds(percentile(large.next, 100))),
		note("waits measured", fmt.Sprintf("%d, core %s busy", len(large.next), percent(large.busy))),
		note("p99, the start to the first match being listed", seconds(percentile(large.first, 99))),
		goal("standings patches a second, to the connection that had most", fmt.Sprintf("%.2f", perSecond), "at most 1", onceASecond),
		small.patchSize(),
		large.patchSize(),
	}
}

func (r arenaResult) patchSize() Row {
	return note(fmt.Sprintf("bytes in a standings patch, %d players: the mean and the largest", r.players),
		fmt.Sprintf("%d, %d", r.patches.bytes/r.patches.count, r.patches.largest))
}

// runArena measures for d from the start. The clock runs on after that, so that each wait that has begun can end.
func (t *trial) runArena(players int, d time.Duration) arenaResult {
	r := arenaResult{players: players}
	s := t.serve()
	if s == nil {
		return r
	}
	host := t.connect(s.socket)
	id := host.call(wire.Request{Op: "host", Game: "rpsls", Title: "Benchmark", Seconds: int((d + 2*patience).Seconds())}).topic
	field := gather(players, func() *entrant { return s.enter(id) })
	t.rest(2 * time.Second) // the last patch of the arrivals

	finishProfile := s.profile(fmt.Sprint("arena-", players), d)
	busy, began := s.busyFrom(), time.Now()
	for _, e := range field {
		e.measure(began, began.Add(d))
	}
	host.call(wire.Request{Op: "start", Topic: id})
	t.rest(d - time.Since(began))
	r.elapsed, r.busy = d, busy()
	for t.running() && slices.ContainsFunc(field, (*entrant).waiting) {
		if time.Since(began) > d+patience {
			t.fail(fmt.Errorf("a player was not paired within %v", patience))
		}
		t.rest(100 * time.Millisecond)
	}
	for _, e := range field {
		r.add(e.retire())
	}
	finishProfile()
	if len(r.next) == 0 || r.patches.count == 0 {
		t.fail(errors.New("no match ended, or no standings came: measure for longer"))
	}
	slices.Sort(r.first)
	slices.Sort(r.next)
	return r
}

func (r *arenaResult) add(waits []time.Duration, patches patchTally) {
	if len(waits) > 0 {
		r.first, r.next = append(r.first, waits[0]), append(r.next, waits[1:]...)
	}
	r.patches.add(patches)
	r.mostPatches = max(r.mostPatches, patches.count)
}

type patchTally struct{ count, bytes, largest int }

func (p *patchTally) add(more patchTally) {
	p.count, p.bytes, p.largest = p.count+more.count, p.bytes+more.bytes, max(p.largest, more.largest)
}
