package main

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/throwdown-games/throwdown/client/wire"
)

// standing is all that is durable in a view of an RPSLS room.
type standing struct {
	Status         wire.Status
	Winner, Record string
	Seats          struct{ A, B struct{ Rematch, Left bool } }
	State          struct {
		Round, Ties int
		Scores      struct{ A, B int }
		Picked      struct{ A, B bool }
		Commit      string
		Last        struct {
			Round               int
			A, B, Winner, Nonce string
		}
	}
}

func (s standing) picked(seat int) bool { return [...]bool{s.State.Picked.A, s.State.Picked.B}[seat] }
func (s standing) left(seat int) bool   { return [...]bool{s.Seats.A.Left, s.Seats.B.Left}[seat] }
func (s standing) offered(seat int) bool {
	return [...]bool{s.Seats.A.Rematch, s.Seats.B.Rematch}[seat]
}

func (s standing) fresh() bool {
	return s.Status == wire.Playing && s.State.Round == 1 && !s.picked(0)
}

// table is one player against the computer, or two who play match after match, and a spectator.
// One request is under way at a time, so a kill leaves the room as it was seen, or one request on.
type table struct {
	game, room string
	seats      []*tab
	spectator  *tab
	watching   bool
	invitation string // the challenge that is yet to be accepted

	seen    standing
	picks   [2]string
	records []string
	effect  func(standing) bool // of the request under way, if any
	acked   bool                // that request was answered, so its effect is due
}

func newTable(t *testing.T, url, game string, players int) *table {
	g := &table{game: game, spectator: newTab(t, url)}
	for range players {
		g.seats = append(g.seats, newTab(t, url))
	}
	if g.solo() {
		g.room = g.seats[0].must(t, opening(game)).Topic
		g.seen = viewOf[standing](g.seats[0], g.room)
	}
	return g
}

func (g *table) solo() bool   { return len(g.seats) == 1 }
func (g *table) tabs() []*tab { return append(slices.Clone(g.seats), g.spectator) }

func (g *table) follows(s standing) bool { return g.effect != nil && s != g.seen && g.effect(s) }

func (g *table) see(s standing) {
	g.seen, g.effect, g.acked = s, nil, false
	g.records = append(g.records, s.Record)
}

func (g *table) resume(l *ledger, url string) {
	for _, c := range g.tabs() {
		c.connect(l.t, url)
	}
	if g.watching = false; g.room != "" {
		g.checkRoom(l)
	} else if g.invitation == "" {
		for id := range g.seats[0].me().Challenges { // saved, but never answered
			g.invitation = id
		}
	}
	for _, id := range g.records {
		l.expectRecord(id)
	}
	g.records = nil
}

func (g *table) checkRoom(l *ledger) {
	g.spectator.must(l.t, inRoom("watch", g.room))
	found := viewOf[standing](g.spectator, g.room)
	l.check([]string{"solo game", "match"}[len(g.seats)-1], g.follows(found) || (found == g.seen && !g.acked), g.seen, found)
	g.see(found)
	for seat, c := range g.seats {
		if found.left(seat) {
			continue
		}
		if !g.solo() {
			l.check("accepted challenge", c.me().Rooms[g.room].Game == g.game, g.room, c.me())
		}
		if found.picked(seat) && found.Status == wire.Playing {
			c.must(l.t, inRoom("watch", g.room))
			pick := viewOf[wire.Room[struct{ Pick string }]](c, g.room).State.Pick
			l.check("secret pick", pick == g.picks[seat], g.picks[seat], pick)
		}
	}
}

func (g *table) settle() {
	for _, c := range g.tabs() {
		if _ = c.drain(); c.views[g.room] != nil && g.follows(viewOf[standing](c, g.room)) {
			g.see(viewOf[standing](c, g.room))
		}
		for room, listed := range c.me().Rooms {
			if g.room == "" && listed.Challenge == g.invitation {
				g.sit(room)
			}
		}
	}
}

func (g *table) step(rng *rand.Rand) error {
	was, seat := g.seen, rng.IntN(len(g.seats))
	switch {
	case g.room == "":
		return g.challenge()
	case !g.watching:
		return g.watch()
	case g.solo() && rng.IntN(8) == 0:
		return g.do(seat, inRoom("restart", g.room), standing.fresh)
	case was.left(0) && was.left(1):
		_, err := g.spectator.ask(inRoom("unwatch", g.room))
		g.room = ""
		return err
	case was.left(seat) || was.offered(seat) || (was.picked(seat) && was.Status == wire.Playing):
		return nil
	case !g.solo() && (was.left(1-seat) || rng.IntN(15) == 0):
		return g.do(seat, inRoom("leave", g.room), func(s standing) bool {
			return s.left(seat) && s.Status == wire.Over && s.State.Last == was.State.Last
		})
	case was.Status == wire.Over:
		return g.do(seat, inRoom("start", g.room), func(s standing) bool {
			return (was.offered(1-seat) && s.fresh()) || (s.offered(seat) && s.Record == was.Record)
		})
	}
	return g.pick(seat, []string{"rock", "paper", "scissors"}[rng.IntN(3)])
}

func (g *table) pick(seat int, shape string) error {
	g.picks[seat] = shape
	was, picks := g.seen, g.picks
	return g.do(seat, picking(g.room, shape, was.State.Round), func(s standing) bool {
		if !g.solo() && !was.picked(1-seat) {
			return s.picked(seat) && s.Status == wire.Playing && s.State.Round == was.State.Round && s.State.Scores == was.State.Scores
		}
		last := s.State.Last
		return last.Round == was.State.Round && last.A == picks[0] && (g.solo() || last.B == picks[1]) &&
			s.State.Scores.A+s.State.Scores.B+s.State.Ties == last.Round
	})
}

func (g *table) do(seat int, request wire.Request, effect func(standing) bool) error {
	g.effect = effect
	if _, err := g.seats[seat].ask(request); err != nil {
		return err
	}
	g.acked = true
	err := g.spectator.await(func() bool { return g.follows(viewOf[standing](g.spectator, g.room)) })
	if err == nil {
		g.see(viewOf[standing](g.spectator, g.room))
	}
	return err
}

// challenge makes a match, going on from wherever a kill left the last try.
func (g *table) challenge() error {
	a, b := g.seats[0], g.seats[1]
	if g.invitation == "" {
		answer, err := a.ask(wire.Request{Op: "challenge", Game: g.game, To: new(b.me().ID), Options: map[string]int{"first_to": 2}})
		g.invitation = answer.Challenge
		return err
	}
	answer, err := b.ask(wire.Request{Op: "accept", Challenge: g.invitation})
	if err == nil {
		g.sit(answer.Topic)
	}
	return err
}

func (g *table) sit(room string) {
	g.room, g.invitation, g.watching, g.seen = room, "", false, standing{Status: wire.Playing}
	g.seen.State.Round = 1
}

func (g *table) watch() error {
	for _, c := range g.tabs() {
		if _, err := c.ask(inRoom("watch", g.room)); err != nil {
			return err
		}
	}
	g.watching = true
	return nil
}
