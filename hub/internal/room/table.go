package room

import (
	"crypto/rand"
	"errors"
	"slices"
	"time"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/hub/internal/ids"
	"github.com/throwdown-games/throwdown/hub/internal/record"
)

// patience is how long a player must have been kept waiting to leave without losing.
const patience = 2 * time.Minute

// table is all of a room that is saved, and the rules for changing it. It
// knows nothing of connections. A method that returns an error has changed nothing.
type table struct {
	document
	game engine.Game
	info *engine.Info
	live *engine.Session // nil while ready
	// lent is set while live may be ahead of this table, whose own game is then its Snapshot.
	lent bool
}

// session returns the game, or nil while ready.
func (t *table) session() *engine.Session {
	if t.lent {
		t.live, t.lent = must(engine.Restore(t.game, t.Snapshot)), false
	}
	return t.live
}

func (t *table) running() bool { return t.session() != nil && t.Ended.IsZero() }

// begin starts a new game with a fresh seed.
func (t *table) begin(now time.Time) {
	_, _ = rand.Read(t.Seed[:]) // never fails
	t.live = engine.Start(t.game, engine.Setup{Seats: len(t.Seats), Options: t.Options}, t.Seed)
	t.Journal, t.LastInput, t.Record, t.Ended = record.Journal{}, now.UnixMilli(), "", time.Time{}
	for i := range t.Seats {
		t.Seats[i].Rematch = false
	}
	t.Epoch++
}

func (t *table) step(in engine.Input, now time.Time) (engine.Effect, error) {
	effect, err := t.session().Step(in)
	if err != nil {
		return engine.Unchanged, asRefusal(err)
	}
	if effect == engine.Unchanged {
		return effect, nil
	}
	if !t.Solo() || !t.info.Endless {
		t.Journal.Add(now.UnixMilli()-t.LastInput, in)
	}
	t.LastInput = now.UnixMilli()
	if t.session().Result().Over {
		t.Ended, t.Record = now, ids.New()
		t.Epoch++
		return engine.Changed, nil
	}
	return effect, nil
}

func asRefusal(err error) error {
	code := wire.ErrBadMove
	if refusal, coded := errors.AsType[*engine.Refusal](err); coded {
		code = wire.Code(refusal.Code)
	}
	return code.Errorf("%s", err)
}

// start begins a solo game, or offers a rematch and begins it once all have.
func (t *table) start(seat int, now time.Time) (engine.Effect, error) {
	switch {
	case t.running():
		return engine.Unchanged, wire.ErrNotAllowed.Errorf("The game is already running.")
	case slices.ContainsFunc(t.Seats, func(s Seat) bool { return s.Left }):
		return engine.Unchanged, wire.ErrNotAllowed.Errorf("A player has left, so there is no rematch.")
	case t.Seats[seat].Rematch:
		return engine.Unchanged, nil
	}
	t.Seats[seat].Rematch = true
	if !slices.ContainsFunc(t.Seats, func(s Seat) bool { return !s.Rematch }) {
		t.begin(now)
	}
	return engine.Changed, nil
}

func (t *table) restart(now time.Time) (engine.Effect, error) {
	if !t.Solo() {
		return engine.Unchanged, wire.ErrNotAllowed.Errorf("One player cannot restart a match. Offer a rematch when it is over.")
	}
	t.begin(now)
	return engine.Changed, nil
}

func (t *table) leave(seat int, now time.Time) (engine.Effect, error) {
	switch {
	case t.Solo():
		return engine.Unchanged, wire.ErrNotAllowed.Errorf("Only a match can be left. To stop watching your own game, use unwatch.")
	case t.Seats[seat].Left:
		return engine.Unchanged, nil
	}
	if t.running() && t.session().Playing(engine.SeatAt(seat)) {
		in := engine.Input{Kind: engine.Forfeit, Seat: engine.SeatAt(seat)}
		if t.letDown(seat, now) {
			in.Kind = engine.Abandon
		}
		if _, err := t.step(in, now); err != nil {
			return engine.Unchanged, err
		}
	}
	for i := range t.Seats {
		t.Seats[i].Rematch = false
	}
	t.Seats[seat].Left = true
	t.Epoch++
	return engine.Changed, nil
}

// letDown reports whether an opponent never came, or the others have kept this seat waiting too long.
func (t *table) letDown(seat int, now time.Time) bool {
	for i, other := range t.Seats {
		if i != seat && !other.Came && !other.Left {
			return true
		}
	}
	return !t.session().Awaits(engine.SeatAt(seat)) && now.Sub(time.UnixMilli(t.LastInput)) >= patience
}

func (t *table) summary() Summary {
	summary := t.Summary
	summary.Seats = slices.Clone(t.Seats)
	return summary
}

// snapshot returns a document that later changes to the table do not reach.
func (t *table) snapshot(now time.Time) document {
	doc := t.document
	doc.Summary, doc.Saved = t.summary(), now
	if t.session() != nil {
		doc.Snapshot = must(t.session().Save())
	}
	return doc
}

// draft returns a copy to change. It borrows the game, which saves a quarter of a move's time: the
// table has to restore its own only if it is looked at before the draft has replaced it.
func (t *table) draft() *table {
	t.session()
	c := *t
	c.Summary, t.lent = t.summary(), t.live != nil
	return &c
}
