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
	"github.com/throwdown-games/throwdown/hub/internal/op"
	"github.com/throwdown-games/throwdown/hub/internal/room/core"
)

const grace = 3 * time.Second

var (
	everybody = []string{"ada", "bo", "cy", "di"}
	errDisk   = errors.New("the disk is full")
)

// driver runs a room with no goroutine, clock or store, and writes down what happens.
type driver struct {
	t      *testing.T
	rules  race
	config core.Config
	now    time.Time
	room   *core.Room
	wakeAt time.Time
	tenure uint64
	idle   bool

	stored   core.Document // what a crash would leave
	saving   *core.Save
	slowDisk bool // so a save waits for finishSave

	views      map[string][]byte // what each watcher knows
	seated     map[string]bool
	spectated  []byte
	unanswered map[*ticket]bool
	log        []string
	notesLists bool
	// observe, if set, is called after each step.
	observe func(effects *core.Effects)
}

type ticket struct {
	core.Request
	tenure uint64 // when it was made
}

func newDriver(t *testing.T, rules race, seed byte) *driver {
	d := &driver{t: t, rules: rules, now: time.Unix(1e9, 0), tenure: 1, seated: map[string]bool{}, config: core.Config{Grace: grace, Random: rand.NewChaCha8([32]byte{seed})}}
	var err error
	plan := core.Plan{Game: rules, Players: everybody[:rules.seats]}
	if rules.minSeats > 0 {
		plan.Players, plan.Hosted = everybody[:1], true
	}
	d.stored, err = plan.Document(d.config.Random, d.now)
	require.NoError(t, err)
	d.load()
	return d
}

// load starts from the store, as after a crash.
func (d *driver) load() {
	d.room, d.saving, d.views, d.unanswered = core.New(&d.config), nil, map[string][]byte{}, map[*ticket]bool{}
	var doc core.Document
	encoded, err := json.Marshal(d.stored)
	require.NoError(d.t, errors.Join(err, json.Unmarshal(encoded, &doc)))
	game, err := core.Restore(doc, d.rules)
	require.NoError(d.t, err)
	d.step(core.Loaded{Game: game, Names: map[string]string{}, Tenure: d.tenure})
}

func (d *driver) request(player string, what op.Op, details op.Details) {
	q := core.Request{Op: what, Player: player, Details: details}
	if d.views[player] != nil || what == op.Watch {
		q.Conn = player
	}
	if what == op.Unwatch {
		delete(d.views, player)
	}
	asked := &ticket{q, d.tenure}
	q.Ticket, d.unanswered[asked] = asked, true
	d.step(q)
}

func (d *driver) setTenure(tenure uint64) {
	d.tenure = tenure
	d.step(core.Lease{Tenure: tenure})
}

func (d *driver) pass(duration time.Duration) {
	end := d.now.Add(duration)
	for !d.wakeAt.IsZero() && !d.wakeAt.After(end) {
		d.now = d.wakeAt
		d.step(core.Wake{})
	}
	d.now = end
}

// stall passes time in which the server does not run.
func (d *driver) stall(duration time.Duration) {
	d.now = d.now.Add(duration)
	d.step(core.Wake{})
}

// finishSave ends the save that is under way. One that fails may have been written all the same.
func (d *driver) finishSave(written bool, err error) {
	require.NotNil(d.t, d.saving, "no save is under way")
	if written {
		d.stored = d.afterSave()
	}
	if err == nil && d.saving.Document == nil {
		d.note("saved, by appending the inputs")
	} else if err == nil {
		d.note("saved")
	}
	d.saving = nil
	d.step(core.Saved{Err: err})
}

// afterSave returns what the store holds once the save that is under way is written.
func (d *driver) afterSave() core.Document {
	doc := d.stored
	if d.saving.Document == nil {
		doc.Journal.Packed = slices.Clone(doc.Journal.Packed)
		doc.Extend(d.saving.Inputs)
	} else if !d.saving.Document.SetAside {
		doc = *d.saving.Document
	}
	return doc
}

func (d *driver) step(event core.Event) {
	for steps := 0; ; steps++ {
		require.Less(d.t, steps, 100, "the room keeps asking to be woken at once")
		effects := new(core.Effects)
		d.room.Step(event, d.now, effects)
		d.carryOut(effects)
		if d.observe != nil {
			d.observe(effects)
		}
		if d.wakeAt.IsZero() || d.wakeAt.After(d.now) {
			break
		}
		event = core.Wake{}
	}
	if d.saving != nil && !d.slowDisk {
		d.finishSave(true, nil)
	}
}

func (d *driver) carryOut(effects *core.Effects) {
	if effects.Fault != nil {
		d.note("logged: %s", effects.Fault.What)
	}
	d.update(effects.Updates, effects.SeatChanges)
	for _, change := range effects.SeatChanges {
		d.changeSeat(change)
	}
	for _, answer := range effects.Answers {
		d.answer(answer)
	}
	if effects.Dismiss {
		d.note("everybody is sent away")
		clear(d.views)
	}
	if effects.Announce != nil && d.notesLists {
		d.note("the players' lists get epoch %d", effects.Announce.Epoch)
	}
	if len(effects.Filed) > 0 {
		d.note("the host hears the result")
	}
	if effects.Save != nil {
		require.Nil(d.t, d.saving, "two saves at once")
		d.saving = effects.Save
	}
	if effects.Save != nil && d.slowDisk {
		d.note("saving")
	}
	if effects.Idle && !d.idle {
		d.note("the room leaves memory")
	}
	d.wakeAt, d.idle = effects.WakeAt, effects.Idle
}

func (d *driver) update(updates []core.Update, moving []core.SeatChange) {
	var changes []string
	audiences := map[string][]string{}
	for _, update := range updates {
		for _, watcher := range slices.Sorted(maps.Keys(d.views)) {
			if slices.ContainsFunc(moving, func(c core.SeatChange) bool { return c.Player == watcher }) {
				continue
			}
			change := d.deliver(update, watcher)
			if change != "" {
				changes, audiences[change] = append(changes, change), append(audiences[change], watcher)
			}
		}
		if update.Player == "" {
			d.spectated = update.View.JSON()
		}
	}
	for _, change := range changes {
		if audience := audiences[change]; audience != nil {
			d.note("%s: %s", strings.Join(audience, ", "), change)
			delete(audiences, change)
		}
	}
}

// deliver returns, in words, what an update changes for a watcher.
func (d *driver) deliver(update core.Update, watcher string) string {
	patch := update.Patch
	if update.Player == "" && !d.seated[watcher] {
		patch = wire.AppendDiff(nil, d.views[watcher], update.View.JSON())
	} else if watcher != update.Player {
		return ""
	}
	require.JSONEq(d.t, string(update.View.JSON()), string(patched(d.t, d.views[watcher], patch)), "the patch does not lead to the view")
	d.views[watcher] = update.View.JSON()
	if update.Within > 0 {
		return fmt.Sprint(inWords(d.t, patch), " within ", update.Within)
	}
	if len(update.Events) == 0 {
		return inWords(d.t, patch)
	}
	return strings.TrimPrefix(fmt.Sprintf("%s, events %s", inWords(d.t, patch), update.Events), ", ")
}

func (d *driver) changeSeat(change core.SeatChange) {
	if len(change.Conns) > 0 {
		d.start(change.Player, change.View)
	}
}

// start gives a watcher a seat's view or, without one, the spectators'.
func (d *driver) start(watcher string, seat *core.View) {
	d.views[watcher], d.seated[watcher] = d.spectated, seat != nil
	as := "a spectator"
	if seat != nil {
		var view struct{ You string }
		require.NoError(d.t, json.Unmarshal(seat.JSON(), &view))
		d.views[watcher], as = seat.JSON(), "seat "+view.You
	}
	d.note("%s starts as %s: %s", watcher, as, inWords(d.t, d.views[watcher]))
}

func (d *driver) answer(answer core.Answer) {
	asked := answer.Ticket.(*ticket)
	require.True(d.t, d.unanswered[asked], "a request is answered twice")
	delete(d.unanswered, asked)
	switch {
	case answer.Err != nil:
		d.note("%s is refused: %v", asked.Player, answer.Err)
	case asked.Op == op.Watch:
		d.start(asked.Player, answer.View)
	case asked.Op != op.Unwatch && asked.Op != op.Stop:
		d.note("%s is told ok", asked.Player)
	}
}

func (d *driver) note(format string, args ...any) {
	d.log = append(d.log, fmt.Sprintf(format, args...))
}
