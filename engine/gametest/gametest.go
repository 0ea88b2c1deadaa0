// Package gametest checks that a game keeps the promises of package engine, on
// which diffs, crash recovery and records rest.
package gametest

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"runtime/debug"
	"slices"

	"github.com/throwdown-games/throwdown/engine"
)

// Check plays seeded games, alone and in matches of few and many, with the default,
// lowest and highest options. It returns the first broken promise, or nil. They are:
//
//   - The same seed and inputs give the same game, with the same events, deadlines and ranks.
//   - A game that is saved and restored after every input goes on the same.
//   - An input that is refused or [engine.Unchanged] changes nothing, and nor does looking, even by a bot.
//   - Every view is a JSON object with no null, which a patch turns into the next.
//   - Events are within their limits, and go to seats that exist.
//   - A player who joins is in the game, one who is out stays out, and the winner ranks first.
//   - Something happens when a deadline passes, and the bot can make a legal move.
//   - The state, its views and its result agree with the game's [engine.Info].
//
// propose returns the Move and Args of a move to try, given the view of the seat
// that will try it. Some should be illegal; if none is ever legal, Check fails.
// Check adds ticks, forfeits, joins, deadlines and the bot's moves. A [Suite] checks more.
func Check(game engine.Game, propose func(view any, rng *rand.Rand) engine.Input) error {
	_, err := Suite{Game: game, Propose: propose, anyMethods: true}.Run()
	return err
}

// Suite is a [Check] that also finds an optional method with the wrong signature, can look for leaks, and reports what the game costs.
type Suite struct {
	Game engine.Game
	// Propose is as for [Check].
	Propose func(view any, rng *rand.Rand) engine.Input
	// Secrets, if set, returns what only seat may know in this state or, for [engine.Spectator], what nobody may.
	// Nobody else's view or event may hold the JSON of one of them, or a string with one inside it. So a secret
	// must be distinctive, such as the name of a card or a whole hand. What is worked out from one is not noticed.
	Secrets func(state engine.State, seat engine.Seat) []any

	anyMethods bool // Check is older than most optional methods, so its games may use their names
}

// Run returns the first broken promise, or else a report.
func (s Suite) Run() (_ Report, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	info := s.Game.Info()
	if err := checkInfo(info); err != nil {
		return Report{}, err
	}
	if err := engine.Validate(s.Game); err != nil {
		return Report{}, fmt.Errorf("the game %w", err)
	}
	var seen tally
	for _, setup := range setups(info) {
		if err := s.play(setup, &seen); err != nil {
			return Report{}, fmt.Errorf("%d seats, options %v%w", setup.Seats, setup.Options, err)
		}
	}
	switch {
	case !reflect.DeepEqual(info, s.Game.Info()):
		return Report{}, errors.New("the game's Info changes")
	case s.Secrets != nil && seen.secrets == 0:
		return Report{}, errors.New("the test's Secrets never returned one")
	}
	return seen.report(), nil
}

// play runs one trial of each style. Its error goes on from the name of the setup.
func (s Suite) play(setup engine.Setup, seen *tally) error {
	bot, _ := s.Game.(engine.BotPlayer)
	if setup.Seats == 1 {
		bot = nil
	}
	seen.moves, seen.botMoves = 0, 0
	for style := range styles {
		t := trial{Suite: s, info: s.Game.Info(), setup: setup, style: style, seen: seen}
		if style == byBots {
			t.bot = bot
		}
		if err := t.run(); err != nil {
			return fmt.Errorf(", seed %d, %s: %w", style, t.position(), err)
		}
	}
	switch {
	case seen.moves == 0:
		return errors.New(": no proposed move was ever played")
	case bot != nil && seen.botMoves == 0:
		return errors.New(": no move of the bot's was ever played")
	}
	return nil
}

func checkInfo(info engine.Info) error {
	switch {
	case info.Name == "" || info.Title == "":
		return errors.New("the game's Info needs a Name and a Title")
	case !info.Solo && (info.Endless || info.Ready != nil):
		return errors.New("only a Solo game can be Endless or have a Ready view")
	}
	for name, option := range info.Options {
		if option.Default < option.Min || option.Default > option.Max {
			return fmt.Errorf("the default of the option %s is out of its range", name)
		}
	}
	for name, label := range info.Labels {
		if distinct := slices.Compact(slices.Sorted(slices.Values(label.Choices))); len(distinct) < len(label.Choices) || slices.Contains(distinct, "") {
			return fmt.Errorf("each choice of the option %s needs a name of its own", name)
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
	for seats := info.MinSeats; seats > 0 && seats < min(info.MinSeats+2, info.Seats); seats++ { // an odd and an even number
		all = append(all, engine.Setup{Seats: seats, Options: usual})
	}
	if info.Seats > 0 {
		all = append(all, engine.Setup{Seats: info.Seats, Options: usual})
	}
	if info.Seats > 0 && len(info.Options) > 0 {
		all = append(all, engine.Setup{Seats: info.Seats, Options: lowest}, engine.Setup{Seats: info.Seats, Options: highest})
	}
	return all
}
