package gametest_test

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/engine/gametest"
)

func anyCard(view any, rng *rand.Rand) engine.Input {
	hand := view.(tableView).Hand
	if rng.IntN(4) == 0 {
		return engine.Input{Move: "draw"}
	}
	return engine.Input{Move: hand[rng.IntN(len(hand))]}
}

func hiddenCards(state engine.State, seat engine.Seat) (secrets []any) {
	hidden := state.(*table).Deck
	if seat != engine.Spectator {
		hidden = state.(*table).Hands[seat.Index()]
	}
	for _, card := range hidden {
		secrets = append(secrets, card)
	}
	return secrets
}

func TestTheCardGameKeepsItsSecrets(t *testing.T) {
	report, err := gametest.Suite{Game: cards{}, Propose: anyCard, Secrets: hiddenCards}.Run()
	require.NoError(t, err)
	assert.Contains(t, report.LargestPatch, `"hand":[`)
	assert.Regexp(t, `^a patch has \d\d bytes on average and \d+ at most$`, report.String())
}

// marked is cards with one flaw.
type marked struct {
	cards
	flaw string
}

func (m marked) Info() engine.Info {
	info := m.cards.Info()
	info.SharedView = m.flaw == "shared"
	return info
}

func (m marked) New(setup engine.Setup, rng *rand.Rand) engine.State {
	state := &markedTable{table: *m.cards.New(setup, rng).(*table), Flaw: m.flaw}
	if m.flaw == "odd" && setup.Seats == 3 {
		panic("three is a crowd")
	}
	if strings.HasPrefix(m.flaw, "join") {
		return &openTable{*state}
	}
	return state
}

func (m marked) Bot(view any, seat engine.Seat, rng *rand.Rand) (engine.Input, time.Duration) {
	switch m.flaw {
	case "bot cheats":
		view.(tableView).Hand[0] = "A♠"
	case "bot is lost":
		return engine.Input{Move: "fold"}, 0
	case "bot hurries":
		return engine.Input{}, -1
	}
	return m.cards.Bot(view, seat, rng)
}

type markedTable struct {
	table
	Flaw  string
	moves int
}

func (t *markedTable) Move(in engine.Input, rng *rand.Rand) (engine.Effect, error) {
	effect, err := t.table.Move(in, rng)
	if err != nil || t.Result().Over {
		return effect, err
	}
	t.moves++
	switch t.Flaw {
	case "event for all":
		t.Emit(map[string]int{t.Hands[0][0]: 1})
	case "event for another":
		t.EmitTo("b", "a holds "+t.Hands[0][0])
	case "event for nobody":
		t.EmitTo("z", 1)
	case "event too large":
		t.Emit(strings.Repeat("x", engine.MaxEventSize-1))
	case "event of a func":
		t.Emit(t.pass)
	case "event by chance":
		t.Emit(rand.Int()) //nolint:forbidigo // the flaw under test
	case "event unsaved":
		t.Emit(t.moves)
	case "event flood":
		for range engine.MaxEvents + 1 {
			t.Emit(1)
		}
	}
	return effect, nil
}

func (t *markedTable) View(seat engine.Seat) any {
	view := t.table.View(seat).(tableView)
	switch {
	case t.Flaw == "spectators see" && seat == engine.Spectator, t.Flaw == "neighbour sees" && seat == "b":
		view.Hand = t.Hands[0]
	case t.Flaw == "deck shows":
		view.Top = t.Deck[0]
	}
	return view
}

func (t *markedTable) Deadline() engine.Deadline {
	switch t.Flaw {
	case "deadline has no unit":
		return engine.Deadline{After: 20}
	case "deadline unsaved":
		return engine.Deadline{ID: t.moves, After: time.Second}
	case "all out":
		return engine.Deadline{}
	}
	return t.table.Deadline()
}

func (t *markedTable) Expire(rng *rand.Rand) {
	if t.Flaw != "deadline is idle" {
		t.table.Expire(rng)
	}
}

func (t *markedTable) Out(seat engine.Seat) engine.Out {
	return t.Flaw == "all out" || (t.Flaw == "back in" && seat == "b" && t.Turn == 0) || (t.Flaw == "joins out" && seat == "c")
}

func (t *markedTable) Rank(seat engine.Seat) engine.Rank {
	if t.Flaw == "ranks reversed" {
		return -t.table.Rank(seat)
	}
	return t.table.Rank(seat)
}

func (t *markedTable) Reason() engine.Reason {
	if t.Flaw == "reason" {
		return "boredom"
	}
	return ""
}

type openTable struct{ markedTable }

func (t *openTable) Join(seat engine.Seat, _ *rand.Rand) {
	if t.Flaw != "joins no hand" && seat.Index() == len(t.Hands) {
		t.Hands, t.Deck, t.Gone = append(t.Hands, []string{t.Deck[0]}), t.Deck[1:], append(t.Gone, false)
	}
}

func TestEachFlawAtTheTableIsNamed(t *testing.T) {
	secrets := func(state engine.State, seat engine.Seat) []any {
		if marked, is := state.(*markedTable); is {
			return hiddenCards(&marked.table, seat)
		}
		return nil
	}
	for flaw, want := range map[string]string{
		"spectators see":       `the spectators' view gives away "..", a secret of seat a`,
		"neighbour sees":       `the view of seat b gives away "..", a secret of seat a`,
		"deck shows":           `gives away "..", which nobody may know`,
		"event for all":        `an event for everybody gives away "..", a secret of seat a`,
		"event for another":    `an event for seat b gives away "..", a secret of seat a`,
		"event for nobody":     `an event is for "z"`,
		"event too large":      "an event has 1025 bytes",
		"event of a func":      "an event cannot be encoded",
		"event by chance":      "gave another game.*the list of events",
		"event unsaved":        "is not the saved one.*the list of events",
		"event flood":          "a patch has 6[56] events",
		"shared":               "claims a SharedView, but the view of seat a",
		"odd":                  "three is a crowd",
		"bot cheats":           "the bot changed the game",
		"bot is lost":          "no move of the bot's was ever played",
		"bot hurries":          "the bot's wait is negative",
		"deadline has no unit": "the deadline is after 20ns",
		"deadline unsaved":     "is not the saved one.*the deadline",
		"deadline is idle":     "the deadline passed and nothing happened",
		"all out":              "everybody is out",
		"back in":              "seat b was Out, and is back in",
		"joins out":            "seat c has joined, but is Out",
		"joins no hand":        "index out of range",
		"ranks reversed":       "is not first in the ranks",
		"reason":               `the reason "boredom"`,
	} {
		t.Run(flaw, func(t *testing.T) {
			_, err := gametest.Suite{Game: marked{flaw: flaw}, Propose: anyCard, Secrets: secrets}.Run()
			require.Error(t, err)
			assert.Regexp(t, want, err.Error())
		})
	}
}

func TestASecretThatIsNoStringIsFoundWhole(t *testing.T) {
	hand := func(state engine.State, seat engine.Seat) []any {
		if seat != "a" {
			return nil
		}
		return []any{state.(*markedTable).Hands[0]}
	}
	_, err := gametest.Suite{Game: marked{flaw: "neighbour sees"}, Propose: anyCard, Secrets: hand}.Run()
	assert.ErrorContains(t, err, `the view of seat b gives away ["`)
}

func TestALookForLeaksNeedsASecret(t *testing.T) {
	none := func(engine.State, engine.Seat) []any { return nil }
	_, err := gametest.Suite{Game: newRace(""), Propose: anyMove, Secrets: none}.Run()
	assert.ErrorContains(t, err, "never returned one")
}
