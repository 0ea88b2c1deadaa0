package core

import (
	"slices"
	"time"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/hub/internal/when"
)

// pollEvery is how often a match is checked in case its room's report was lost.
const pollEvery = 10 * time.Second

// checks is how the tournament follows its saved matches. A room's report only brings the next check forward.
type checks struct {
	progress map[string]*progress // by room
	checksAt time.Time            // no later than the next check
}

type progress struct {
	checkAt  time.Time
	checking bool
	opened   bool // its room is known to exist
	removed  int  // how many of its players are
	ending   bool
}

// followMatches has a match checked when it is new, or a player has been removed from it.
func (t *Tournament) followMatches() {
	known := t.progress
	t.progress, t.checksAt = map[string]*progress{}, t.now
	for _, m := range t.saved.Matches {
		p := known[m.Room]
		if p == nil {
			p = &progress{checkAt: t.now}
		}
		if removed := len(t.removedFrom(m)); removed != p.removed {
			p.removed, p.checkAt = removed, t.now
		}
		t.progress[m.Room] = p
	}
}

func (t *Tournament) removedFrom(m Match) (removed []string) {
	for _, i := range m.Seats {
		if e := t.saved.Entrants[i]; e.Removed {
			removed = append(removed, e.Player)
		}
	}
	return removed
}

func (t *Tournament) checkBy(room string, at time.Time) {
	if p := t.progress[room]; p != nil {
		p.checkAt = when.Earliest(p.checkAt, at)
		t.checksAt = when.Earliest(t.checksAt, p.checkAt)
	}
}

func (t *Tournament) recheckAll(at time.Time) {
	for room := range t.progress {
		t.checkBy(room, at)
	}
}

func (t *Tournament) startChecks() {
	if !when.Due(t.checksAt, t.now) {
		return
	}
	closed := when.Due(t.saved.Closes, t.now)
	t.checksAt = time.Time{}
	if !closed {
		t.checksAt = t.saved.Closes
	}
	for _, m := range t.saved.Matches {
		p := t.progress[m.Room]
		if closed && !p.ending {
			p.ending, p.checkAt = true, t.now
		}
		switch {
		case p.checking:
		case when.Due(p.checkAt, t.now):
			p.checking, p.checkAt = true, time.Time{}
			t.out.Checks = append(t.out.Checks, t.checkOf(m, p))
		default:
			t.checksAt = when.Earliest(t.checksAt, p.checkAt)
		}
	}
}

func (t *Tournament) checkOf(m Match, p *progress) Check {
	check := Check{Room: m.Room, Removed: t.removedFrom(m), End: p.ending}
	if !p.opened {
		check.Players, check.Masked = t.saved.playersAt(m.Seats), t.saved.playersAt(m.Masked)
	}
	return check
}

func (t *Tournament) finishCheck(e Checked) {
	p := t.progress[e.Room]
	if p == nil {
		return
	}
	p.checking = false
	if e.Err != nil {
		t.checkBy(e.Room, t.now.Add(retryAfter))
		return
	}
	if !p.opened {
		p.opened, t.stale = true, true // it may be featured
	}
	t.checkBy(e.Room, t.now.Add(pollEvery))
	at := slices.IndexFunc(t.draft.Matches, func(m Match) bool { return m.Room == e.Room })
	if at >= 0 && (e.Result != nil || e.Lost) {
		t.draft.count(at, e.Result)
		t.saveBy(t.now.Add(roundEvery)) // most likely with the next pairings
	}
}

// count takes a match off the list, and gives its points. One that has no result gives nothing.
func (d *Document) count(at int, result *wire.Result) {
	m := d.Matches[at]
	d.Matches = slices.Delete(d.Matches, at, at+1)
	if result == nil {
		return
	}
	d.Counted++
	for _, i := range m.Seats {
		e := &d.Entrants[i]
		points := pointsOf(e.Player, result)
		e.Points, e.Played, e.Last = e.Points+points, e.Played+1, wire.CountedMatch{Room: m.Room, Points: points}
		e.Met = slices.DeleteFunc(slices.Clone(m.Seats), func(other int) bool { return other == i })
		if points > 0 {
			e.Reached = d.Counted
		}
		if result.Winner == e.Player {
			e.Wins++
		}
	}
}

// pointsOf scores a match as a win, a draw or a loss against each opponent. To be level when it is abandoned is no draw.
func pointsOf(player string, result *wire.Result) (points int) {
	own := result.Ranks[player]
	for other, rank := range result.Ranks {
		switch {
		case rank > own:
			points += 2
		case rank == own && other != player && result.Reason != wire.Abandoned:
			points++
		}
	}
	return points
}
