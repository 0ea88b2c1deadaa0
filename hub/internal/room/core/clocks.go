package core

import (
	"time"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/hub/internal/when"
)

const (
	// stallAfter is how late a wake must be to show that the server was not running.
	stallAfter = time.Second
	// A game that runs on without its players waits up to gatherFor for them to come, or to come back, and then counts down.
	gatherFor = 10 * time.Second
	countdown = 3 * time.Second
)

// clocks are times at which something is to happen. Zero means never.
type clocks struct {
	nextTick   time.Time
	resumeAt   time.Time
	gatheredAt time.Time // from when a deadline's clock may run
	idleAt     time.Time
	stalledBy  time.Time // when a running server will have woken the room
	inputsFrom time.Time // which after a draft that could not be saved is a while off
	late       time.Duration
}

// noticeStall counts against nobody a time in which the server did not run.
func (r *Room) noticeStall() {
	if !r.mode.open() || !when.DueAfterSleep(r.stalledBy, r.now) {
		return
	}
	r.game.LastInput = r.now.UnixMilli()
	if r.game.policy.Durability == SaveFirst { // appended inputs would no longer add up to it
		r.game.rewrite = true
	}
	r.game.holdDeadline(when.Earliest(r.stalledBy.Add(-stallAfter), r.now))
	r.restartAbsences()
}

func (r *Room) restartAbsences() {
	for _, here := range r.seats {
		here.forfeitAt, here.goneAt = time.Time{}, r.now.Add(r.config.Grace)
	}
}

// setClocks pauses or resumes the game, and starts and stops its clocks, to suit who is here.
func (r *Room) setClocks() {
	if !r.mode.open() {
		return
	}
	g, here := &r.game, r.attendance()
	r.setResume(here)
	switch halted := r.halted(here); {
	case halted && g.phase == wire.Playing:
		g.phase = after(g.phase, pause)
	case !halted && g.phase == wire.Paused:
		g.phase, r.resumeAt = after(g.phase, resume), time.Time{}
	}
	switch {
	case g.phase != wire.Playing || g.policy.Tick == 0:
		r.nextTick = time.Time{}
	case r.nextTick.IsZero():
		r.nextTick = r.now.Add(g.policy.Tick)
		g.LastInput = r.now.UnixMilli() // a pause is no part of the record
	}
	live := g.phase == wire.Playing && r.mode == Serving && here.attended
	r.setGathering(live, here)
	if live && !r.failing && when.Due(r.gatheredAt, r.now) {
		g.runDeadline(r.now)
	} else {
		g.holdDeadline(r.now)
	}
	opposed := r.mode == Serving && (here.people > 0 || (here.bots > 0 && here.attended))
	for i, seat := range g.Seats {
		r.setSeatClocks(r.seats[i], seat.State, opposed, live)
	}
}

func (r *Room) setResume(here attendance) {
	if !r.game.policy.runsOn() || r.game.phase != wire.Paused || !here.attended || r.mode == Held {
		r.resumeAt = time.Time{}
		return
	}
	r.resumeAt = when.Earliest(r.resumeAt, r.now.Add(gatherFor+countdown))
	if here.absent == 0 {
		r.resumeAt = when.Earliest(r.resumeAt, r.now.Add(countdown))
	}
}

func (r *Room) halted(here attendance) bool {
	switch policy := r.game.policy; {
	case policy.Absence == engine.Pause:
		return here.absent > 0 || !here.attended || r.mode == Held
	case policy.runsOn():
		return !here.attended || r.mode == Held || (r.game.phase == wire.Paused && !when.Due(r.resumeAt, r.now))
	}
	return false
}

func (r *Room) setSeatClocks(here *presence, state SeatState, opposed, live bool) {
	policy := r.game.policy
	if state == Expected && r.game.Tournament != "" { // whose opponent did not choose to wait
		state = Seated
	}
	switch {
	case !opposed || here.present() || !policy.forfeits(state):
		here.forfeitAt = time.Time{}
	case here.forfeitAt.IsZero():
		here.forfeitAt = r.now.Add(r.config.Grace)
	}
	standsIn := policy.Absence == engine.BotPlays && !here.present()
	switch {
	case !live || !state.inGame() || (!here.bot && !standsIn):
		here.botAt = time.Time{}
	case here.botAt.IsZero():
		here.botAt = r.now.Add(policy.botDelay(standsIn))
	}
}
