package core

import (
	"cmp"
	"time"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/hub/internal/op"
	room "github.com/throwdown-games/throwdown/hub/internal/room/core"
	"github.com/throwdown-games/throwdown/hub/internal/when"
)

var (
	errNotHost    = wire.ErrNotAllowed.Errorf("Only the tournament's host can do that.")
	errOver       = wire.ErrNotAllowed.Errorf("This tournament is over.")
	errNotEntered = wire.ErrNotAllowed.Errorf("You are not in this tournament.")
	errNoEntrant  = wire.ErrNotFound.Errorf("That player is not in this tournament.")
)

func (t *Tournament) receive(q Request) {
	switch {
	case q.Op == op.Stop:
		t.close(cmp.Or(t.refusal, room.ErrStopped))
		t.answer(q, nil)
	case t.refusal != nil:
		t.answer(q, t.refusal)
	case q.Op == op.Watch:
		t.watch(q.Player, q.Conn)
		t.answer(q, nil)
	case q.Op == op.Unwatch:
		t.unwatch(q.Player, q.Conn)
		t.answer(q, nil)
	case q.Op == op.Report:
		t.checkBy(q.Subject, t.now)
		t.answer(q, nil)
	case q.Op == op.Standings && t.draft.Status == t.saved.Status:
		t.confirm([]Request{q})
	default:
		t.change(q)
	}
}

// change answers once the draft is saved, even if the request left it as it was: what made it so may not be saved yet.
func (t *Tournament) change(q Request) {
	if err := t.apply(q); err != nil {
		t.answer(q, err)
		return
	}
	t.askers = append(t.askers, q)
	t.saveBy(t.now)
}

func (t *Tournament) answer(q Request, err error) {
	t.out.Answers = append(t.out.Answers, Answer{Ticket: q.Ticket, Err: err})
}

// confirm answers requests whose effects are saved, and shows those to each asker at once.
func (t *Tournament) confirm(askers []Request) {
	for _, q := range askers {
		answer := Answer{Ticket: q.Ticket}
		switch q.Op {
		case op.Join:
			answer.Reply = Announcement{Summary: t.saved.Summary(), Host: t.saved.Host, Players: []string{q.Player}}
		case op.Standings:
			answer.Reply = t.rows()
		case op.ResetName:
			answer.Reply = t.saved.Status != wire.Over && !t.saved.Entrants[t.saved.indexOf(q.Subject)].OnBreak
		}
		t.out.Answers, t.owed = append(t.out.Answers, answer), append(t.owed, q.Player)
	}
}

func (t *Tournament) apply(q Request) error {
	forHost := q.Op == op.Start || q.Op == op.Finish || q.Op == op.Kick || q.Op == op.ResetName
	if forHost && q.Player != t.draft.Host {
		return errNotHost
	}
	switch q.Op {
	case op.Join:
		return t.enter(q.Player, q.Subject)
	case op.Leave:
		return t.edit(q.Player, errNotEntered, func(e *Entrant) { e.OnBreak = true })
	case op.Kick:
		return t.edit(q.Subject, errNoEntrant, func(e *Entrant) { e.Removed = true })
	case op.Expel:
		if t.draft.Status != wire.Over {
			return t.edit(q.Player, nil, func(e *Entrant) { e.Removed = true })
		}
	case op.ResetName:
		return t.edit(q.Subject, errNoEntrant, func(e *Entrant) { e.Masked = true })
	case op.Start:
		return t.start()
	case op.Finish:
		return t.finish()
	case op.End:
		t.closeNow()
	case op.Standings:
	default:
		return wire.ErrNotAllowed.Errorf("That is for a room, and this is a tournament.")
	}
	return nil
}

func (t *Tournament) enter(player, name string) error {
	d := t.draft
	switch i := d.indexOf(player); {
	case i >= 0 && d.Entrants[i].Removed:
		return wire.ErrNotAllowed.Errorf("The host has removed you from this tournament.")
	case d.Status == wire.Over:
		return errOver
	case i >= 0:
		d.Entrants[i].OnBreak = false
	case len(d.Entrants) >= maxEntrants:
		return wire.ErrNotAllowed.Errorf("This tournament is full: it has %d players.", maxEntrants)
	default:
		d.Entrants, t.names[player] = append(d.Entrants, Entrant{Player: player}), name
	}
	return nil
}

// edit works after the end too, so that a host can take a cheat or a rude name off the podium.
func (t *Tournament) edit(player string, missing error, edit func(*Entrant)) error {
	i := t.draft.indexOf(player)
	if i < 0 || t.draft.Entrants[i].Removed {
		return missing
	}
	edit(&t.draft.Entrants[i])
	return nil
}

func (t *Tournament) start() error {
	switch d := t.draft; d.Status {
	case wire.Over:
		return errOver
	case wire.Playing:
		return wire.ErrNotAllowed.Errorf("The tournament has already started.")
	default:
		d.Status, d.Until = wire.Playing, t.now.Add(time.Duration(d.Seconds)*time.Second)
		return nil
	}
}

func (t *Tournament) finish() error {
	switch d := t.draft; {
	case d.Status == wire.Over:
		return errOver
	case d.Closes.IsZero():
		d.Until = t.now
	default:
		t.closeNow()
	}
	return nil
}

func (t *Tournament) closeNow() {
	if d := t.draft; d.Status != wire.Over {
		d.Until, d.Closes = when.Earliest(d.Until, t.now), when.Earliest(d.Closes, t.now)
	}
}
