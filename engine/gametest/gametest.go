// Package gametest checks that a game keeps the promises of package engine, on
// which diffs, crash recovery and records rest.
package gametest

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"runtime/debug"

	"github.com/throwdown-games/throwdown/engine"
)

const (
	gamesPerSetup = 4
	inputsPerGame = 150
)

// Check plays seeded games, alone and in a match, with the default, lowest and
// highest options. It returns the first broken promise, or nil. They are:
//
//   - The same seed and inputs give the same game.
//   - A game that is saved and restored after every input goes on the same.
//   - An input that is refused or [engine.Unchanged] changes nothing, and nor does looking.
//   - Every view is a JSON object with no null, which a patch turns into the next.
//   - The state and its result agree with the game's [engine.Info].
//
// propose returns the Move and Args of a move to try, given the view of the seat
// that will try it. Some should be illegal; if none is ever legal, Check fails.
// Check adds ticks and forfeits. It cannot tell whether a view gives away a secret.
func Check(game engine.Game, propose func(view any, rng *rand.Rand) engine.Input) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	info := game.Info()
	if err := checkInfo(info); err != nil {
		return err
	}
	for _, setup := range setups(info) {
		moves := 0
		for seed := range byte(gamesPerSetup) {
			t := trial{game: game, info: info, setup: setup, seed: engine.Seed{seed}, propose: propose}
			if err := t.run(); err != nil {
				return fmt.Errorf("%d seats, options %v, seed %d, %s: %w", setup.Seats, setup.Options, seed, t.position(), err)
			}
			moves += t.moves
		}
		if moves == 0 {
			return fmt.Errorf("%d seats, options %v: no proposed move was ever played", setup.Seats, setup.Options)
		}
	}
	if !reflect.DeepEqual(info, game.Info()) {
		return errors.New("the game's Info changes")
	}
	return nil
}

func checkInfo(info engine.Info) error {
	switch {
	case info.Name == "" || info.Title == "":
		return errors.New("the game's Info needs a Name and a Title")
	case info.Seats < 0 || info.Seats == 1 || info.Seats > 26 || (info.Seats == 0 && !info.Solo):
		return errors.New("the game must have 2 to 26 Seats, or be Solo, or both")
	case !info.Solo && (info.Endless || info.Ready != nil):
		return errors.New("only a Solo game can be Endless or have a Ready view")
	case info.Tick < 0:
		return errors.New("the game's Tick is negative")
	}
	for name, option := range info.Options {
		if option.Default < option.Min || option.Default > option.Max {
			return fmt.Errorf("the default of the option %s is out of its range", name)
		}
	}
	if info.Ready != nil {
		if _, err := encodeView(info.Ready); err != nil {
			return fmt.Errorf("the Ready view %w", err)
		}
	}
	return nil
}

func setups(info engine.Info) []engine.Setup {
	usual, lowest, highest := engine.Options{}, engine.Options{}, engine.Options{}
	for name, option := range info.Options {
		usual[name], lowest[name], highest[name] = option.Default, option.Min, option.Max
	}
	var all []engine.Setup
	if info.Solo {
		all = append(all, engine.Setup{Seats: 1, Options: usual})
	}
	if info.Seats > 0 {
		all = append(all, engine.Setup{Seats: info.Seats, Options: usual})
	}
	if info.Seats > 0 && len(info.Options) > 0 {
		all = append(all, engine.Setup{Seats: info.Seats, Options: lowest}, engine.Setup{Seats: info.Seats, Options: highest})
	}
	return all
}
