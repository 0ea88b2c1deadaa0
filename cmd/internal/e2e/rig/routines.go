package rig

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"time"

	"github.com/throwdown-games/throwdown/client/wire"
)

// BotPace is a time between moves that keeps within the limits on requests.
const BotPace = 60 * time.Millisecond

// Routine is the crash test's actors made to play through a fault, on whichever connections survive it.
type Routine interface {
	Tabs() []*Tab
	// RoomID is the room that is being played, if any.
	RoomID() string
	// Move takes a step, and reports whether a game took a move in it.
	Move(rng *rand.Rand) (taken bool, err error)
	// Audit watches again what new connections lack, and checks the cluster against all that was acknowledged.
	Audit(l *Ledger) error
}

// RefusedAs reports whether err is a refusal with this code.
func RefusedAs(err error, code wire.Code) bool {
	refusal, is := errors.AsType[*wire.Error](err)
	return is && refusal.Code == code
}

func watchIfNew(room string, tabs ...*Tab) error {
	for _, c := range tabs {
		if c.views[room] == nil {
			if _, err := c.Ask(InRoom("watch", room)); err != nil {
				return err
			}
		}
	}
	return nil
}

// TableRoutine is a [Table] as a [Routine].
type TableRoutine struct{ *Table }

// RoomID implements [Routine].
func (g TableRoutine) RoomID() string { return g.Room }

// Move implements [Routine].
func (g TableRoutine) Move(rng *rand.Rand) (bool, error) {
	room, seen := g.Room, g.seen
	err := g.Step(rng)
	return g.Room == room && g.seen != seen, err
}

// Audit implements [Routine].
func (g TableRoutine) Audit(l *Ledger) error {
	for _, id := range g.records {
		l.ExpectRecord(id)
	}
	g.records = nil
	if g.Room == "" {
		if g.invitation == "" {
			for id := range g.Seats[0].Me().Challenges { // saved, but never answered
				g.invitation = id
			}
		}
		return nil
	}
	if err := watchIfNew(g.Room, g.Seats...); err != nil {
		return err
	}
	// A room refuses this in its turn, so a request whose answer was lost is settled by then.
	if _, err := g.spectator.Ask(InRoom("start", g.Room)); !RefusedAs(err, wire.ErrNotAllowed) {
		return fmt.Errorf("a spectator's start: %w", err)
	}
	if _, err := g.spectator.Ask(InRoom("watch", g.Room)); err != nil {
		return err
	}
	found := ViewOf[Standing](g.spectator, g.Room)
	l.Check([]string{"solo game", "match"}[len(g.Seats)-1], g.follows(found) || (found == g.seen && !g.acked), g.seen, found)
	g.see(found)
	g.watching = true
	return g.auditSeats(l)
}

// auditSeats has each player catch up without watching again.
func (g TableRoutine) auditSeats(l *Ledger) error {
	for seat, c := range g.Seats {
		if g.seen.left(seat) {
			continue
		}
		if err := c.Await(func() bool { return ViewOf[Standing](c, g.Room) == g.seen && c.Me().Rooms[g.Room].Game == g.game }); err != nil {
			return fmt.Errorf("seat %d is catching up with %+v in %s: %w", seat, g.seen, g.Room, err)
		}
		if g.seen.Picked(seat) && g.seen.Status == wire.Playing {
			pick := ViewOf[wire.Room[struct{ Pick string }]](c, g.Room).State.Pick
			l.Check("secret pick", pick == g.picks[seat], g.picks[seat], pick)
		}
	}
	return nil
}

// TetrisRoutine is a [Stacker] as a [Routine].
type TetrisRoutine struct{ *Stacker }

// NewTetrisRoutine checks each state that the player is sent: it may go back only as far as savedBy says.
func NewTetrisRoutine(p *Stacker, l *Ledger, savedBy func() time.Time) TetrisRoutine {
	p.OnView = func(topic string) {
		if topic == p.room && p.whole {
			found := boardOf(ViewOf[TetrisRoom](p.Tab, p.room))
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
	return TetrisRoutine{p}
}

// Tabs implements [Routine].
func (p TetrisRoutine) Tabs() []*Tab { return []*Tab{p.Tab, p.spectator} }

// RoomID implements [Routine].
func (p TetrisRoutine) RoomID() string      { return p.room }
func (p TetrisRoutine) status() wire.Status { return ViewOf[TetrisRoom](p.Tab, p.room).Status }

// Move implements [Routine].
func (p TetrisRoutine) Move(rng *rand.Rand) (bool, error) {
	if rng.IntN(10) == 0 { // a tab answers the server's pings only while it reads
		if err := Ping(p.spectator); err != nil {
			return false, err
		}
	}
	was := p.status()
	if was == wire.Paused {
		return false, p.Await(func() bool { return p.status() != wire.Paused })
	}
	err := p.Step(rng)
	if RefusedAs(err, wire.ErrNotAllowed) && p.status() != was { // the game went back, or paused, meanwhile
		return false, nil
	}
	return err == nil, err
}

// Audit implements [Routine].
func (p TetrisRoutine) Audit(*Ledger) error {
	if _, err := p.Ask(InRoom("watch", p.room)); err != nil {
		return err
	}
	if err := watchIfNew(p.room, p.spectator); err != nil {
		return err
	}
	// In an outage the game may go back while the spectator is on the way, so the player's view is read afresh.
	for deadline := time.Now().Add(Patience); time.Now().Before(deadline); <-time.After(BotPace) {
		if err := errors.Join(Ping(p.Tab), Ping(p.spectator)); err != nil {
			return err
		}
		played, shown := p.history[len(p.history)-1].board, boardOf(ViewOf[TetrisRoom](p.spectator, p.room))
		if shown == played || shown.grewFrom(played) {
			return nil
		}
	}
	return fmt.Errorf("the spectator is stuck at %s", p.spectator.views[p.room])
}

// Ping returns once the server has answered, having read all that came before.
func Ping(c *Tab) error {
	_, err := c.Ask(wire.Request{Op: "ping"})
	return err
}

// NameRoutine keeps changing a name.
type NameRoutine struct {
	*Tab
	id    string
	names []string // the last one that was acknowledged, and those asked for since
}

// NewNameRoutine starts from the name that the player has.
func NewNameRoutine(c *Tab) *NameRoutine {
	return &NameRoutine{c, c.Me().ID, []string{c.Me().Name}}
}

// Tabs implements [Routine].
func (r *NameRoutine) Tabs() []*Tab { return []*Tab{r.Tab} }

// RoomID implements [Routine].
func (r *NameRoutine) RoomID() string { return "" }

// Move implements [Routine].
func (r *NameRoutine) Move(rng *rand.Rand) (bool, error) {
	if rng.IntN(4) > 0 {
		return false, nil
	}
	name := "Ada " + strconv.Itoa(rng.IntN(1e9))
	r.names = append(r.names, name)
	_, err := r.Ask(Renaming(name))
	if err == nil {
		r.names = []string{name}
	}
	return err == nil, err
}

// Audit implements [Routine].
func (r *NameRoutine) Audit(l *Ledger) error {
	me := r.Me()
	l.Check("name", me.ID == r.id && slices.Contains(r.names, me.Name), r.names, me)
	return nil
}
