package core

import (
	"time"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/hub/internal/when"
)

// patience is how long a player must have been kept waiting to leave without losing.
const patience = 2 * time.Minute

// start begins a solo game, or offers a rematch and begins it once all have. It
// does not wait for one who was out of the last game and is away, if the game can do without them.
func (r *Room) start(seat int) (engine.Effect, error) {
	g := &r.game
	switch {
	case g.running():
		return engine.Unchanged, wire.ErrNotAllowed.Errorf("The game is already running.")
	case g.Solo():
		return r.restart()
	case g.Hosted:
		return r.startHosted()
	case g.final():
		return engine.Unchanged, wire.ErrNotAllowed.Errorf("This match was arranged for you, so it has no rematch.")
	case g.Seats[seat].State == Left || !r.enoughRemain():
		return engine.Unchanged, wire.ErrNotAllowed.Errorf("A player has left, so there is no rematch.")
	}
	changed := g.apply(seat, offer)
	awaited := 0
	for i := range g.Seats {
		if r.seats[i].bot {
			g.apply(i, offer)
		} else if !r.seats[i].present() { // nobody is put in a match while away
			changed = g.apply(i, withdraw) || changed
		}
		if state := g.Seats[i].State; state == Seated || (r.seats[i].present() && state == Out) {
			awaited++
		}
	}
	switch {
	case awaited == 0 && g.session().GoesOnWith(r.count(Offering)):
		r.begin()
	case changed:
		g.Epoch++
	default:
		return engine.Unchanged, nil
	}
	return engine.Changed, nil
}

func (r *Room) enoughRemain() bool {
	return r.game.session().GoesOnWith(len(r.game.Seats) - r.count(Left))
}

// mayRematchShort reports whether a rematch is possible although somebody has left.
func (r *Room) mayRematchShort() bool {
	g := &r.game
	return g.phase == wire.Over && !g.Hosted && !g.final() && r.count(Left) > 0 && r.enoughRemain()
}

func (r *Room) withdraw(seat int) (engine.Effect, error) {
	if r.game.Seats[seat].State != Offering {
		return engine.Unchanged, nil
	}
	r.game.apply(seat, withdraw)
	r.game.Epoch++
	return engine.Changed, nil
}

func (r *Room) restart() (engine.Effect, error) {
	if !r.game.Solo() {
		return engine.Unchanged, wire.ErrNotAllowed.Errorf("One player cannot restart a match. Offer a rematch when it is over.")
	}
	r.game.apply(0, regroup) // or a player who was out of the last game would forfeit this one
	r.begin()
	return engine.Changed, nil
}

func (r *Room) begin() {
	r.game.begin(r.config.Random, r.now)
	r.nextTick = time.Time{}
}

func (r *Room) leave(seat int) (engine.Effect, error) {
	g := &r.game
	switch {
	case g.Solo():
		return engine.Unchanged, wire.ErrNotAllowed.Errorf("Only a match can be left. To stop watching your own game, use unwatch.")
	case g.Seats[seat].State == Left:
		return engine.Unchanged, nil
	case r.mayAbandon(seat):
		must(r.input(engine.Input{Kind: engine.Abandon, Seat: engine.SeatAt(seat)}))
	}
	r.depart(seat)
	return engine.Changed, nil
}

// depart also ends every offer of a rematch, which was made to another company.
func (r *Room) depart(seat int) {
	r.remove(seat)
	for i := range r.game.Seats {
		r.game.apply(i, withdraw)
	}
}

// mayAbandon reports whether a seat's leaving would end the match with no winner: the others have
// kept them waiting too long with no deadline, or one never came and the match cannot go on without this seat.
// In a tournament, one who never comes forfeits instead.
func (r *Room) mayAbandon(seat int) bool {
	g := &r.game
	if g.Solo() || !g.running() || !g.Seats[seat].State.inGame() {
		return false
	}
	missing := r.count(Expected)
	if g.Seats[seat].State == Expected {
		missing--
	}
	keptWaiting := when.Due(r.patienceEnds(), r.now) && g.Deadline.Left == 0 && !g.session().Awaits(engine.SeatAt(seat))
	return keptWaiting || (missing > 0 && g.Tournament == "" && !g.session().GoesOnWith(r.count(Expected)+r.count(Seated)-1))
}

func (r *Room) patienceEnds() time.Time { return time.UnixMilli(r.game.LastInput).Add(patience) }

func (r *Room) count(state SeatState) (seats int) {
	for _, seat := range r.game.Seats {
		if seat.State == state {
			seats++
		}
	}
	return seats
}
