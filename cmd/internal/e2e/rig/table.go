package rig

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/throwdown-games/throwdown/client/wire"
)

// Standing is all that is durable in a view of an RPSLS room. An offer of a rematch is not: it lapses when its maker falls silent.
type Standing struct {
	Status         wire.Status
	Winner, Record string
	Seats          struct{ A, B struct{ Left bool } }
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

// Picked reports whether seat 0 or 1 has picked in this round.
func (s Standing) Picked(seat int) bool { return [...]bool{s.State.Picked.A, s.State.Picked.B}[seat] }
func (s Standing) left(seat int) bool   { return [...]bool{s.Seats.A.Left, s.Seats.B.Left}[seat] }

func (s Standing) fresh() bool {
	return s.Status == wire.Playing && s.State.Round == 1 && !s.Picked(0)
}

// Table is one player against the computer, or two who play match after match, and a spectator.
// One request is under way at a time, so a kill leaves the room as it was seen, or one request on.
type Table struct {
	game, Room string
	Seats      []*Tab
	spectator  *Tab
	watching   bool
	invitation string // the challenge that is yet to be accepted

	seen    Standing
	picks   [2]string
	records []string
	effect  func(Standing) bool // of the request under way, if any
	acked   bool                // that request was answered, so its effect is due
}

// NewTable connects one or two players and a spectator.
func NewTable(t *testing.T, url, game string, players int) *Table {
	g := &Table{game: game, spectator: NewTab(t, url)}
	for range players {
		g.Seats = append(g.Seats, NewTab(t, url))
	}
	if g.solo() {
		g.Room = g.Seats[0].Must(t, Opening(game)).Topic
		g.seen = ViewOf[Standing](g.Seats[0], g.Room)
	}
	return g
}

func (g *Table) solo() bool { return len(g.Seats) == 1 }

// Tabs implements [Routine].
func (g *Table) Tabs() []*Tab { return append(slices.Clone(g.Seats), g.spectator) }

func (g *Table) follows(s Standing) bool { return g.effect != nil && s != g.seen && g.effect(s) }

func (g *Table) see(s Standing) {
	g.seen, g.effect, g.acked = s, nil, false
	g.records = append(g.records, s.Record)
}

// Resume implements [Actor].
func (g *Table) Resume(l *Ledger, url string) {
	for _, c := range g.Tabs() {
		c.Connect(l.T, url)
	}
	g.watching = false
	if g.Room != "" {
		g.checkRoom(l)
	} else if g.invitation == "" {
		for id := range g.Seats[0].Me().Challenges { // saved, but never answered
			g.invitation = id
		}
	}
	for _, id := range g.records {
		l.ExpectRecord(id)
	}
	g.records = nil
}

func (g *Table) checkRoom(l *Ledger) {
	g.spectator.Must(l.T, InRoom("watch", g.Room))
	found := ViewOf[Standing](g.spectator, g.Room)
	l.Check([]string{"solo game", "match"}[len(g.Seats)-1], g.follows(found) || (found == g.seen && !g.acked), g.seen, found)
	g.see(found)
	for seat, c := range g.Seats {
		if found.left(seat) {
			continue
		}
		if !g.solo() {
			// A kill can come between the writes of the two players' lists, and the second is then made a moment after they connect.
			err := c.Await(func() bool { return c.Me().Rooms[g.Room].Game == g.game })
			l.Check("accepted challenge", err == nil, g.Room, c.Me())
		}
		if found.Picked(seat) && found.Status == wire.Playing {
			c.Must(l.T, InRoom("watch", g.Room))
			pick := ViewOf[wire.Room[struct{ Pick string }]](c, g.Room).State.Pick
			l.Check("secret pick", pick == g.picks[seat], g.picks[seat], pick)
		}
	}
}

// Settle implements [Actor].
func (g *Table) Settle() {
	for _, c := range g.Tabs() {
		_ = c.Drain()
		if c.views[g.Room] != nil && g.follows(ViewOf[Standing](c, g.Room)) {
			g.see(ViewOf[Standing](c, g.Room))
		}
		for room, listed := range c.Me().Rooms {
			if g.Room == "" && listed.Challenge == g.invitation {
				g.sit(room)
			}
		}
	}
}

// Step implements [Actor].
func (g *Table) Step(rng *rand.Rand) error {
	was, seat := g.seen, rng.IntN(len(g.Seats))
	switch {
	case g.Room == "":
		return g.challenge()
	case !g.watching:
		return g.watch()
	case g.solo() && rng.IntN(8) == 0:
		return g.do(seat, InRoom("restart", g.Room), Standing.fresh)
	case was.left(0) && was.left(1):
		_, err := g.spectator.Ask(InRoom("unwatch", g.Room))
		g.Room = ""
		return err
	case was.left(seat) || (was.Picked(seat) && was.Status == wire.Playing):
		return nil
	case !g.solo() && (was.left(1-seat) || rng.IntN(15) == 0):
		return g.do(seat, InRoom("leave", g.Room), func(s Standing) bool {
			return s.left(seat) && s.Status == wire.Over && s.State.Last == was.State.Last
		})
	case was.Status == wire.Over:
		return g.rematch()
	}
	return g.pick(seat, []string{"rock", "paper", "scissors"}[rng.IntN(3)])
}

func (g *Table) rematch() error {
	g.effect = Standing.fresh
	for _, c := range g.Seats {
		if _, err := c.Ask(InRoom("start", g.Room)); err != nil {
			return err
		}
		if g.follows(ViewOf[Standing](c, g.Room)) {
			return g.acknowledged()
		}
	}
	g.effect = nil // the first offer lapsed
	return nil
}

func (g *Table) pick(seat int, shape string) error {
	g.picks[seat] = shape
	was, picks := g.seen, g.picks
	return g.do(seat, Picking(g.Room, shape, was.State.Round), func(s Standing) bool {
		if !g.solo() && !was.Picked(1-seat) {
			return s.Picked(seat) && s.Status == wire.Playing && s.State.Round == was.State.Round && s.State.Scores == was.State.Scores
		}
		last := s.State.Last
		return last.Round == was.State.Round && last.A == picks[0] && (g.solo() || last.B == picks[1]) &&
			s.State.Scores.A+s.State.Scores.B+s.State.Ties == last.Round
	})
}

func (g *Table) do(seat int, request wire.Request, effect func(Standing) bool) error {
	g.effect = effect
	if _, err := g.Seats[seat].Ask(request); err != nil {
		return err
	}
	return g.acknowledged()
}

// acknowledged holds the server to the effect of a request that it has answered.
func (g *Table) acknowledged() error {
	g.acked = true
	err := g.spectator.Await(func() bool { return g.follows(ViewOf[Standing](g.spectator, g.Room)) })
	if err == nil {
		g.see(ViewOf[Standing](g.spectator, g.Room))
	}
	return err
}

// challenge makes a match, going on from wherever a kill left the last try.
func (g *Table) challenge() error {
	a, b := g.Seats[0], g.Seats[1]
	if g.invitation == "" {
		answer, err := a.Ask(wire.Request{Op: "challenge", Game: g.game, To: new(b.Me().ID), Options: map[string]int{"first_to": 2}})
		g.invitation = answer.Challenge
		return err
	}
	answer, err := b.Ask(wire.Request{Op: "accept", Challenge: g.invitation})
	if err == nil {
		g.sit(answer.Topic)
	}
	return err
}

func (g *Table) sit(room string) {
	g.Room, g.invitation, g.watching, g.seen = room, "", false, Standing{Status: wire.Playing}
	g.seen.State.Round = 1
}

func (g *Table) watch() error {
	for _, c := range g.Tabs() {
		if _, err := c.Ask(InRoom("watch", g.Room)); err != nil {
			return err
		}
	}
	g.watching = true
	return nil
}
