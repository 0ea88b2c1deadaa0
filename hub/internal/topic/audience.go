package topic

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/hub/internal/cborpatch"
)

// sendsPerTurn keeps a crowd from holding a core for more than a fraction of a millisecond.
const sendsPerTurn = 32

// Events are a game's one-off values. They never change once they have been handed over.
type Events = []json.RawMessage

// Audience is the subscribers who see the same view. One goroutine owns it.
// A subscriber is in the audience that took it last, and hears from no other.
type Audience struct {
	subs  []*Sub
	view  []byte
	paths *cborpatch.Paths // nil until a subscriber on the compact subprotocol is sent a patch
	yield func()           // set in a crowd's, and called between turns
}

// Show sends everybody the patch from the last view shown to this one, if they differ.
func (a *Audience) Show(view []byte) { a.Answer(view, nil, nil, 0) }

// Answer is Show with events, that reports whether the patch answered request re of asker, which may be nil.
func (a *Audience) Answer(view []byte, events Events, asker *Sub, re int64) (answered bool) {
	last := a.view
	a.view = view
	return len(a.subs) > 0 && a.Send(Patch{Data: wire.AppendDiff(nil, last, view), Events: events}, func() []byte { return view }, asker, re)
}

// Restate sends everybody a whole view.
func (a *Audience) Restate(view []byte) {
	a.view = view
	for _, sub := range a.subs {
		sub.state(a, view)
	}
}

// Patch is a change to a view.
type Patch struct {
	Data   []byte // may be empty
	Events Events
	Within time.Duration // how long it may wait for others
}

// Send is Answer for an owner that keeps the view itself, and has the patch.
func (a *Audience) Send(patch Patch, view func() []byte, asker *Sub, re int64) (answered bool) {
	if len(patch.Data) == 0 && len(patch.Events) == 0 {
		return false
	}
	if len(patch.Data) == 0 {
		patch.Data = []byte("{}")
	}
	m := message{kind: wire.TypePatch, data: patch.Data, events: patch.Events, within: patch.Within}
	if slices.ContainsFunc(a.subs, (*Sub).compact) {
		buffer := frames.Get().(*[]byte)
		defer frames.Put(buffer)
		a.encode(&m, buffer)
	}
	for i, sub := range a.subs {
		if sub == asker {
			answer := m
			answer.re = re
			answered = sub.deliver(a, &answer, view)
		} else {
			sub.deliver(a, &m, view)
		}
		if i%sendsPerTurn == sendsPerTurn-1 && a.yield != nil {
			a.yield()
		}
	}
	return answered
}

// Add sends sub the last view shown, and from then on every patch. Adding it again resends the view.
func (a *Audience) Add(sub *Sub) { a.Join(sub, a.view) }

// Join is Add for an owner that keeps the view itself.
func (a *Audience) Join(sub *Sub, view []byte) {
	sub.assign(a)
	a.admit(sub, view)
}

func (a *Audience) admit(sub *Sub, view []byte) {
	a.Remove(sub)
	a.subs = append(a.subs, sub)
	sub.state(a, view)
}

// Remove stops sending to sub.
func (a *Audience) Remove(sub *Sub) {
	if i := slices.Index(a.subs, sub); i >= 0 {
		a.subs = slices.Delete(a.subs, i, i+1)
	}
}

// Empty reports whether nobody is left.
func (a *Audience) Empty() bool { return len(a.subs) == 0 }

// Dismiss tells everybody that the topic is gone.
func (a *Audience) Dismiss() {
	for _, sub := range a.subs {
		sub.Gone()
	}
	a.subs = nil
}
