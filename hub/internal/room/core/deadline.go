package core

import (
	"time"

	"github.com/throwdown-games/throwdown/hub/internal/when"
)

// afterReload is the least time that a deadline leaves to players who are coming back from a restart.
const afterReload = 5 * time.Second

// Deadline is the game's own time limit, as it is stored: what is left of it, so that downtime does not count.
type Deadline struct {
	ID   int           `json:"id"`
	Left time.Duration `json:"left"`
}

// noteDeadline follows the game's deadline, whose clock starts afresh if it is another or restart says so.
func (g *game) noteDeadline(restart bool) {
	switch set := g.session().Deadline(); {
	case set.After <= 0:
		g.Deadline, g.deadlineAt = Deadline{}, time.Time{}
	case restart || g.Deadline.Left == 0 || set.ID != g.Deadline.ID:
		g.Deadline, g.deadlineAt = Deadline{set.ID, max(set.After, shortestWait)}, time.Time{}
	}
}

func (g *game) restoreDeadline() {
	g.noteDeadline(false)
	g.Deadline.Left = max(g.Deadline.Left, min(g.session().Deadline().After, afterReload))
}

// setGathering keeps the first player who comes, or comes back, from starting the clock on those who are on their way.
func (r *Room) setGathering(live bool, here attendance) {
	switch {
	case !live:
		r.gatheredAt = time.Time{}
	case here.absent == 0 || r.game.policy.gathersFirst():
		r.gatheredAt = when.Earliest(r.gatheredAt, r.now)
	default:
		r.gatheredAt = when.Earliest(r.gatheredAt, r.now.Add(gatherFor))
	}
}

func (g *game) runDeadline(now time.Time) {
	if g.Deadline.Left > 0 && g.deadlineAt.IsZero() {
		g.deadlineAt = now.Add(g.Deadline.Left)
	}
}

func (g *game) holdDeadline(now time.Time) {
	g.Deadline.Left, g.deadlineAt = g.timeLeft(now), time.Time{}
}

// timeLeft is 0 only if there is no deadline.
func (g *game) timeLeft(now time.Time) time.Duration {
	if g.deadlineAt.IsZero() {
		return g.Deadline.Left
	}
	return max(g.deadlineAt.Sub(now), 1)
}
