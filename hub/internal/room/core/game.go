package core

import (
	"errors"
	"io"
	"slices"
	"time"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/hub/internal/ids"
	"github.com/throwdown-games/throwdown/hub/internal/journal"
)

// maxReplay is how many bytes of inputs a game of turns appends between snapshots. It replays them if it is looked at during a save.
const maxReplay = 1 << 10

// game is all of a room that is saved, with its rules at work. It knows nothing of
// connections. A copy can be gone back to, once its session has been dropped.
type game struct {
	Document
	rules  engine.Game
	policy Policy
	phase  Phase
	live   *engine.Session

	emitted    []engine.Event // by the change under way
	deadlineAt time.Time      // zero unless the deadline's clock runs

	// What the store lacks: chunks, and either the end of the journal or, after any change but an input, the whole document.
	chunks       []Chunk
	unsavedBytes int
	rewrite      bool
}

func newGame(doc Document, rules engine.Game) game {
	g := game{Document: doc, rules: rules, policy: PolicyOf(rules.Info(), doc.Solo()), phase: wire.Ready}
	if g.Solo() {
		g.apply(0, arrive)
	}
	return g
}

// Restored is a stored room whose game has been shown to open.
type Restored struct{ game game }

// Restore opens a stored room by its game's rules.
func Restore(doc Document, rules engine.Game) (Restored, error) {
	g := newGame(doc, rules)
	g.rewrite = true // since format 1 cannot be appended to
	if doc.Snapshot == nil {
		return Restored{g}, nil
	}
	err := contain(func() {
		g.phase = after(g.phase, begin)
		g.noteExits()
		g.restoreDeadline()
		if appended := g.unapplied(); len(appended) > 0 {
			g.LastInput += appended[len(appended)-1].MS
		}
		if !g.Ended.IsZero() {
			g.end()
		}
	})
	g.dropSnapshot()
	return Restored{g}, err
}

// session returns the running rules, which are rebuilt if a draft has taken them. Only a room that is ready has none.
func (g *game) session() *engine.Session {
	if g.live == nil && g.Snapshot != nil {
		g.live = must(engine.Restore(g.rules, g.Snapshot))
		for _, in := range g.unapplied() {
			must(g.live.Step(in.Input))
		}
	}
	return g.live
}

// unapplied returns the inputs that came after the snapshot, timed from the input before them.
func (g *game) unapplied() []engine.TimedInput {
	return must(g.Journal.AppendInputs(nil, len(g.Journal.Packed)-g.Unapplied))
}

func (g *game) running() bool { return g.phase == wire.Playing || g.phase == wire.Paused }

// apply changes a seat's state, and reports whether it did. Copies of the game keep the seats that they had.
func (g *game) apply(seat int, on trigger) bool {
	state := after(g.Seats[seat].State, on)
	if state == g.Seats[seat].State {
		return false
	}
	g.setSeats(slices.Clone(g.Seats))
	g.Seats[seat].State = state
	return true
}

func (g *game) setSeats(seats []Seat) { g.Seats, g.rewrite = seats, true }

// begin starts a new game with a fresh seed. Those who are not in it forfeit at once.
func (g *game) begin(random io.Reader, now time.Time) {
	must(io.ReadFull(random, g.Seed[:]))
	g.live = engine.Start(g.rules, engine.Setup{Seats: len(g.Seats), Options: g.Options}, g.Seed)
	g.Journal, g.LastInput, g.Record, g.Ended, g.Result = journal.Journal{}, now.UnixMilli(), "", time.Time{}, nil
	g.phase = after(g.phase, begin)
	g.Epoch++
	g.emitted = slices.Clone(g.live.Events())
	if g.Hosted {
		g.Founders = len(g.Seats)
	}
	g.noteDeadline(true)
	g.takeSnapshot()
	for seat := range g.Seats {
		g.apply(seat, begin)
		if !g.Seats[seat].State.inGame() && g.running() {
			must(g.step(engine.Input{Kind: engine.Forfeit, Seat: engine.SeatAt(seat)}, random, now))
		}
	}
}

// step applies an input. After an error the game stands as it did.
func (g *game) step(in engine.Input, random io.Reader, now time.Time) (engine.Effect, error) {
	if g.Journal.Full() {
		g.seal(ids.From(random), now)
	}
	effect, err := g.session().Step(in)
	if err != nil || effect == engine.Unchanged {
		if g.policy.Durability == SaveFirst { // the rules may have drawn a random number, which a replay would not
			g.rewrite = true
		}
		return engine.Unchanged, asRefusal(err)
	}
	size := len(g.Journal.Packed)
	g.Journal.Add(now.UnixMilli()-g.LastInput, in)
	size = len(g.Journal.Packed) - size
	g.Unapplied, g.unsavedBytes, g.LastInput = g.Unapplied+size, g.unsavedBytes+size, now.UnixMilli()
	g.emitted = append(g.emitted, g.live.Events()...)
	g.noteExits()
	g.noteDeadline(in.Kind == engine.Expire)
	if !g.live.Result().Over {
		return effect, nil
	}
	g.Ended, g.Record = now, ids.From(random)
	g.end()
	g.Epoch++
	return engine.Changed, nil
}

func asRefusal(err error) error {
	if err == nil {
		return nil
	}
	code := wire.ErrBadMove
	if refusal, coded := errors.AsType[*engine.Refusal](err); coded {
		code = wire.Code(refusal.Code)
	}
	return code.Errorf("%s", err)
}

// noteExits marks the seats that have forfeited or been put out.
func (g *game) noteExits() {
	for seat := range g.Seats {
		if g.Seats[seat].State.inGame() && !g.session().Playing(engine.SeatAt(seat)) {
			g.apply(seat, forfeit)
			g.Epoch++
		}
	}
}

// end works out the result of a match, unless it was stored with one.
func (g *game) end() {
	g.phase = after(g.phase, end)
	if g.Solo() || (g.Result != nil && g.Result.Ranks != nil) {
		return
	}
	session := g.session()
	g.Result = &wire.Result{
		Reason: wire.Reason(session.Reason()), Ranks: map[string]int{}, Scores: map[string]int{},
		Ended: g.Ended.UTC().Truncate(time.Millisecond), Record: g.Record,
	}
	for seat, rank := range session.Ranks() {
		player := g.Seats[seat.Index()].Player
		g.apply(seat.Index(), end)
		g.Result.Ranks[player] = rank
		if session.Result().Winner == seat {
			g.Result.Winner = player
		}
		if score, kept := session.Score(seat); kept {
			g.Result.Scores[player] = score
		}
	}
}

// audience returns whom the game takes a seat for. One that waits for the next
// game is a spectator to it, and so is one whose player is gone from a room with a host.
func (g *game) audience(seat engine.Seat) engine.Seat {
	if i := seat.Index(); i >= 0 && (g.Seats[i].State == Waiting || (g.Seats[i].State == Left && g.Hosted)) {
		return engine.Spectator
	}
	return seat
}

// view returns what the game shows a seat.
func (g *game) view(seat engine.Seat) any {
	switch {
	case g.phase == wire.Ready && g.Hosted:
		return struct{}{}
	case g.phase == wire.Ready:
		return g.rules.Info().Ready
	}
	return g.session().View(g.audience(seat))
}

// document returns the whole room to save.
func (g *game) document(now time.Time) Document {
	g.takeSnapshot()
	g.Saved, g.Deadline.Left, g.unsavedBytes, g.rewrite = now, g.timeLeft(now), 0, false
	doc := g.Document
	g.dropSnapshot()
	return doc
}

// dropSnapshot spares the memory of a game that has to go back only while saves are behind.
func (g *game) dropSnapshot() {
	if g.policy.Durability == ShowFirst {
		g.Snapshot = nil
	}
}

// checkpoint makes sure that the game as it stands can be gone back to.
func (g *game) checkpoint() {
	if g.Snapshot == nil && g.live != nil {
		g.Snapshot, g.Unapplied = must(g.live.Save()), 0
	}
}

// unsavedInputs returns what to append to the stored room, or nil if that would not do. Inputs do not say how much of a deadline is left.
func (g *game) unsavedInputs() []byte {
	if g.rewrite || g.unsavedBytes == 0 || g.phase != wire.Playing || g.Deadline.Left > 0 {
		return nil
	}
	if g.policy.Durability == SaveFirst && g.Unapplied > maxReplay {
		return nil
	}
	inputs := g.Journal.Packed[len(g.Journal.Packed)-g.unsavedBytes:]
	g.unsavedBytes = 0
	return inputs
}

func (g *game) takeSnapshot() {
	if session := g.session(); session != nil {
		g.Snapshot, g.Unapplied, g.rewrite = must(session.Save()), 0, true
	}
	if !g.policy.Recorded {
		g.Journal = journal.Journal{}
	}
}

// seal moves the journal so far out of the document, which keeps the cost of a save the same however long the game.
func (g *game) seal(id string, now time.Time) {
	g.takeSnapshot()
	if !g.policy.Recorded {
		return
	}
	if part, kept := g.Journal.Seal(id); kept {
		g.chunks = append(slices.Clip(g.chunks), Chunk{ID: id, Journal: part, Game: GameID(g.Seed), Saved: now})
	}
}
