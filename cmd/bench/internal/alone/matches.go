package alone

import (
	"fmt"
	"sync"
	"time"
)

// measureMatches times a round's second pick to its result, which the server
// sends only once it is on the disk. Every round is a tie, so no match ends early.
func measureMatches(t *trial, scale float64, d time.Duration) []Row {
	s := t.serve()
	if s == nil {
		return nil
	}
	n := scaled(1000, scale)
	matches := gather(n, func() match { return newMatch(t.connect(s.socket), t.connect(s.socket), 99) })
	t.rest(time.Second) // the set-up's last writes

	defer s.profile("matches", d)()
	commitP99, busy := s.p99From("throwdown_store_latency_seconds"), s.busyFrom()
	var hosts sync.WaitGroup
	hosts.Go(func() {
		t.schedule(float64(n), d, func(i int) {
			m := matches[i%n]
			m.host.send(m.pick("rock", 1+i/n), func(answer) {})
		})
	})
	t.rest(time.Second / 2)
	var took delays
	t.schedule(float64(n), d, func(i int) {
		m, round := matches[i%n], 1+i/n
		m.guest.send(m.pick("rock", round), func(a answer) {
			if a.round != round+1 {
				t.fail(fmt.Errorf("the answer to round %d's second pick shows round %d", round, a.round))
			}
			took.add(a.took)
		})
	})
	hosts.Wait()
	t.settle()

	results := took.take()
	share, result, commit := busy(), percentile(results, 99), commitP99()
	return []Row{
		goal(fmt.Sprintf("p99, second pick to durable result, %d matches", n),
			fmt.Sprintf("%s (%.1fx a commit)", millis(result), result.Seconds()/commit.Seconds()), "at most 3x a commit's p99", result <= 3*commit),
		note("p99 of a store commit, by the server's histogram", millis(commit)),
		note("rounds played", fmt.Sprintf("%d, core %s busy", len(results), percent(share))),
	}
}
