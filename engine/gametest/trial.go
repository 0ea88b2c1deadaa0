package gametest

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"

	"github.com/throwdown-games/throwdown/engine"
)

// trial is one game, played three times over.
type trial struct {
	game    engine.Game
	info    engine.Info
	setup   engine.Setup
	seed    engine.Seed
	propose func(view any, rng *rand.Rand) engine.Input

	live     *engine.Session // gets every input
	replayed *engine.Session // gets those that a record keeps
	restored *engine.Session // likewise, and is saved and restored after each
	now      picture         // of live

	last          engine.Input
	inputs, moves int
}

func (t *trial) position() string {
	if t.inputs == 0 {
		return "at the start"
	}
	return fmt.Sprintf("input %d (%s)", t.inputs, mustEncode(t.last))
}

func (t *trial) run() error {
	rng := rand.New(rand.NewChaCha8(engine.Seed{t.seed[0], 1})) //nolint:gosec // a failure must repeat
	if err := t.checkState(t.game.New(t.setup, rng)); err != nil {
		return err
	}
	start := func() *engine.Session { return engine.Start(t.game, t.setup, t.seed) }
	t.live, t.replayed, t.restored = start(), start(), start()
	err := t.compare()
	for err == nil && t.inputs < inputsPerGame && !t.live.Result().Over {
		t.last = t.next(rng)
		t.inputs++
		err = t.step(t.last)
	}
	return err
}

func (t *trial) checkState(state engine.State) error {
	if value := reflect.ValueOf(state); value.Kind() != reflect.Pointer || value.Elem().Kind() != reflect.Struct {
		return fmt.Errorf("the state is a %T, not a pointer to a struct", state)
	}
	if _, ticks := state.(engine.Ticker); ticks != (t.info.Tick > 0) {
		return errors.New("the state must be a Ticker if, and only if, Info has a Tick")
	}
	return nil
}

func (t *trial) next(rng *rand.Rand) engine.Input {
	seat := engine.SeatAt(rng.IntN(t.setup.Seats))
	switch withForfeits := t.setup.Seats > 1 && t.seed[0] == gamesPerSetup-1; {
	case withForfeits && rng.IntN(4) == 0:
		return engine.Input{Kind: engine.Forfeit, Seat: seat}
	case t.info.Tick > 0 && rng.IntN(2) == 0:
		return engine.Input{Kind: engine.Tick}
	}
	in := t.propose(t.live.View(seat), rng)
	in.Kind, in.Seat = engine.Move, seat
	return in
}

func (t *trial) step(in engine.Input) error {
	effect, refusal := t.live.Step(in)
	if refusal != nil || effect == engine.Unchanged {
		after, err := photograph(t.live, t.setup.Seats)
		if err != nil {
			return err
		}
		return t.now.mustEqual(after, "an input that was refused or Unchanged changed the game")
	}
	if effect == engine.Minor && t.info.Tick == 0 {
		return errors.New("only a game with a Tick may call a change Minor")
	}
	if in.Kind == engine.Move {
		t.moves++
	}
	if again, err := t.replayed.Step(in); err != nil || again != effect {
		return errors.Join(errors.New(notDeterministic), err)
	}
	if again, err := t.restored.Step(in); err != nil || again != effect {
		return errors.Join(errors.New(notRestored), err)
	}
	return t.compare()
}

const (
	notDeterministic = "the same seed and inputs gave another game (use no clock, map order, shared variable or other generator)"
	notRestored      = "a restored game is not the saved one (keep all state in exported fields)"
)

// compare holds the three sessions to each other, after a change.
func (t *trial) compare() error {
	before := t.now
	var err error
	if t.now, err = photograph(t.live, t.setup.Seats); err != nil {
		return err
	}
	if err := errors.Join(t.checkResult(t.live.Result()), before.mustPatchTo(t.now)); err != nil {
		return err
	}
	if err := t.mustMatch(t.replayed, notDeterministic); err != nil {
		return err
	}
	saved, err := t.restored.Save()
	if err == nil {
		t.restored, err = engine.Restore(t.game, saved)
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

func (t *trial) checkResult(result engine.Result) error {
	switch solo := t.setup.Seats == 1; {
	case result.Over && solo && t.info.Endless:
		return errors.New("an Endless game has ended")
	case result.Winner == "":
		return nil
	case !result.Over || solo:
		return errors.New("only a match that is over has a winner")
	case !t.live.Playing(result.Winner):
		return fmt.Errorf("the winner %q is not a seat in the game", result.Winner)
	}
	return nil
}
