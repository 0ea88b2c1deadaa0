package core

import (
	"cmp"
	"slices"
	"time"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/hub/internal/when"
)

// offerOutlasts lets an offer of a rematch survive a reload.
const offerOutlasts = time.Second

// presence is the part of a seat that is not saved.
type presence struct {
	player, name string
	bot          bool
	conns        []any // those of its player that watch

	forfeitAt time.Time // zero unless the forfeit clock runs
	botAt     time.Time // zero unless a bot plays the seat
	// If the player is still away, an offer of a rematch lapses at the first of these, and at the second they count as gone.
	lapseAt, goneAt time.Time

	view       View
	shown      wire.Seat
	mayAbandon bool
	ack        int64
}

func (p *presence) watching() bool { return len(p.conns) > 0 }

func (p *presence) present() bool { return p.bot || p.watching() }

func (p *presence) gone(now time.Time) bool { return !p.present() && when.Due(p.goneAt, now) }

// presenceOf finds a seat by its player, since in the middle of a change the seats may have moved. It is nil for a newcomer.
func (r *Room) presenceOf(player string) *presence {
	if at := slices.IndexFunc(r.seats, func(p *presence) bool { return p.player == player }); at >= 0 {
		return r.seats[at]
	}
	return nil
}

// spectators are the players who watch without a seat.
type spectators struct {
	players   map[any]string // by connection
	conns     map[string]int // by player
	view      *View
	countedAt time.Time
}

func (s *spectators) remove(conn any) {
	if player, known := s.players[conn]; known {
		delete(s.players, conn)
		s.conns[player]--
		if s.conns[player] == 0 {
			delete(s.conns, player)
		}
	}
}

func (r *Room) watch(q Request) {
	answer, seat := Answer{Ticket: q.Ticket}, r.game.SeatOf(q.Player)
	if seat >= 0 {
		r.arrive(seat, q.Conn)
		answer.View = &r.seats[seat].view
	} else {
		r.spectate(q.Player, q.Conn)
	}
	r.out.Answers = append(r.out.Answers, answer)
}

func (r *Room) arrive(seat int, conn any) {
	if here := r.seats[seat]; !slices.Contains(here.conns, conn) {
		here.conns = append(here.conns, conn)
	}
	r.show(everything)
	if r.game.Seats[seat].State != Expected {
		return
	}
	r.game.apply(seat, arrive)
	if r.draft != nil {
		r.draft.game.apply(seat, arrive)
	}
	r.saveSoon()
}

func (r *Room) spectate(player string, conn any) {
	s := &r.spectators
	if len(s.players) == 0 {
		s.players, s.conns, s.view = map[any]string{}, map[string]int{}, &View{}
		r.show(everything)
	}
	if _, known := s.players[conn]; !known {
		s.players[conn] = player
		s.conns[player]++
	}
}

func (r *Room) unwatch(q Request) {
	r.answer(q.Ticket, nil)
	r.spectators.remove(q.Conn)
	if here := r.presenceOf(q.Player); here != nil && slices.Contains(here.conns, q.Conn) {
		here.conns = slices.DeleteFunc(here.conns, func(conn any) bool { return conn == q.Conn })
		here.lapseAt, here.goneAt = r.now.Add(offerOutlasts), r.now.Add(r.config.Grace)
	}
}

// reseat lines presence up with the game's seats. A player's connections follow them into a seat, or out of one.
func (r *Room) reseat(nameOf func(player string) string) {
	if slices.EqualFunc(r.seats, r.game.Seats, func(p *presence, s Seat) bool { return p.player == s.Player }) {
		return
	}
	seats := make([]*presence, len(r.game.Seats))
	for i, seat := range r.game.Seats {
		seats[i] = r.presenceOf(seat.Player)
		if seats[i] == nil {
			seats[i] = r.newPresence(seat, cmp.Or(seat.Bot, r.game.shownName(seat.Player, nameOf(seat.Player))))
		}
	}
	for _, former := range r.seats {
		if slices.Contains(seats, former) {
			continue
		}
		for _, conn := range former.conns {
			r.spectate(former.player, conn)
		}
		r.out.SeatChanges = append(r.out.SeatChanges, SeatChange{Player: former.player, Conns: former.conns})
	}
	r.seats, r.out.Players = seats, r.game.Players()
	r.show(everything)
}

func (r *Room) newPresence(seat Seat, name string) *presence {
	graceEnds := r.now.Add(r.config.Grace) // it may be the server that was away
	here := &presence{player: seat.Player, name: name, bot: seat.Bot != "", lapseAt: graceEnds, goneAt: graceEnds}
	for conn, player := range r.spectators.players {
		if player == seat.Player {
			here.conns = append(here.conns, conn)
			r.spectators.remove(conn)
		}
	}
	if here.watching() {
		r.out.SeatChanges = append(r.out.SeatChanges, SeatChange{Player: seat.Player, Conns: here.conns, View: &here.view})
	}
	return here
}

func (r *Room) rename(player, name string) {
	if here := r.presenceOf(player); here != nil {
		here.name = r.game.shownName(player, name)
	}
}

func (r *Room) watched() bool {
	return len(r.spectators.players) > 0 || slices.ContainsFunc(r.seats, (*presence).watching)
}

// attendance is who is here.
type attendance struct {
	people, bots, absent int  // of those still in the running game
	attended             bool // by any person who has a seat, or else left to bots, who play it out
}

func (r *Room) attendance() (a attendance) {
	for i, seat := range r.game.Seats {
		here := r.seats[i]
		a.attended = a.attended || (here.watching() && seat.State != Left)
		switch {
		case !r.game.running() || !seat.State.inGame():
		case here.bot:
			a.bots++
		case here.watching():
			a.people++
		default:
			a.absent++
		}
	}
	if r.game.policy.runsOn() && a.bots > 0 && a.people+a.absent == 0 && !when.Due(r.idleAt, r.now) {
		a.attended = true
	}
	return a
}
