package core

import (
	"slices"
	"time"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/hub/internal/ids"
	"github.com/throwdown-games/throwdown/hub/internal/when"
)

const (
	// roundEvery lets a few players come free between pairings, so that there is a choice.
	roundEvery = 500 * time.Millisecond
	// holdRounds is how long those who have only each other to play again wait for another match to end.
	holdRounds = 2
)

// rounds is when free players are paired.
type rounds struct {
	roundAt time.Time
	waited  map[int]int // the rounds that each free entrant has been left out of
}

func (t *Tournament) nextRound() time.Time {
	if t.draft.Status != wire.Playing || !t.draft.Closes.IsZero() || len(t.watchers) == 0 {
		return time.Time{}
	}
	return when.Latest(t.roundAt, t.now)
}

func (t *Tournament) playRound() {
	if !when.Due(t.nextRound(), t.now) {
		return
	}
	d, rooms := t.draft, t.draft.rooms()
	var free []candidate
	for _, i := range d.ranking() {
		if e := d.Entrants[i]; rooms[i] == "" && !e.OnBreak && t.watchers[e.Player] != nil {
			free = append(free, candidate{i, t.waited[i], e.Met})
		}
	}
	groups := pair(free, d.Group)
	if len(groups) == 1 && len(d.Matches) > 0 && groups[0].repeats() > 0 &&
		!slices.ContainsFunc(groups[0], func(c candidate) bool { return c.waited >= holdRounds }) {
		groups = nil
	}
	t.roundAt, t.waited = t.now.Add(roundEvery), map[int]int{}
	for _, c := range free {
		t.waited[c.entrant] = c.waited + 1
	}
	for _, g := range groups {
		m := Match{Room: ids.From(t.random)}
		for _, c := range g {
			m.Seats = append(m.Seats, c.entrant)
			if d.Entrants[c.entrant].Masked {
				m.Masked = append(m.Masked, c.entrant)
			}
			delete(t.waited, c.entrant)
		}
		d.seat(m)
		t.saveBy(t.now)
	}
}

// seat adds a match. Its first seat, which in many games moves first, goes to whoever is most owed it.
func (d *Document) seat(m Match) {
	slices.SortStableFunc(m.Seats, func(i, j int) int { return d.Entrants[i].Ahead - d.Entrants[j].Ahead })
	for _, i := range m.Seats[1:] {
		d.Entrants[m.Seats[0]].Ahead++
		d.Entrants[i].Ahead--
	}
	d.Matches = append(d.Matches, m)
}
