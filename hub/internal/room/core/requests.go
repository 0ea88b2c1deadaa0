package core

import (
	"encoding/json"
	"errors"
	"slices"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/hub/internal/op"
)

var (
	// ErrMoved answers a request that had no effect, because this node is not the room's owner or is not sure that it is.
	ErrMoved = errors.New("the room is not run here")
	// ErrStopped is the answer of a room that is being shut down.
	ErrStopped = wire.ErrUnavailable.Errorf("The server is restarting. Try again in a moment.")
	// ErrSetAside is the answer of a room whose game has panicked.
	ErrSetAside = errors.New("the game was set aside")

	errHeld       = wire.ErrUnavailable.Errorf("This server has lost touch with its store, and has paused its games. Try again in a moment.")
	errNoSeat     = wire.ErrNotAllowed.Errorf("You have no seat in this room, so you can only watch.")
	errNotWatched = wire.ErrNotAllowed.Errorf("Watch this room on this connection before you play in it.")
)

// receive serves a request at once if it cannot change the game, and otherwise in its turn.
func (r *Room) receive(q Request) {
	switch refusal := r.refusalOf(q); {
	case q.Op == op.Stop:
		r.stop()
		r.answer(q.Ticket, nil)
	case refusal != nil:
		r.answer(q.Ticket, refusal)
	case q.Op == op.Watch:
		r.watch(q)
	case q.Op == op.Unwatch:
		r.unwatch(q)
	default:
		r.waiting = append(r.waiting, q)
		r.serveNext()
	}
}

func (r *Room) refusalOf(q Request) error {
	switch {
	case r.mode != Held:
		return r.refusal
	case q.Op == op.Unwatch:
		return nil
	case q.Op == op.Watch:
		return ErrMoved
	default:
		return errHeld
	}
}

func (r *Room) answer(ticket any, err error) {
	r.out.Answers = append(r.out.Answers, Answer{Ticket: ticket, Err: err})
}

// serveNext leaves the request in the queue while the game's code runs, so that a panic still gets it an answer.
func (r *Room) serveNext() {
	if r.draft != nil || len(r.waiting) == 0 {
		return
	}
	q := r.waiting[0]
	switch refusal := r.refusalOf(q); {
	case refusal != nil:
		r.answer(q.Ticket, refusal)
	case q.Op == op.HandOver:
		r.waiting = slices.Delete(r.waiting, 0, 1)
		r.handOver(q.Subject)
		r.answer(q.Ticket, nil)
		return
	default:
		r.play(q)
	}
	r.waiting = slices.Delete(r.waiting, 0, 1)
}

func (r *Room) play(q Request) {
	g, seat := &r.game, r.game.SeatOf(q.Player)
	by := asker{ticket: q.Ticket, op: q.Op, player: q.Player, unawaited: q.Unawaited}
	if q.Op == op.Act {
		by.seq = q.Seq
	}
	switch forHost := q.Op == op.AddBot || q.Op == op.Kick || (q.Op == op.Start && g.Hosted); {
	case q.Op == op.Describe:
		r.out.Answers = append(r.out.Answers, Answer{Ticket: q.Ticket, Summary: r.describe()})
	case q.Op == op.End:
		r.change(by, r.terminate)
	case q.Op == op.Expel:
		r.change(by, func() (engine.Effect, error) { return r.expel(q.Player) })
	case q.Op == op.Join:
		r.change(by, func() (engine.Effect, error) { return r.join(q.Player, q.Subject) })
	case seat < 0 && q.Op == op.Leave && g.Hosted: // whose list may be out of date
		summary := g.Summary
		summary.Removed = []string{q.Player}
		r.out.Answers = append(r.out.Answers, Answer{Ticket: q.Ticket, Summary: &summary})
	case seat < 0:
		r.answer(q.Ticket, errNoSeat)
	case forHost && q.Player != g.Host:
		r.answer(q.Ticket, errNotHost)
	case q.Conn == nil && q.Op != op.Leave:
		r.answer(q.Ticket, errNotWatched)
	default:
		r.change(by, func() (engine.Effect, error) { return r.apply(q, seat) })
	}
}

// describe counts no game whose end a crash could still take back.
func (r *Room) describe() *Summary {
	summary := r.game.Summary
	if len(r.unfiled) > 0 {
		summary.Finished, summary.LastRecord = r.unfiled[0].Number-1, r.unfiled[0].Previous
	}
	return &summary
}

func (r *Room) apply(q Request, seat int) (engine.Effect, error) {
	switch q.Op {
	case op.Leave:
		return r.leave(seat)
	case op.AddBot:
		return r.addBot()
	case op.Kick:
		return r.kick(q.Subject)
	case op.Start:
		return r.start(seat)
	case op.Withdraw:
		return r.withdraw(seat)
	case op.Restart:
		return r.restart()
	default:
		return r.act(seat, q.Move, q.Args)
	}
}

func (r *Room) act(seat int, move string, args json.RawMessage) (engine.Effect, error) {
	switch {
	case r.game.phase != wire.Playing:
		return engine.Unchanged, wire.ErrNotAllowed.Errorf("Moves are taken only while the game is playing, and it is %s.", r.game.phase)
	case r.game.Seats[seat].State == Waiting:
		return engine.Unchanged, wire.ErrNotAllowed.Errorf("You are in the next game, not in this one.")
	}
	return r.input(engine.Input{Kind: engine.Move, Seat: engine.SeatAt(seat), Move: move, Args: args})
}

func (r *Room) input(in engine.Input) (engine.Effect, error) {
	return r.game.step(in, r.config.Random, r.now)
}
