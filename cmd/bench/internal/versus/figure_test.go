package versus

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestATargetMustHoldAgainstEveryRivalThatWasMeasured(t *testing.T) {
	r := results{alone: map[string][]sample{
		Ours:               {{answerP99: 90}, {answerP99: 1}, {answerP99: 5}},
		"colyseus":         {{answerP99: 60}},
		"colyseus-at-once": {{answerP99: 10}},
	}}
	row := r.median(answerP99, whole).row("p99")
	assert.Equal(t, "5", row.Values[Ours])
	assert.Equal(t, Missed, row.atMost(0.25, colyseus, "").Verdict)
	assert.Equal(t, Met, row.atMost(0.5, colyseus, "").Verdict)
	assert.Equal(t, NotJudged, row.atMost(0.5, floor, "").Verdict)
}

func TestAMergedUpdateIsTimedForEachMoveAndAnUnseenMoveFailsTheRun(t *testing.T) {
	now := time.Now()
	p := &seat{sent: []time.Time{{}, now.Add(-time.Hour), now, now}}
	s, seen := &stage{awaited: 3}, 0
	s.sight(p, &seen, 3, &s.views)
	assert.Len(t, s.views, 2)
	assert.GreaterOrEqual(t, p99(s.views), time.Hour.Seconds())
	assert.ErrorContains(t, s.finish(&sample{}), "1 moves unanswered")
}

func TestNoTargetIsMetWhenRunsAreMissing(t *testing.T) {
	rows := results{partial: true}.titled("games", Row{Verdict: Met}, Row{Verdict: Missed})
	assert.Equal(t, []Row{{Workload: "games", Verdict: NotJudged}, {Workload: "games", Verdict: Missed}}, rows)
}
