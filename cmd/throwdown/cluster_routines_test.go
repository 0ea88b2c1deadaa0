//go:build unix

package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"time"

	"github.com/throwdown-games/throwdown/client/wire"
)

// routine is the crash test's actors made to play through a fault, on whichever connections survive it.
type routine interface {
	tabs() []*tab
	// roomID is the room that is being played, if any.
	roomID() string
	// move takes a step, and reports whether a game took a move in it.
	move(rng *rand.Rand) (taken bool, err error)
	// audit watches again what new connections lack, and checks the cluster against all that was acknowledged.
	audit(l *ledger) error
}

func refusedAs(err error, code wire.Code) bool {
	refusal, is := errors.AsType[*wire.Error](err)
	return is && refusal.Code == code
}

func watchIfNew(room string, tabs ...*tab) error {
	for _, c := range tabs {
		if c.views[room] == nil {
			if _, err := c.ask(inRoom("watch", room)); err != nil {
				return err
			}
		}
	}
	return nil
}

type tableRoutine struct{ *table }

func (g tableRoutine) roomID() string { return g.room }

func (g tableRoutine) move(rng *rand.Rand) (bool, error) {
	room, seen := g.room, g.seen
	err := g.step(rng)
	return g.room == room && g.seen != seen, err
}

func (g tableRoutine) audit(l *ledger) error {
	for _, id := range g.records {
		l.expectRecord(id)
	}
	if g.records = nil; g.room == "" {
		if g.invitation == "" {
			for id := range g.seats[0].me().Challenges { // saved, but never answered
				g.invitation = id
			}
		}
		return nil
	}
	if err := watchIfNew(g.room, g.seats...); err != nil {
		return err
	}
	// A room refuses this in its turn, so a request whose answer was lost is settled by then.
	if _, err := g.spectator.ask(inRoom("start", g.room)); !refusedAs(err, wire.ErrNotAllowed) {
		return fmt.Errorf("a spectator's start: %w", err)
	}
	if _, err := g.spectator.ask(inRoom("watch", g.room)); err != nil {
		return err
	}
	found := viewOf[standing](g.spectator, g.room)
	l.check([]string{"solo game", "match"}[len(g.seats)-1], g.follows(found) || (found == g.seen && !g.acked), g.seen, found)
	g.see(found)
	g.watching = true
	return g.auditSeats(l)
}

// auditSeats has each player catch up without watching again.
func (g tableRoutine) auditSeats(l *ledger) error {
	for seat, c := range g.seats {
		if g.seen.left(seat) {
			continue
		}
		if err := c.await(func() bool { return viewOf[standing](c, g.room) == g.seen && c.me().Rooms[g.room].Game == g.game }); err != nil {
			return fmt.Errorf("seat %d is catching up with %+v in %s: %w", seat, g.seen, g.room, err)
		}
		if g.seen.picked(seat) && g.seen.Status == wire.Playing {
			pick := viewOf[wire.Room[struct{ Pick string }]](c, g.room).State.Pick
			l.check("secret pick", pick == g.picks[seat], g.picks[seat], pick)
		}
	}
	return nil
}

type tetrisRoutine struct{ *stacker }

// newTetrisRoutine checks each state that the player is sent: it may go back only as far as savedBy says.
func newTetrisRoutine(p *stacker, l *ledger, savedBy func() time.Time) tetrisRoutine {
	p.onView = func(topic string) {
		if topic == p.room && p.whole {
			found := boardOf(viewOf[tetrisRoom](p.tab, p.room))
			p.checkBoard(l, found, savedBy())
			for i, seen := range slices.Backward(p.history) {
				if seen.board == found {
					p.history = p.history[:i+1]
					break
				}
			}
		}
		p.remember(topic)
	}
	return tetrisRoutine{p}
}

func (p tetrisRoutine) tabs() []*tab        { return []*tab{p.tab, p.spectator} }
func (p tetrisRoutine) roomID() string      { return p.room }
func (p tetrisRoutine) status() wire.Status { return viewOf[tetrisRoom](p.tab, p.room).Status }

func (p tetrisRoutine) move(rng *rand.Rand) (bool, error) {
	if rng.IntN(10) == 0 { // a tab answers the server's pings only while it reads
		if err := ping(p.spectator); err != nil {
			return false, err
		}
	}
	was := p.status()
	if was == wire.Paused {
		return false, p.await(func() bool { return p.status() != wire.Paused })
	}
	err := p.step(rng)
	if refusedAs(err, wire.ErrNotAllowed) && p.status() != was { // the game went back, or paused, meanwhile
		return false, nil
	}
	return err == nil, err
}

func (p tetrisRoutine) audit(*ledger) error {
	if _, err := p.ask(inRoom("watch", p.room)); err != nil {
		return err
	}
	if err := watchIfNew(p.room, p.spectator); err != nil {
		return err
	}
	// In an outage the game may go back while the spectator is on the way, so the player's view is read afresh.
	for deadline := time.Now().Add(tabPatience); time.Now().Before(deadline); <-time.After(botPace) {
		if err := errors.Join(ping(p.tab), ping(p.spectator)); err != nil {
			return err
		}
		played, shown := p.history[len(p.history)-1].board, boardOf(viewOf[tetrisRoom](p.spectator, p.room))
		if shown == played || shown.grewFrom(played) {
			return nil
		}
	}
	return fmt.Errorf("the spectator is stuck at %s", p.spectator.views[p.room])
}

func ping(c *tab) error {
	_, err := c.ask(wire.Request{Op: "ping"})
	return err
}

// nameRoutine keeps changing a name.
type nameRoutine struct {
	*tab
	id    string
	names []string // the last one that was acknowledged, and those asked for since
}

func newNameRoutine(c *tab) *nameRoutine {
	return &nameRoutine{c, c.me().ID, []string{c.me().Name}}
}

func (r *nameRoutine) tabs() []*tab   { return []*tab{r.tab} }
func (r *nameRoutine) roomID() string { return "" }

func (r *nameRoutine) move(rng *rand.Rand) (bool, error) {
	if rng.IntN(4) > 0 {
		return false, nil
	}
	name := "Ada " + strconv.Itoa(rng.IntN(1e9))
	r.names = append(r.names, name)
	_, err := r.ask(renaming(name))
	if err == nil {
		r.names = []string{name}
	}
	return err == nil, err
}

func (r *nameRoutine) audit(l *ledger) error {
	me := r.me()
	l.check("name", me.ID == r.id && slices.Contains(r.names, me.Name), r.names, me)
	return nil
}
