package record

import (
	"cmp"
	"maps"
	"slices"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/hub/internal/record/history"
)

const maxOpponents = 200

// tally counts a player's matches, which it is given the newest first.
type tally struct {
	player string
	total  wire.Tally
	rivals map[string]*rival
}

type rival struct {
	wire.Tally
	id, lastRecord string
	recency        int // 0 for the last that was met
}

func (r *rival) played() int { return r.Wins + r.Losses + r.Draws }

func newTally(player string) *tally { return &tally{player: player, rivals: map[string]*rival{}} }

func (t *tally) add(entry history.Entry) {
	if len(entry.Ranks) < 2 || entry.Reason == wire.Abandoned {
		return
	}
	own, last := entry.Ranks[t.player], 1
	for _, id := range slices.Sorted(maps.Keys(entry.Ranks)) {
		last = max(last, entry.Ranks[id])
		if id == t.player || slices.Contains(entry.Bots, id) { // a computer player lasts for only one room
			continue
		}
		if t.rivals[id] == nil {
			t.rivals[id] = &rival{id: id, lastRecord: entry.Record, recency: len(t.rivals)}
		}
		count(&t.rivals[id].Tally, own, entry.Ranks[id])
	}
	if own == 1 {
		count(&t.total, own, last)
	} else {
		t.total.Losses++
	}
}

func count(t *wire.Tally, ownRank, otherRank int) {
	switch {
	case ownRank < otherRank:
		t.Wins++
	case ownRank > otherRank:
		t.Losses++
	default:
		t.Draws++
	}
}

// mostPlayed returns up to maxOpponents, and whether those are all.
func (t *tally) mostPlayed() (rivals []*rival, all bool) {
	rivals = slices.SortedFunc(maps.Values(t.rivals), func(a, b *rival) int { return cmp.Or(b.played()-a.played(), a.recency-b.recency) })
	return rivals[:min(len(rivals), maxOpponents)], len(rivals) <= maxOpponents
}
