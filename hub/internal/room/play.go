package room

import (
	"time"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/engine"
)

// maxUnfiled is how many finished games may wait in memory for a failing disk.
const maxUnfiled = 4

var errNoSeat = wire.ErrNotAllowed.Errorf("You have no seat in this room, so you can only watch.")

// play serves a request that may change the table.
func (r *Room) play(request *Request, now time.Time) {
	seat := r.table.SeatOf(request.Player)
	switch status := r.status(); {
	case seat < 0:
		request.Finish(false, errNoSeat)
	case request.Op != Leave && request.Sub == nil:
		request.Finish(false, wire.ErrNotAllowed.Errorf("Watch this room on this connection before you play in it."))
	case request.Op == Act && status != wire.Playing:
		request.Finish(false, wire.ErrNotAllowed.Errorf("Moves are taken only while the game is playing, and it is %s.", status))
	case request.Op != Leave && len(r.unfiled) >= maxUnfiled:
		request.Finish(false, wire.ErrUnavailable.Errorf("The server cannot save games at the moment. Try again soon."))
	default:
		r.change(request, request.Op == Act, now, func(t *table) (engine.Effect, error) { return request.applyTo(t, seat, now) })
	}
}

func (r *Request) applyTo(t *table, seat int, now time.Time) (engine.Effect, error) {
	switch r.Op {
	case Start:
		return t.start(seat, now)
	case Restart:
		return t.restart(now)
	case Leave:
		return t.leave(seat, now)
	default:
		return t.step(engine.Input{Kind: engine.Move, Seat: engine.SeatAt(seat), Move: r.Move, Args: r.Args}, now)
	}
}

// change applies something to the table, for a request that may be nil. A game without ticks changes a draft and shows
// it once it is saved; a ticking game shows first and saves behind. A move or a tick is inGame: unless it ends the game, it changes only the game's own view.
func (r *Room) change(request *Request, inGame bool, now time.Time, apply func(*table) (engine.Effect, error)) {
	next, seed, ended := r.table, r.table.Seed, r.table.Record
	if r.tick == 0 {
		next = r.table.draft()
	}
	effect, err := apply(next)
	if err != nil || effect == engine.Unchanged {
		r.answer(request, false, err)
		return
	}
	justEnded := next.Record != "" && next.Record != ended
	inGame = inGame && !justEnded
	if r.tick == 0 {
		r.saveThenShow(&save{next: next, request: request, inGame: inGame}, justEnded, now)
		return
	}
	if justEnded {
		game := r.finished(next)
		game.Room = r.id
		r.env.Archive.Promise(game.ID)
		r.unfiled = append(r.unfiled, game)
	}
	if next.Seed != seed {
		r.nextTick = time.Time{}
	}
	if r.dirty = true; effect != engine.Minor {
		r.saveSoon(now)
	}
	r.showChange(request, inGame, now)
}

func (r *Room) showChange(request *Request, inGame bool, now time.Time) {
	if inGame {
		r.answer(request, r.show(request, nil), nil)
	} else {
		r.answer(request, r.showAll(request, now), nil)
	}
}

func (r *Room) answer(request *Request, answered bool, err error) {
	if request != nil && request.Op == Leave {
		request.Summary = r.table.summary()
	}
	if r.current == request {
		r.current = nil // its sender may reuse it from here on
	}
	request.Finish(answered, err)
}
