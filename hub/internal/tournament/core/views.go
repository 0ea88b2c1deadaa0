package core

import (
	"encoding/json"
	"maps"
	"slices"
	"time"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/hub/internal/names"
	"github.com/throwdown-games/throwdown/hub/internal/when"
)

// boardSize is how many players everybody is shown, so that a view does not grow with the field.
const boardSize = 50

// views is who watches the saved tournament, and what they have yet to be shown.
type views struct {
	watchers map[string]*watcher // by player
	names    map[string]string
	stale    bool
	shownAt  time.Time
	owed     []string // a view at once
	featured string

	// These follow from the saved tournament.
	ranking []int
	places  map[string]int // from 1
	rooms   []string
	removed map[string]bool
}

type watcher struct{ conns []any }

func (t *Tournament) watch(player string, conn any) {
	w := t.watchers[player]
	if w == nil {
		w = &watcher{}
		t.watchers[player], t.owed = w, append(t.owed, player)
		t.touch(player)
	}
	if !slices.Contains(w.conns, conn) {
		w.conns = append(w.conns, conn)
	}
}

func (t *Tournament) unwatch(player string, conn any) {
	if w := t.watchers[player]; w != nil {
		w.conns = slices.DeleteFunc(w.conns, func(other any) bool { return other == conn })
		if len(w.conns) == 0 {
			delete(t.watchers, player)
			t.touch(player)
		}
	}
}

func (t *Tournament) rename(player, name string) {
	if t.refusal == nil && t.names[player] != name {
		t.names[player] = name
		t.touch(player)
	}
}

func (t *Tournament) touch(player string) { t.stale = t.stale || t.places[player] > 0 }

func (t *Tournament) redraw() {
	d := t.saved
	t.stale, t.ranking, t.rooms = true, d.ranking(), d.rooms()
	t.places, t.removed = make(map[string]int, len(t.ranking)), map[string]bool{}
	for place, i := range t.ranking {
		t.places[d.Entrants[i].Player] = place + 1
	}
	for _, e := range d.Entrants {
		if e.Removed {
			t.removed[e.Player] = true
		}
	}
}

// lastBeat returns the latest moment, up to at, when the clock's seconds changed. With no clock, any moment is one.
func (t *Tournament) lastBeat(at time.Time) time.Time {
	if t.saved.Status != wire.Playing {
		return at
	}
	zero := when.Latest(t.saved.Until, t.saved.Closes)
	return at.Add(-(at.Sub(zero)%time.Second + time.Second) % time.Second)
}

// nextPublish returns when everybody is next shown what has changed: on a beat, and a second after the last time.
func (t *Tournament) nextPublish() time.Time {
	switch {
	case len(t.watchers) == 0 || (!t.stale && t.saved.Status != wire.Playing):
		return time.Time{}
	case t.shownAt.IsZero():
		return t.now
	case t.saved.Status == wire.Playing:
		return t.lastBeat(t.shownAt.Add(2*time.Second - 1))
	}
	return t.shownAt.Add(time.Second)
}

func (t *Tournament) publish() {
	audience := t.owed
	t.owed = nil
	if when.Due(t.nextPublish(), t.now) {
		audience, t.stale, t.shownAt = slices.Sorted(maps.Keys(t.watchers)), false, t.lastBeat(t.now)
	}
	var board *board
	for _, player := range audience {
		if t.watchers[player] == nil {
			continue
		}
		if board == nil {
			board = t.board()
		}
		t.out.Views = append(t.out.Views, View{player, t.viewOf(player, board)})
	}
}

// board is the part of the view that is the same for everybody.
type board struct {
	standings map[string]wire.Standing
	open      []byte // its JSON, up to the brace that closes the standings
}

func (t *Tournament) board() *board {
	d, shown := t.saved, t.ranking[:min(len(t.ranking), boardSize)]
	t.feature()
	view := wire.Tournament{
		Game: d.Game, Options: d.Options, Title: d.Title, Host: d.Host, Code: d.Code, Status: d.Status, Seconds: d.Seconds,
		Players: len(t.ranking), Matches: len(d.Matches), Featured: t.featured, Standings: map[string]wire.Standing{},
	}
	switch {
	case d.Status == wire.Ready:
		view.EndsIn, shown = d.Seconds, t.ranking[max(0, len(t.ranking)-boardSize):]
	case d.Status == wire.Over:
	case d.Closes.IsZero():
		view.EndsIn = when.Seconds(d.Until.Sub(t.now))
	default:
		view.ClosesIn = max(1, when.Seconds(d.Closes.Sub(t.now)))
	}
	for _, i := range shown {
		view.Standings[d.Entrants[i].Player] = t.standing(i)
	}
	whole := encode(view)
	return &board{view.Standings, whole[:len(whole)-len("}}")]}
}

// viewOf adds a viewer's own fields to the board, which is thus encoded once however many watch.
func (t *Tournament) viewOf(player string, b *board) []byte {
	var own struct {
		Match   string            `json:"match,omitempty"`
		Last    wire.CountedMatch `json:"last,omitzero"`
		Removed bool              `json:"removed,omitempty"`
	}
	own.Removed = t.removed[player]
	view := append(make([]byte, 0, len(b.open)+256), b.open...)
	if place := t.places[player]; place > 0 {
		i := t.ranking[place-1]
		own.Match, own.Last = t.rooms[i], t.saved.Entrants[i].Last
		if _, shown := b.standings[player]; !shown {
			view = appendMembers(view, map[string]wire.Standing{player: t.standing(i)})
		}
	}
	return append(appendMembers(append(view, '}'), own), '}')
}

// appendMembers adds an object's members to one that is open, and already has some.
func appendMembers(open []byte, object any) []byte {
	members := encode(object)
	if len(members) == len("{}") {
		return open
	}
	return append(append(open, ','), members[1:len(members)-1]...)
}

func encode(value any) []byte {
	encoded, _ := json.Marshal(value) // plain data
	return encoded
}

// feature keeps a match until it is counted, and then picks the best placed. A match would give away a name that has been
// masked or removed since it was paired, and one whose players are all away stands still until the end.
func (t *Tournament) feature() {
	unfit, attended := map[string]bool{}, map[string]bool{}
	for _, m := range t.saved.Matches {
		for _, i := range m.Seats {
			e := &t.saved.Entrants[i]
			if e.Removed || (e.Masked && !slices.Contains(m.Masked, i)) {
				unfit[m.Room] = true
			}
			if t.watchers[e.Player] != nil {
				attended[m.Room] = true
			}
		}
	}
	fit := func(room string) bool {
		return t.progress[room] != nil && t.progress[room].opened && attended[room] && !unfit[room]
	}
	if fit(t.featured) {
		return
	}
	t.featured = ""
	if at := slices.IndexFunc(t.ranking, func(i int) bool { return fit(t.rooms[i]) }); at >= 0 {
		t.featured = t.rooms[t.ranking[at]]
	}
}

func (t *Tournament) standing(i int) wire.Standing {
	e := &t.saved.Entrants[i]
	standing := wire.Standing{Name: t.names[e.Player], Points: e.Points, Place: t.places[e.Player], Played: e.Played, Wins: e.Wins}
	if e.Masked {
		standing.Name = names.Masked(e.Player, standing.Name)
	}
	switch {
	case t.saved.Status == wire.Over:
	case e.OnBreak:
		standing.State = wire.OnBreak
	case t.rooms[i] != "":
		standing.State = wire.InMatch
	case t.watchers[e.Player] == nil:
		standing.State = wire.Away
	default:
		standing.State = wire.Waiting
	}
	return standing
}

func (t *Tournament) rows() []Row {
	rows := []Row{}
	for _, i := range t.ranking {
		rows = append(rows, Row{t.saved.Entrants[i].Player, t.standing(i)})
	}
	return rows
}
