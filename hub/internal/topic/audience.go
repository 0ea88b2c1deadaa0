package topic

import (
	"slices"

	"github.com/throwdown-games/throwdown/client/wire"
)

// sendsPerTurn keeps a crowd from holding a core for more than a fraction of a millisecond.
const sendsPerTurn = 32

// Audience is the subscribers who see the same view. One goroutine owns it.
type Audience struct {
	subs    []*Sub
	view    []byte
	yield   func() // if set, is called between turns
	joining bool
}

// Show sends everybody the patch from the last view shown to this one, if they differ.
func (a *Audience) Show(view []byte) { a.Answer(view, nil, 0) }

// Answer is Show that reports whether the patch answered request re of asker, which may be nil.
func (a *Audience) Answer(view []byte, asker *Sub, re int64) (answered bool) {
	last := a.view
	a.view = view
	return len(a.subs) > 0 && a.Send(wire.AppendDiff(nil, last, view), func() []byte { return view }, asker, re)
}

// Restate sends everybody a whole view.
func (a *Audience) Restate(view []byte) {
	a.view = view
	for _, sub := range a.subs {
		sub.State(view)
	}
}

// Send is Show for an owner that keeps the view itself, and has the patch, which
// may be empty. It reports whether that answered request re of asker, which may be nil.
func (a *Audience) Send(patch []byte, view func() []byte, asker *Sub, re int64) (answered bool) {
	if len(patch) == 0 {
		return false
	}
	for i, sub := range a.subs {
		if sub == asker {
			answered = sub.Patch(patch, view, re)
		} else {
			sub.Patch(patch, view, 0)
		}
		if i%sendsPerTurn == sendsPerTurn-1 && a.yield != nil {
			a.yield()
		}
	}
	return answered
}

// Add sends sub the last view shown, and from then on every patch. Adding it again resends the view.
func (a *Audience) Add(sub *Sub) { a.Join(sub, func() []byte { return a.view }) }

// Join is Add for a view that depends on who is in the audience. It calls
// refresh for that view, while sub already counts but is sent no patch.
func (a *Audience) Join(sub *Sub, refresh func() []byte) {
	a.Remove(sub)
	a.joining = true
	view := refresh()
	a.joining = false
	a.subs = append(a.subs, sub)
	sub.State(view)
}

// Remove stops sending to sub.
func (a *Audience) Remove(sub *Sub) {
	if i := slices.Index(a.subs, sub); i >= 0 {
		a.subs = slices.Delete(a.subs, i, i+1)
	}
}

// Empty reports whether nobody is in the audience.
func (a *Audience) Empty() bool { return len(a.subs) == 0 && !a.joining }

// Dismiss tells everybody that the topic is gone.
func (a *Audience) Dismiss() {
	for _, sub := range a.subs {
		sub.Gone()
	}
	a.subs = nil
}
