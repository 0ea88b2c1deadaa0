package core

import (
	"cmp"
	"time"
)

// checkOwnership finds out, by a write, whether another node has taken the room.
func (r *Room) checkOwnership() {
	if r.mode.open() {
		r.saveSoon()
		r.holdIfUnsure()
	}
}

func (r *Room) holdIfUnsure() {
	if r.tenure != 0 && r.tenure == r.confirmed {
		r.mode = after(r.mode, confirm)
	} else {
		r.mode = after(r.mode, doubt)
	}
}

// close refuses the requests that wait, and all that follow.
func (r *Room) close(refusal error) {
	r.mode, r.refusal = after(r.mode, shut), refusal
	for _, q := range r.waiting {
		r.answer(q.Ticket, refusal)
	}
	r.waiting = nil
	r.show(gameState) // moves that waited for a frame
}

func (r *Room) stop() {
	r.close(cmp.Or(r.refusal, ErrStopped))
	r.mode = after(r.mode, stop)
	if r.unsaved != nothingUnsaved {
		r.saveSoon()
	}
}

// handOver freezes the game and writes it in another node's name.
func (r *Room) handOver(successor string) {
	r.game.Ownership = Ownership{successor, r.owner.Term + 1}
	r.close(ErrMoved)
	r.saveSoon()
}

// vacate ends a room that is another node's now. Its watchers look for it again.
func (r *Room) vacate() {
	r.dismiss(ErrMoved)
	r.unsaved, r.shownAt = nothingUnsaved, time.Time{}
}

// setAside ends a room whose game has panicked. Nothing of the step that panicked is shown.
func (r *Room) setAside(cause error) {
	r.out.Fault, r.out.Updates = &Fault{"a game was set aside", r.game.Game, cause}, nil
	for i := range r.out.Answers {
		r.out.Answers[i] = Answer{Ticket: r.out.Answers[i].Ticket, Err: ErrSetAside}
	}
	if r.draft != nil {
		r.game.Epoch = r.draft.game.Epoch
	}
	r.game.SetAside = true
	r.game.Epoch++
	r.dismiss(ErrSetAside)
	r.saveSoon()
}

// dismiss closes the room, and sends everybody away.
func (r *Room) dismiss(refusal error) {
	r.close(refusal)
	if r.draft != nil {
		r.reply(r.draft.asker, Answer{Err: refusal})
	}
	for _, by := range r.unshown {
		r.reply(by, Answer{Err: refusal})
	}
	r.draft, r.unshown, r.unfiled, r.seats, r.spectators = nil, nil, nil, nil, spectators{}
	r.out.Dismiss = true
	r.list(Listing{})
}
