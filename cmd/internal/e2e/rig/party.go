package rig

import (
	"errors"
	"maps"
	"math/rand/v2"
	"sync/atomic"
	"testing"

	"github.com/throwdown-games/throwdown/client/wire"
)

type partyRoom = wire.Room[struct{}]

// doubt is how far a request has come.
type doubt int

const (
	notAsked doubt = iota
	unanswered
	acknowledged
)

// Party is a [Routine] of three in a room with a host, who play "battle" or "arena" again and again. The third comes and goes.
type Party struct {
	tabs               [3]*Tab
	game, room, invite string

	ended       atomic.Int64
	results     map[string]bool // by record
	last        partyRoom       // the newest result that anyone saw
	start       doubt           // of the game after it
	guestIn     bool
	guestUnsure bool
}

// NewParty seats each player from the URL in their place. The first URL's server runs the room.
func NewParty(t *testing.T, game string, urls ...string) *Party {
	p := &Party{game: game, results: map[string]bool{}, guestIn: true}
	for i := range p.tabs {
		c := NewTab(t, urls[i%len(urls)])
		if i == 0 {
			made := c.Must(t, wire.Request{Op: "challenge", Game: game})
			p.room, p.invite = made.Topic, made.Challenge
		}
		c.Must(t, wire.Request{Op: "accept", Challenge: p.invite})
		c.Must(t, InRoom("watch", p.room))
		p.tabs[i], c.OnView = c, func(topic string) { p.see(c, topic) }
	}
	return p
}

func (p *Party) see(c *Tab, topic string) {
	if topic != p.room {
		return
	}
	if view := ViewOf[partyRoom](c, p.room); view.Record != "" && !p.results[view.Record] {
		p.results[view.Record], p.last, p.start = true, view, notAsked
		p.ended.Add(1)
	}
}

// Tabs implements [Routine].
func (p *Party) Tabs() []*Tab { return p.tabs[:] }

// RoomID implements [Routine].
func (p *Party) RoomID() string { return p.room }

// Results counts those that anyone has seen. Any goroutine may call it.
func (p *Party) Results() int64 { return p.ended.Load() }

// Status is the room's, as its host last saw it.
func (p *Party) Status() wire.Status { return ViewOf[partyRoom](p.tabs[0], p.room).Status }

// Move implements [Routine].
func (p *Party) Move(rng *rand.Rand) (bool, error) {
	for _, c := range p.tabs { // a tab answers the server's pings only while it reads
		if err := Ping(c); err != nil {
			return false, err
		}
	}
	switch status := p.Status(); {
	case rng.IntN(10) == 0:
		return false, p.comeOrGo()
	case status == wire.Playing:
		moves := map[string][]string{"battle": {"left", "right", "down"}, "arena": {"draw", "draw", "draw", "draw", "draw", "score"}}[p.game]
		_, err := p.tabs[rng.IntN(len(p.tabs))].Ask(wire.Request{Op: "act", Topic: p.room, Move: moves[rng.IntN(len(moves))]})
		if RefusedAs(err, wire.ErrNotAllowed) { // that player is not in the game, or it has just stopped
			return false, nil
		}
		return err == nil, err
	case status != wire.Paused && rng.IntN(4) == 0:
		p.start = unanswered
		_, err := p.tabs[0].Ask(InRoom("start", p.room))
		if err == nil {
			p.start = acknowledged
		}
		return false, err
	}
	return false, nil
}

func (p *Party) comeOrGo() error {
	guest, request := p.tabs[2], wire.Request{Op: "accept", Challenge: p.invite}
	if p.guestIn {
		request = InRoom("leave", p.room)
	}
	p.guestUnsure = true
	if _, err := guest.Ask(request); err != nil {
		return err
	}
	p.guestIn, p.guestUnsure = !p.guestIn, false
	_, err := guest.Ask(InRoom("watch", p.room))
	return err
}

// Audit implements [Routine].
func (p *Party) Audit(l *Ledger) error {
	last, start := p.last, p.start
	for _, c := range p.tabs {
		if _, err := c.Ask(InRoom("watch", p.room)); err != nil {
			return err
		}
	}
	guest := p.tabs[2]
	found := ViewOf[partyRoom](guest, p.room)
	if last.Record != "" {
		stands := found.Record == last.Record && maps.Equal(found.Ranks, last.Ranks) && found.Reason == last.Reason
		l.Check(p.game+" result", (stands && start != acknowledged) || (found.Record != last.Record && start != notAsked), last, found)
	}
	for record := range p.results {
		l.ExpectRecord(record)
	}
	seated := found.You != "" && !found.Seats[found.You].Left
	l.Check(p.game+" seat", seated == p.guestIn || p.guestUnsure, p.guestIn, found)
	p.guestIn = seated
	if err := guest.Await(func() bool { return (guest.Me().Rooms[p.room].Game != "") == seated }); err != nil {
		return errors.Join(errors.New("the guest's list does not follow the room"), err)
	}
	return nil
}
