package room

import (
	"time"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/hub/internal/loop"
)

// setClocks starts and stops the tick and the forfeit clocks to suit who is here.
func (r *Room) setClocks(now time.Time) {
	switch playing := r.status() == wire.Playing; {
	case r.tick == 0:
	case !playing:
		r.nextTick = time.Time{}
		if r.dirty {
			r.saveSoon(now)
		}
	case r.nextTick.IsZero():
		r.nextTick = now.Add(r.tick)
		r.table.LastInput = now.UnixMilli() // a pause is no part of the record
	}
	present, _ := r.attendance()
	for i := range r.seats {
		seat := &r.seats[i]
		switch {
		case r.held || present == 0 || seat.present() || !r.table.Seats[i].Came || !r.table.session().Playing(engine.SeatAt(i)):
			seat.forfeitAt = time.Time{}
		case seat.forfeitAt.IsZero():
			seat.forfeitAt = now.Add(r.env.Grace)
		}
	}
}

// keepTime does whatever has come due.
func (r *Room) keepTime(now time.Time) {
	if r.closed != nil {
		return
	}
	if loop.Due(r.tickAlarm(), now) {
		late := now.Sub(r.nextTick)
		r.env.Metrics.TickLateness.Observe(late.Seconds())
		r.nextTick = r.nextTick.Add(late.Truncate(r.tick) + r.tick) // missed ticks are never made up
		r.input(engine.Input{Kind: engine.Tick}, now)
	}
	stale := loop.Due(r.spectators.recountAt(), now)
	for i := range r.seats {
		seat := &r.seats[i]
		stale = stale || seat.shownSeconds != seat.secondsLeft(now)
		if loop.Due(seat.forfeitAt, now) && r.mayInput(now) {
			r.input(engine.Input{Kind: engine.Forfeit, Seat: engine.SeatAt(i)}, now)
		}
	}
	if stale {
		r.showAll(nil, now)
	}
}

// mayInput is false while a game without ticks is being saved, and for a while after that failed.
func (r *Room) mayInput(now time.Time) bool {
	return r.tick > 0 || (r.saving == nil && !r.saveAt.After(now))
}

func (r *Room) input(in engine.Input, now time.Time) {
	r.change(nil, in.Kind == engine.Tick, now, func(t *table) (engine.Effect, error) { return t.step(in, now) })
}

// secondsLeft is what the forfeit clock shows: 0 if it does not run, and never less than 1 if it does.
func (p *presence) secondsLeft(now time.Time) int {
	if p.forfeitAt.IsZero() {
		return 0
	}
	return max(1, int((p.forfeitAt.Sub(now)+time.Second-1)/time.Second))
}

// nextDeadline returns when keepTime next has work, or zero. An overdue forfeit waits for the save that holds it up.
func (r *Room) nextDeadline(now time.Time) time.Time {
	if r.closed != nil {
		return time.Time{}
	}
	next := loop.Earliest(r.tickAlarm(), r.spectators.recountAt())
	for i := range r.seats {
		if seat := &r.seats[i]; seat.forfeitAt.After(now) || (!seat.forfeitAt.IsZero() && r.mayInput(now)) {
			next = loop.Earliest(next, seat.forfeitAt.Add(-time.Duration(seat.shownSeconds-1)*time.Second))
		}
	}
	return next
}

// tickSlot is the grid on which ticks ring. Waking the process costs more than a tick does, so many games share each wake-up.
const tickSlot = 10 * time.Millisecond

func (r *Room) tickAlarm() time.Time {
	if r.nextTick.IsZero() || r.tick < 20*tickSlot {
		return r.nextTick
	}
	return r.nextTick.Add((tickSlot - time.Duration(r.nextTick.UnixNano())%tickSlot) % tickSlot)
}
