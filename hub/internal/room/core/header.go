package core

import (
	"strings"
	"time"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/hub/internal/when"
)

// header is the room's own fields that are the same for everybody, but for its seats.
type header struct {
	status                          wire.Status
	record, host                    string
	watchers, resumesIn, deadlineIn int
	slowed                          bool
}

func (r *Room) secondsUntil(at time.Time) int {
	if at.IsZero() {
		return 0
	}
	return max(1, when.Seconds(at.Sub(r.now)))
}

// redraw works out the room's own fields, and has them shown if any has changed.
func (r *Room) redraw() {
	g := &r.game
	next := header{
		status: g.phase, record: g.Record, host: g.Host, watchers: r.header.watchers,
		resumesIn: r.secondsUntil(r.resumeAt), deadlineIn: when.Seconds(g.timeLeft(r.now)), slowed: when.Due(r.slowedAt(), r.now),
	}
	if when.Due(r.recountAt(), r.now) {
		next.watchers, r.spectators.countedAt = len(r.spectators.conns), r.now
	}
	if next != r.header {
		r.header = next
		r.show(ownFields)
	}
	for i, seat := range g.Seats {
		here := r.seats[i]
		shown := wire.Seat{
			ID: seat.Player, Name: here.name, Rematch: seat.State == Offering, Left: seat.State == Left, Waiting: seat.State == Waiting,
			Out: seat.State == Out && g.running(), Away: !g.Solo() && seat.State != Left && !here.present(),
			Bot: here.bot || !here.botAt.IsZero(), ForfeitIn: r.secondsUntil(here.forfeitAt),
		}
		if mayAbandon := r.mayAbandon(i); shown != here.shown || mayAbandon != here.mayAbandon {
			here.shown, here.mayAbandon = shown, mayAbandon
			r.show(ownFields)
		}
	}
}

// recountAt lets the count of spectators catch up once a second, since each change goes to them all.
func (r *Room) recountAt() time.Time {
	if r.header.watchers == len(r.spectators.conns) {
		return time.Time{}
	}
	return r.spectators.countedAt.Add(time.Second)
}

// nextRedraw returns when time alone changes a view, or zero.
func (r *Room) nextRedraw() time.Time {
	next := when.Earliest(r.recountAt(), r.resumeAt)
	countDown := func(at time.Time, shown int) {
		if !at.IsZero() && shown > 1 {
			next = when.Earliest(next, at.Add(-time.Duration(shown-1)*time.Second))
		}
	}
	countDown(r.resumeAt, r.header.resumesIn)
	countDown(r.game.deadlineAt, r.header.deadlineIn)
	for _, here := range r.seats {
		countDown(here.forfeitAt, here.shown.ForfeitIn)
	}
	if r.header.deadlineIn > 0 && r.gatheredAt.After(r.now) {
		next = when.Earliest(next, r.gatheredAt)
	}
	if !r.header.slowed {
		next = when.Earliest(next, r.slowedAt())
	}
	if !r.game.Solo() && r.game.running() && r.patienceEnds().After(r.now) {
		next = when.Earliest(next, r.patienceEnds())
	}
	return next
}

func (r *Room) headerFor(you engine.Seat) wire.Room[int] {
	g, h := &r.game, r.header
	room := wire.Room[int]{
		Game: g.Game, Status: h.status, You: string(you), Seats: map[string]wire.Seat{}, Watchers: h.watchers,
		ResumesIn: h.resumesIn, DeadlineIn: h.deadlineIn, Slowed: h.slowed, Record: h.record, Final: g.final(),
		MayRematch: r.mayRematchShort(),
	}
	if g.Result != nil {
		room.Reason, room.Ranks = g.Result.Reason, map[string]int{}
	}
	if you != engine.Spectator {
		room.MayAbandon, room.Tournament = r.seats[you.Index()].mayAbandon, g.Tournament
	}
	if you != engine.Spectator && g.Hosted && g.Seats[you.Index()].State != Left {
		room.Invite = g.Challenge
	}
	for i, seat := range g.Seats {
		letter := string(engine.SeatAt(i))
		room.Seats[letter] = r.seats[i].shown
		if seat.Player == g.Host {
			room.Host = letter
		}
		if g.Result == nil || seat.State == Waiting || g.Result.Ranks[seat.Player] == 0 {
			continue
		}
		room.Ranks[letter] = g.Result.Ranks[seat.Player]
		if g.Result.Winner == seat.Player {
			room.Winner = letter
		}
	}
	return room
}

func (r *Room) currentListing() Listing {
	if r.game.phase != wire.Playing {
		return Listing{}
	}
	var names []string
	for i, here := range r.seats {
		if state := r.game.Seats[i].State; !r.game.Hosted || (state != Waiting && state != Left) {
			names = append(names, here.name)
		}
	}
	return Listing{wire.Listing{Game: r.game.Game, Title: strings.Join(names, " vs "), Watchers: r.header.watchers}, r.game.Solo(), !r.game.policy.Recorded}
}

func (r *Room) list(listing Listing) {
	if listing != r.listing {
		r.listing, r.out.Listing = listing, new(listing)
	}
}
