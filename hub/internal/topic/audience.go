package topic

import (
	"slices"

	"github.com/throwdown-games/throwdown/client/wire"
)

// Audience is the subscribers who see the same view. One goroutine owns it.
type Audience struct {
	subs    []*Sub
	view    []byte
	patch   []byte // reused
	joining bool
}

// Show sends everybody the patch from the last view to this one, if they differ.
func (a *Audience) Show(view []byte) { a.Answer(view, nil, 0) }

// Answer is Show for a change that asker's request re made. It reports whether the patch answered that request.
func (a *Audience) Answer(view []byte, asker *Sub, re int64) (answered bool) {
	last := a.view
	a.view = view
	if len(a.subs) == 0 {
		return false
	}
	if a.patch = wire.AppendDiff(a.patch[:0], last, view); len(a.patch) == 0 {
		return false
	}
	for _, sub := range a.subs {
		if sub == asker {
			answered = sub.Patch(a.patch, view, re)
		} else {
			sub.Patch(a.patch, view, 0)
		}
	}
	return answered
}

// Add sends sub the last view shown, and from then on every patch. Adding it again resends the view.
func (a *Audience) Add(sub *Sub) { a.Join(sub, func() {}) }

// Join is Add for a view that depends on who is in the audience. It calls
// show, which must Show a view, while sub already counts but is sent no patch.
func (a *Audience) Join(sub *Sub, show func()) {
	a.Remove(sub)
	a.joining = true
	show()
	a.joining = false
	a.subs = append(a.subs, sub)
	sub.State(a.view)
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
