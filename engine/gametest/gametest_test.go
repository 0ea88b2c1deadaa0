package gametest_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/engine/gametest"
)

// race is a dice game to 30, with one flaw.
type race struct {
	flaw string
	info engine.Info
}

func newRace(flaw string) *race {
	return &race{flaw, engine.Info{Name: "race", Title: "Race", Version: 1, Solo: true, Seats: 3}}
}

func (r *race) Info() engine.Info { return r.info }

func (r *race) New(setup engine.Setup, _ *rand.Rand) engine.State {
	return &track{Flaw: r.flaw, Seats: setup.Seats, Total: setup.Options["lead"]}
}

type track struct {
	Flaw         string
	Seats, Total int
	Last         engine.Seat
	rolls        int
}

func (s *track) Move(in engine.Input, rng *rand.Rand) (engine.Effect, error) {
	switch s.Flaw + " " + in.Move {
	case "refusal cheat", "unchanged pass":
		s.Total++
	case "draw cheat":
		rng.Uint64()
	case "chance roll":
		s.Total += rand.IntN(1000) //nolint:forbidigo // the flaw under test
	case "unexported roll":
		s.rolls++
		s.Total += s.rolls
	case "minor roll":
		return engine.Minor, nil
	case "panic cheat":
		panic("no such move")
	}
	switch {
	case in.Move == "cheat" || s.Flaw == "strict":
		return engine.Unchanged, errors.New("no")
	case in.Move == "pass":
		return engine.Unchanged, nil
	}
	s.Total, s.Last = s.Total+1+rng.IntN(6), in.Seat
	return engine.Changed, nil
}

func (s *track) View(seat engine.Seat) any {
	switch {
	case s.Flaw == "null" && s.Total > 10 && seat == engine.Spectator, s.Total < 0:
		return map[string]any{"deep": []any{nil}}
	case s.Flaw == "array":
		return []int{s.Total}
	case s.Flaw == "looking":
		s.Total++
	case s.Flaw == "twice":
		return json.RawMessage(fmt.Sprintf(`{"total":%d,"total":0}`, s.Total))
	}
	return map[string]any{"total": s.Total, "word": "null"}
}

func (s *track) Result() engine.Result {
	result := engine.Result{Over: s.Total >= 30}
	if s.Flaw == "early" || (result.Over && s.Seats > 1) {
		result.Winner = s.Last
	}
	if s.Flaw == "stranger" && result.Winner != "" {
		result.Winner = "z"
	}
	return result
}

func anyMove(_ any, rng *rand.Rand) engine.Input {
	return engine.Input{Move: []string{"roll", "pass", "cheat"}[rng.IntN(3)]}
}

func TestASoundGamePasses(t *testing.T) {
	assert.NoError(t, gametest.Check(newRace(""), anyMove))
}

func TestEachFlawInTheRulesIsNamed(t *testing.T) {
	for flaw, want := range map[string]string{
		"refusal":    "refused or Unchanged changed the game",
		"unchanged":  "refused or Unchanged changed the game",
		"draw":       "refused or Unchanged changed the game",
		"chance":     "the same seed and inputs gave another game",
		"unexported": "a restored game is not the saved one",
		"minor":      "only a game with a Tick",
		"panic":      "panic: no such move",
		"strict":     "no proposed move was ever played",
		"null":       "the spectators' view holds a null",
		"array":      "is not a JSON object",
		"twice":      "is patched into",
		"looking":    "looking at the game changed it",
		"early":      "only a match that is over has a winner",
		"stranger":   `the winner "z" is not a seat`,
	} {
		t.Run(flaw, func(t *testing.T) { assert.ErrorContains(t, gametest.Check(newRace(flaw), anyMove), want) })
	}
}

func TestInfoMustAgreeWithTheGame(t *testing.T) {
	lead := func(option engine.Option) map[string]engine.Option { return map[string]engine.Option{"lead": option} }
	for want, change := range map[string]func(*engine.Info){
		"needs a Name":              func(i *engine.Info) { i.Name = "" },
		"2 to 26 seats":             func(i *engine.Info) { i.Seats = 1 },
		"must be a Ticker":          func(i *engine.Info) { i.Tick = time.Second },
		"an Endless game has ended": func(i *engine.Info) { i.Endless = true },
		"only a Solo game":          func(i *engine.Info) { i.Solo, i.Endless = false, true },
		"the Ready view is not":     func(i *engine.Info) { i.Ready = "wait" },
		"out of its range":          func(i *engine.Info) { i.Options = lead(engine.Option{Min: 1, Max: 2}) },
		"a MinSeats from 2":         func(i *engine.Info) { i.MinSeats = 4 },
		"needs a Bot method":        func(i *engine.Info) { i.Absence = engine.BotPlays },
		"does not fit an option":    func(i *engine.Info) { i.Labels = map[string]engine.Label{"lead": {}} },
		"a name of its own":         func(i *engine.Info) { i.Labels = map[string]engine.Label{"lead": {Choices: []string{"A", "A"}}} },
		"options map[lead:-1]":      func(i *engine.Info) { i.Options = lead(engine.Option{Min: -1}) },
	} {
		t.Run(want, func(t *testing.T) {
			game := newRace("")
			change(&game.info)
			assert.ErrorContains(t, gametest.Check(game, anyMove), want)
		})
	}
}
