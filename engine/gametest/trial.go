package gametest

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/throwdown-games/throwdown/engine"
)

// The first closeInputs of a game are each checked in full. One that is played to its end is
// then checked for sampleLength inputs in every sampleEvery, and at the end.
const (
	closeInputs  = 150
	maxInputs    = 10_000
	sampleEvery  = 500
	sampleLength = 8
)

const (
	notDeterministic = "the same seed and inputs gave another game (use no clock, map order, shared variable or other generator)"
	notRestored      = "a restored game is not the saved one (keep all state in exported fields)"
)

// trial is one game, played three times over.
type trial struct {
	Suite
	info  engine.Info
	setup engine.Setup // with those who have joined
	style style
	bot   engine.BotPlayer // if it makes the moves
	seen  *tally

	live     *engine.Session // gets every input
	state    engine.State    // of live
	replayed *engine.Session // gets those that a record keeps
	restored *engine.Session // likewise, and is saved and restored after each

	// These are of live, and nil between samples: as it is, and as it was last sent.
	now, sent picture

	out          map[engine.Seat]bool
	unsentEvents int
	last         engine.Input
	inputs       int
}

// spy notes the state that a session keeps to itself.
type spy struct {
	engine.Game
	state *engine.State
}

func (s spy) New(setup engine.Setup, rng *rand.Rand) engine.State {
	*s.state = s.Game.New(setup, rng)
	return *s.state
}

func (t *trial) position() string {
	if t.inputs == 0 {
		return "at the start"
	}
	return fmt.Sprintf("input %d (%s)", t.inputs, mustEncode(t.last))
}

func (t *trial) run() error {
	seed := engine.Seed{byte(t.style)}
	rng := rand.New(rand.NewChaCha8(engine.Seed{seed[0], 1})) //nolint:gosec // a failure must repeat
	t.live, t.out = engine.Start(spy{t.Game, &t.state}, t.setup, seed), map[engine.Seat]bool{}
	if err := t.checkState(); err != nil {
		return err
	}
	t.replayed, t.restored = engine.Start(t.Game, t.setup, seed), engine.Start(t.Game, t.setup, seed)
	err := t.changed()
	for err == nil && t.inputs < t.length() && !t.live.Result().Over {
		t.inputs++
		if !t.sampled() {
			t.now, t.sent = nil, nil
		}
		t.last, err = t.next(rng)
		if err == nil {
			err = t.step(t.last)
		}
	}
	return err
}

func (t *trial) sampled() bool {
	return t.inputs <= closeInputs || t.inputs%sampleEvery < sampleLength || t.live.Result().Over
}

func (t *trial) step(in engine.Input) error {
	began := time.Now() //nolint:forbidigo // only the report sees it
	effect, refusal := t.live.Step(in)
	if in.Kind == engine.Tick {
		t.seen.addTick(time.Since(began)) //nolint:forbidigo // likewise
	}
	if refusal != nil || effect == engine.Unchanged {
		return t.mustStand("an input that was refused or Unchanged changed the game")
	}
	switch {
	case effect == engine.Minor && t.info.Tick == 0:
		return errors.New("only a game with a Tick may call a change Minor")
	case in.Kind == engine.Move && t.bot != nil:
		t.seen.botMoves++
	case in.Kind == engine.Move:
		t.seen.moves++
	case in.Kind == engine.Join:
		t.setup.Seats = max(t.setup.Seats, in.Seat.Index()+1)
	}
	if again, err := t.replayed.Step(in); err != nil || again != effect {
		return errors.Join(errors.New(notDeterministic), err)
	}
	if again, err := t.restored.Step(in); err != nil || again != effect {
		return errors.Join(errors.New(notRestored), err)
	}
	return t.changed()
}

func (t *trial) mustStand(problem string) error {
	if t.now == nil {
		return nil
	}
	return t.mustMatch(t.live, problem)
}

// changed checks the game after its start or a change.
func (t *trial) changed() error {
	if err := errors.Join(t.checkResult(), t.checkSeats(), t.checkDeadline(), t.checkEvents()); err != nil {
		return err
	}
	if !t.sampled() {
		return nil
	}
	before := t.now
	var err error
	t.now, err = photograph(t.live, t.setup.Seats)
	if err != nil {
		return err
	}
	if t.last.Kind == engine.Expire && before != nil && bytes.Equal(before[0].json, t.now[0].json) && len(t.live.Events()) == 0 {
		return errors.New("the deadline passed and nothing happened")
	}
	if err := errors.Join(t.send(), t.checkSecrets()); err != nil {
		return err
	}
	return t.compare()
}

// endsFrame reports whether the server would send a patch after the last input.
func (t *trial) endsFrame() bool { return !t.info.PerFrame || t.last.Kind != engine.Move }

func (t *trial) send() error {
	if t.info.SharedView {
		if err := t.now.mustShareOneView(); err != nil {
			return err
		}
	}
	if !t.endsFrame() {
		return nil
	}
	patches, err := t.sent.patchesTo(t.now)
	t.sent = t.now
	t.seen.addPatches(patches)
	return err
}

// compare holds the three sessions to each other.
func (t *trial) compare() error {
	if err := t.mustMatch(t.replayed, notDeterministic); err != nil {
		return err
	}
	if err := t.mustEmitAlike(t.replayed, notDeterministic); err != nil {
		return err
	}
	if err := t.mustEmitAlike(t.restored, notRestored); err != nil {
		return err
	}
	saved, err := t.restored.Save()
	if err == nil {
		t.restored, err = engine.Restore(t.Game, saved)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", notRestored, err)
	}
	return t.mustMatch(t.restored, notRestored)
}

func (t *trial) mustMatch(other *engine.Session, problem string) error {
	seen, err := photograph(other, t.setup.Seats)
	if err != nil {
		return fmt.Errorf("%s: %w", problem, err)
	}
	return t.now.mustEqual(seen, problem)
}

func (t *trial) mustEmitAlike(other *engine.Session, problem string) error {
	events := func(s *engine.Session) picture {
		return picture{{name: "the list of events", json: mustEncode(s.Events())}}
	}
	return events(t.live).mustEqual(events(other), problem)
}
