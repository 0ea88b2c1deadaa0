package core

import (
	"errors"
	"slices"
	"time"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/hub/internal/when"
)

const (
	// retryAfter is the pause after a failed save.
	retryAfter = time.Second
	// slowedAfter is how long a game may stand still for a save before its watchers are told why.
	slowedAfter = 500 * time.Millisecond
)

// backlog is what the store lacks of the game.
type backlog int8

const (
	nothingUnsaved backlog = iota
	minorChanges           // which wait for one that matters, or for the game to stop
	majorChanges
)

// saves is a room's dealings with the store.
type saves struct {
	unsaved   backlog
	dueAt     time.Time // of major changes
	shownAt   time.Time // of the oldest of them
	saving    *attempt
	behind    bool        // are the server's saves
	failing   bool        // are this room's
	unfiled   []*Finished // shown already
	announced int         // the epoch that the players' lists were last given

	spareDraft *draft // of a game of turns, which needs one for every move

	owner             Ownership // as the store has it
	tenure, confirmed uint64    // the lease's, and that in which the room was loaded or last written
}

// attempt is the save that is under way.
type attempt struct {
	*Save
	draft   *draft // if it is a draft's
	tenure  uint64
	shownAt time.Time
	began   time.Time
}

func (r *Room) saveSoon() { r.saveBy(r.now) }

func (r *Room) saveBy(at time.Time) {
	if r.unsaved != majorChanges || r.dueAt.After(at) {
		r.unsaved, r.dueAt = majorChanges, at
	}
}

// nextSave returns when what is unsaved should go to the store, or zero.
func (r *Room) nextSave() time.Time {
	switch {
	case r.unsaved == majorChanges:
		return r.dueAt
	case r.unsaved == minorChanges && (r.game.phase != wire.Playing || !r.mode.open()):
		return r.now
	}
	return time.Time{}
}

func (r *Room) startSave() {
	if r.saving != nil || (r.draft == nil && !when.Due(r.nextSave(), r.now)) {
		return
	}
	g, save := &r.game, &Save{Owner: r.owner, Records: r.unfiled}
	if r.draft != nil {
		g, save.Records = &r.draft.game, slices.Concat(r.unfiled, r.draft.finished)
	}
	if r.mode == Serving && !r.failing {
		save.Inputs = g.unsavedInputs()
	}
	switch {
	case g.SetAside: // its last good snapshot stays as it is
		save.Document = &Document{Summary: g.Summary, Ownership: r.owner, Saved: r.now}
	case save.Inputs == nil:
		save.Document, save.Chunks = new(g.document(r.now)), g.chunks
	}
	// A save that has waited for another goes at once, or their delays would add up.
	save.Unhurried = r.draft == nil && !r.nextTick.IsZero() && r.mode == Serving && len(r.unfiled) == 0 &&
		(r.dueAt.Equal(r.now) || (g.policy.SaveEvery > 0 && save.Inputs != nil))
	r.saving, r.out.Save = &attempt{save, r.draft, r.tenure, r.shownAt, r.now}, save
	r.unsaved, r.shownAt = nothingUnsaved, time.Time{}
}

func (r *Room) oldestUnsaved() Unsaved {
	oldest := Unsaved{Since: r.shownAt, Failed: r.failing}
	if r.saving != nil {
		oldest.Since = when.Earliest(oldest.Since, r.saving.shownAt)
	}
	oldest.Shown = !oldest.Since.IsZero()
	if r.draft != nil {
		oldest.Since = when.Earliest(oldest.Since, r.draft.madeAt)
	}
	return oldest
}

// slowedAt returns from when a game that should be moving is said to be held up by its saves, or zero.
func (r *Room) slowedAt() time.Time {
	switch {
	case r.nextTick.IsZero():
		return time.Time{}
	case r.failing:
		return r.now
	case r.draft != nil:
		return r.draft.madeAt.Add(slowedAfter)
	}
	return time.Time{}
}

func (r *Room) saved(err error) {
	done := r.saving
	r.saving = nil
	switch {
	case errors.Is(err, ErrMoved):
		r.vacate()
		return
	case err != nil:
		r.saveFailed(done, err)
		return
	}
	r.out.Filed, r.failing, r.confirmed = done.Records, false, done.tenure
	r.unfiled = r.unfiled[min(len(r.unfiled), len(done.Records)):]
	if done.draft != nil && done.draft == r.draft {
		r.game = r.draft.game
		r.endDraft(r.now)
		r.showChange(done.draft.asker)
		if r.game.policy.Durability == SaveFirst {
			*done.draft, r.spareDraft = draft{}, done.draft
		}
	}
	r.game.chunks = r.game.chunks[min(len(r.game.chunks), len(done.Chunks)):]
	r.holdIfUnsure()
	if done.Document == nil {
		return
	}
	r.announce(done.Document.Summary)
	if done.Document.Ownership != r.owner {
		r.vacate()
	}
}

// endDraft lets the room's clocks go on from a time. A tick that had to wait is not late.
func (r *Room) endDraft(from time.Time) {
	r.draft, r.inputsFrom = nil, from
	if !r.nextTick.IsZero() {
		r.nextTick = when.Latest(r.nextTick, from)
	}
}

// saveFailed drops a draft that was in the save, and writes the room again later, since the save may have gone through.
func (r *Room) saveFailed(failed *attempt, err error) {
	r.unsaved, r.dueAt, r.shownAt, r.failing = majorChanges, r.now.Add(retryAfter), when.Earliest(r.shownAt, failed.shownAt), true
	r.restartAbsences() // a player may be unable to come back while the store is down
	if failed.draft != nil && failed.draft == r.draft {
		if r.draft.game.Epoch > r.game.Epoch {
			r.game.Epoch = r.draft.game.Epoch + 1 // it may have reached the players' lists
		}
		r.game.Journal.Packed = slices.Clip(r.game.Journal.Packed) // the store may still hold the draft's bytes
		r.acknowledge(r.draft.asker)
		r.reply(r.draft.asker, Answer{Err: err})
		r.endDraft(r.dueAt)
		r.show(gameState)
	}
	if r.mode == Stopping {
		r.unsaved, r.out.Fault = nothingUnsaved, &Fault{"a room's last changes were not saved", r.game.Game, err}
	}
}

func (r *Room) announce(summary Summary) {
	if (!summary.Solo() || summary.SetAside) && summary.Epoch > r.announced {
		r.announced, r.out.Announce = summary.Epoch, new(summary)
	}
}
