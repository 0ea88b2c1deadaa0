package core

import (
	"encoding/binary"
	"io"
	"math/rand/v2"
	"time"

	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/hub/internal/op"
	"github.com/throwdown-games/throwdown/hub/internal/when"
)

const (
	// idleAfter is how long a room that nobody watches stays in memory.
	idleAfter = 30 * time.Second
	// botsAloneFor lets bots finish a game that every person is out of.
	botsAloneFor = 10 * time.Minute
	// tickSlot is the grid on which slow ticks ring. Waking the process costs more than a tick does, so many games share each wake-up.
	tickSlot = 4 * time.Millisecond
	// shortestWait keeps a bot or a deadline from spinning.
	shortestWait = 10 * time.Millisecond
)

// chore is a change that the room itself makes when its time comes.
type chore struct {
	at   time.Time
	do   func(r *Room, seat int)
	seat int
}

func (c *chore) consider(at time.Time, do func(*Room, int), seat int) {
	if !at.IsZero() && (c.at.IsZero() || at.Before(c.at)) {
		*c = chore{at, do, seat}
	}
}

func (r *Room) nextChore() (next chore) {
	if r.mode != Serving || r.draft != nil {
		return next
	}
	g, tickAt := &r.game, r.nextTick
	if !tickAt.IsZero() && g.policy.Tick >= 20*tickSlot {
		tickAt = tickAt.Add((tickSlot - time.Duration(tickAt.UnixNano())%tickSlot) % tickSlot)
	}
	next.consider(tickAt, (*Room).tick, 0)
	next.consider(g.deadlineAt, (*Room).expire, 0)
	for i, here := range r.seats {
		next.consider(here.forfeitAt, (*Room).forfeit, i)
		if g.policy.Publishing == AtOnce {
			next.consider(here.botAt, (*Room).playBot, i)
		}
		if g.Seats[i].State == Offering && !here.present() {
			next.consider(here.lapseAt, (*Room).lapse, i)
		}
		if here.player == g.Host && !here.present() && r.hasSuccessor() {
			next.consider(here.goneAt, (*Room).replaceHost, i)
		}
	}
	if !next.at.IsZero() {
		next.at = when.Latest(next.at, r.inputsFrom)
	}
	return next
}

// wake does one thing that has come due. If there is more, the room asks to be woken again at once.
func (r *Room) wake() {
	if next := r.nextChore(); when.Due(next.at, r.now) {
		next.do(r, next.seat)
	} else {
		r.serveNext()
	}
}

func (r *Room) inputOfOwn(in engine.Input) {
	r.change(asker{}, func() (engine.Effect, error) { return r.input(in) })
}

func (r *Room) expire(int) { r.inputOfOwn(engine.Input{Kind: engine.Expire}) }

func (r *Room) forfeit(seat int) {
	r.inputOfOwn(engine.Input{Kind: engine.Forfeit, Seat: engine.SeatAt(seat)})
}

func (r *Room) lapse(seat int) {
	r.change(asker{}, func() (engine.Effect, error) { return r.withdraw(seat) })
}

func (r *Room) replaceHost(int) { r.change(asker{}, r.passHost) }

func (r *Room) tick(int) {
	every, perFrame := r.game.policy.Tick, r.game.policy.Publishing == PerFrame
	r.late = r.now.Sub(r.nextTick)
	r.out.TickedLate = &r.late
	r.nextTick = r.nextTick.Add(r.late.Truncate(every) + every) // missed ticks are never made up
	for i, here := range r.seats {
		if perFrame && r.draft == nil && r.game.Seats[i].State.inGame() && when.Due(here.botAt, r.now.Add(every/2)) {
			r.playBot(i)
		}
	}
	if r.draft == nil {
		r.inputOfOwn(engine.Input{Kind: engine.Tick})
	}
	if perFrame && r.draft == nil {
		r.show(gameState)
	}
}

// playBot makes a move like any player's, so a record needs no bot to replay it.
func (r *Room) playBot(seat int) {
	if r.botRandom == nil {
		var seed [8]byte
		must(io.ReadFull(r.config.Random, seed[:]))
		r.botRandom = rand.New(rand.NewPCG(binary.LittleEndian.Uint64(seed[:]), 0)) //nolint:gosec // it only varies a bot's play
	}
	letter := engine.SeatAt(seat)
	in, wait := r.game.rules.(engine.BotPlayer).Bot(r.game.session().View(letter), letter, r.botRandom)
	r.seats[seat].botAt = r.now.Add(max(wait, shortestWait))
	if in.Move != "" {
		in.Kind, in.Seat = engine.Move, letter
		r.change(asker{op: op.Act}, func() (engine.Effect, error) { return r.input(in) })
	}
}

// rest decides when the room is next woken, or lets it go.
func (r *Room) rest() {
	switch {
	case !r.mode.open():
		r.idleAt = r.now
	case r.watched():
		r.idleAt = time.Time{}
	case r.idleAt.IsZero() && r.attendance().attended: // by bots alone
		r.idleAt = r.now.Add(botsAloneFor)
	case r.idleAt.IsZero():
		r.idleAt = r.now.Add(idleAfter)
	}
	wake := r.nextChore().at
	if r.mode.open() {
		wake = when.Earliest(wake, r.nextRedraw())
	}
	switch {
	case r.draft == nil && len(r.waiting) > 0:
		wake = r.now
	case r.saving != nil:
	case r.unsaved != nothingUnsaved:
		wake = when.Earliest(wake, r.nextSave())
	case when.Due(r.idleAt, r.now):
		r.out.Idle = true
	default:
		wake = when.Earliest(wake, r.idleAt)
	}
	r.out.WakeAt, r.stalledBy = wake, time.Time{}
	if !wake.IsZero() {
		r.stalledBy = when.Latest(wake, r.now).Add(stallAfter)
	}
}
