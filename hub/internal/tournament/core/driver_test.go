package core_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/hub/internal/op"
	"github.com/throwdown-games/throwdown/hub/internal/tournament/core"
)

const host = "host"

var errDisk = errors.New("the disk is full")

// driver runs a tournament with no goroutine, clock or store, and writes down what happens. A player's id is their name.
type driver struct {
	t          *testing.T
	random     *rand.ChaCha8
	now        time.Time
	tournament *core.Tournament
	wakeAt     time.Time
	idle       bool

	stored   []byte // what a crash would leave
	saving   *core.Document
	slowDisk bool // so a save waits for finishSave

	matches    []*match
	views      map[string][]byte
	unanswered map[*core.Request]bool
	log        []string
	// shown, if set, is called with each view that differs from its watcher's last.
	shown func(player string, view []byte)
}

// match stands for a room.
type match struct {
	room    string
	players []string
	result  *wire.Result
}

func newDriver(t *testing.T, game engine.Info, seconds int, seed byte) *driver {
	d := &driver{t: t, now: time.Unix(1e9, 0), random: rand.NewChaCha8([32]byte{seed})}
	doc, err := core.Plan{Game: game, Host: host, Title: "Test", Seconds: seconds}.Document(d.now)
	require.NoError(t, err)
	d.write(doc)
	d.load()
	return d
}

func (d *driver) write(doc *core.Document) {
	var err error
	d.stored, err = json.Marshal(doc)
	require.NoError(d.t, err)
}

func (d *driver) read() (doc *core.Document) {
	require.NoError(d.t, json.Unmarshal(d.stored, &doc))
	return doc
}

// load starts from the store, as after a crash.
func (d *driver) load() {
	d.tournament, d.saving, d.views, d.unanswered = core.New(d.random), nil, map[string][]byte{}, map[*core.Request]bool{}
	loaded := core.Loaded{Document: d.read(), Names: map[string]string{}}
	for _, player := range loaded.Document.Players() {
		loaded.Names[player] = player
	}
	d.step(loaded)
}

func (d *driver) request(player string, what op.Op, subject string) {
	q := &core.Request{Op: what, Player: player, Conn: player, Subject: subject}
	q.Ticket, d.unanswered[q] = q, true
	if what == op.Unwatch {
		delete(d.views, player)
	}
	d.step(*q)
}

func (d *driver) enter(player string) {
	d.request(player, op.Join, player)
	d.request(player, op.Watch, "")
}

func (d *driver) pass(duration time.Duration) {
	end := d.now.Add(duration)
	for !d.wakeAt.IsZero() && !d.wakeAt.After(end) {
		d.now = d.wakeAt
		d.step(core.Wake{})
	}
	d.now = end
}

// finishSave ends the save that is under way. One that fails may have been written all the same.
func (d *driver) finishSave(written bool, err error) {
	require.NotNil(d.t, d.saving, "no save is under way")
	if written {
		d.write(d.saving)
	}
	d.saving = nil
	d.step(core.Saved{Err: err})
}

func (d *driver) step(event core.Event) {
	effects := d.tournament.Step(event, d.now)
	require.True(d.t, effects.WakeAt.IsZero() || effects.WakeAt.After(d.now), "it asks to be woken at once")
	if effects.Idle && !d.idle {
		d.note("the tournament leaves memory")
	}
	d.wakeAt, d.idle = effects.WakeAt, effects.Idle
	for _, view := range effects.Views {
		if d.shown != nil && !slices.Equal(view.JSON, d.views[view.Player]) {
			d.shown(view.Player, view.JSON)
		}
		d.views[view.Player] = view.JSON
	}
	for _, answer := range effects.Answers {
		d.answer(answer)
	}
	if effects.Dismiss {
		d.note("everybody is sent away")
	}
	if effects.Save != nil {
		require.Nil(d.t, d.saving, "two saves at once")
		d.saving = effects.Save
		if d.slowDisk {
			d.note("saving")
		}
	}
	for _, check := range effects.Checks {
		d.step(d.check(check))
	}
	if d.saving != nil && !d.slowDisk {
		d.finishSave(true, nil)
	}
}

func (d *driver) answer(answer core.Answer) {
	asked := answer.Ticket.(*core.Request)
	require.True(d.t, d.unanswered[asked], "a request is answered twice")
	delete(d.unanswered, asked)
	if answer.Err != nil {
		d.note("%s is refused: %v", asked.Player, answer.Err)
	} else if d.slowDisk && asked.Op != op.Watch && asked.Op != op.Report {
		d.note("%s is told ok", asked.Player)
	}
}

func (d *driver) matchIn(room string) *match {
	if at := slices.IndexFunc(d.matches, func(m *match) bool { return m.room == room }); at >= 0 {
		return d.matches[at]
	}
	return nil
}

func (d *driver) check(check core.Check) core.Checked {
	if d.matchIn(check.Room) == nil {
		require.Contains(d.t, string(d.stored), check.Room, "a match is started before it is saved")
		d.matches = append(d.matches, &match{room: check.Room, players: check.Players})
		d.note("%s are paired", strings.Join(check.Players, ", "))
	}
	m := d.matchIn(check.Room)
	if m.result == nil && (check.End || len(check.Removed) > 0) {
		m.result = &wire.Result{Reason: wire.Abandoned, Ranks: map[string]int{}}
		for _, player := range m.players {
			m.result.Ranks[player] = 1
		}
		for _, player := range check.Removed {
			m.result.Ranks[player], m.result.Reason = 2, wire.Forfeit
		}
		d.note("the match of %s is ended: %s", strings.Join(m.players, ", "), m.result.Reason)
	}
	return core.Checked{Room: check.Room, Result: m.result}
}

// end gives a running match its result, and reports that unless the report is to be lost.
func (d *driver) end(ranks map[string]int, reported bool) {
	players := slices.Sorted(maps.Keys(ranks))
	at := slices.IndexFunc(d.matches, func(m *match) bool {
		return m.result == nil && slices.Equal(slices.Sorted(slices.Values(m.players)), players)
	})
	require.GreaterOrEqual(d.t, at, 0, "%v are not playing each other", players)
	m := d.matches[at]
	m.result = &wire.Result{Reason: wire.Played, Ranks: ranks}
	if first := slices.DeleteFunc(players, func(player string) bool { return ranks[player] > 1 }); len(first) == 1 {
		m.result.Winner = first[0]
	}
	if reported {
		d.request("the room", op.Report, m.room)
	}
}

func (d *driver) viewOf(player string) (view wire.Tournament) {
	require.NoError(d.t, json.Unmarshal(d.views[player], &view))
	return view
}

func (d *driver) note(format string, args ...any) {
	d.log = append(d.log, fmt.Sprintf(format, args...))
}
