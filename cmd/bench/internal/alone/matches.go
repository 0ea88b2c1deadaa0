package alone

import (
	"fmt"
	"sync"
	"time"

	"github.com/throwdown-games/throwdown/cmd/bench/internal/report"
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
	var took delays
	playMatches(matches, d, &took)

	results := took.take()
	share, result, commit := busy(), percentile(results, 99), commitP99()
	return []Row{{
		Workload: "RPSLS, " + report.Count(n) + " matches",
		Figure:   fmt.Sprintf("p99 durable result, with a median of %s and the core %s busy", millis(percentile(results, 50)), percent(share)),
		Ours:     millis(result), Peer: "a commit's p99", Theirs: millis(commit), Ratio: result.Seconds() / commit.Seconds(), Limit: 3,
	}}
}

// playMatches spreads the matches' rounds evenly over the second.
func playMatches(matches []match, d time.Duration, took *delays) {
	var picking sync.WaitGroup
	for i, m := range matches {
		picking.Go(func() {
			m.host.trial.rest(time.Duration(i) * time.Second / time.Duration(len(matches)))
			m.playRounds(d, took)
		})
	}
	picking.Wait()
}

// playRounds picks every half second for d. A pick that is due before the last has been answered
// would be refused, so it waits for that, and the wait counts towards its time.
func (m match) playRounds(d time.Duration, took *delays) {
	t, began := m.host.trial, time.Now()
	for i := 0; time.Duration(i/2)*time.Second < d && t.running(); i++ {
		due, round := began.Add(time.Duration(i)*time.Second/2), 1+i/2
		overdue := max(0, time.Since(due))
		t.rest(time.Until(due))
		if i%2 == 0 {
			m.host.call(m.pick("rock", round))
			continue
		}
		a := m.guest.call(m.pick("rock", round))
		took.add(overdue + a.took)
		if a.round != round+1 {
			t.fail(fmt.Errorf("the answer to round %d's second pick shows round %d", round, a.round))
		}
	}
}
