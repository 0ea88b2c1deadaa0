// Package core is what a tournament decides. It is a pure state machine: [Tournament.Step] takes an
// event and the time, and gives the effects that its driver must carry out. One seed gives one run.
package core

import (
	"io"
	"time"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/hub/internal/when"
)

// idleAfter is how long a tournament with no watcher and no match stays in memory.
const idleAfter = 30 * time.Second

// Tournament is one tournament. Its first event must be [Loaded].
type Tournament struct {
	random  io.Reader // gives the ids of rooms
	refusal error     // the answer to every request, once it is closed
	idleAt  time.Time

	// Every change is made to the draft. Nothing is shown, answered or started until a copy of that has been saved.
	draft, saved *Document
	saves
	rounds
	checks
	views

	// These belong to the step under way.
	now time.Time
	out Effects
}

// New returns a tournament that has yet to be loaded.
func New(random io.Reader) *Tournament { return &Tournament{random: random} }

// Step applies one event.
func (t *Tournament) Step(event Event, now time.Time) Effects {
	t.now, t.out = now, Effects{}
	if t.draft != nil && t.refusal == nil {
		t.keepTime()
	}
	t.handle(event)
	if t.refusal != nil {
		t.out.Idle = t.saving == nil
		return t.out
	}
	t.keepTime()
	t.playRound()
	t.startSave()
	t.startChecks()
	t.publish()
	t.rest()
	return t.out
}

func (t *Tournament) handle(event Event) {
	switch e := event.(type) {
	case Loaded:
		t.load(e)
	case Request:
		t.receive(e)
	case Saved:
		t.finishSave(e.Err)
	case Doubt:
		t.saveBy(t.now) // which finds out
	case Renamed:
		t.rename(e.Player, e.Name)
	case Checked:
		t.finishCheck(e)
	}
}

func (t *Tournament) load(e Loaded) {
	t.refusal = e.Err
	if e.Err != nil {
		return
	}
	t.draft, t.names, t.watchers = e.Document.clone(), e.Names, map[string]*watcher{}
	t.adopt(&Document{}, e.Document) // as if all were new, in case a crash came between a save and what follows it
}

// keepTime moves the tournament on when its time has come. Time passes while the server is down, as it does in the hall.
func (t *Tournament) keepTime() {
	d := t.draft
	if d.Status == wire.Over || !when.Due(d.Until, t.now) {
		return
	}
	switch {
	case len(d.Matches) == 0:
		if !d.Closes.IsZero() {
			d.Until = t.now
		}
		d.Status, d.Closes = wire.Over, time.Time{}
	case d.Closes.IsZero():
		d.Closes = t.now.Add(d.overtime())
	default:
		return
	}
	t.saveBy(t.now)
}

// rest decides when the tournament is next woken, or lets it go.
func (t *Tournament) rest() {
	if len(t.watchers)+len(t.draft.Matches) > 0 {
		t.idleAt = time.Time{}
	} else if t.idleAt.IsZero() {
		t.idleAt = t.now.Add(idleAfter)
	}
	wake := when.Earliest(t.nextRound(), when.Earliest(t.checksAt, t.nextPublish()))
	if t.draft.Status != wire.Over && t.draft.Closes.IsZero() {
		wake = when.Earliest(wake, t.draft.Until)
	}
	switch {
	case t.saving != nil:
	case !t.saveAt.IsZero():
		wake = when.Earliest(wake, t.nextSave())
	case when.Due(t.idleAt, t.now):
		t.out.Idle = true
	default:
		wake = when.Earliest(wake, t.idleAt)
	}
	t.out.WakeAt = wake
}
