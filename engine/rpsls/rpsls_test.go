package rpsls_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/engine/internal/rulestest"
	"github.com/throwdown-games/throwdown/engine/rpsls"
)

var shapes = []rpsls.Shape{"rock", "paper", "scissors", "lizard", "spock"}

func match(game engine.Game, firstTo int) *engine.Session {
	return engine.Start(game, engine.Setup{Seats: 2, Options: engine.Options{"first_to": firstTo}}, engine.Seed{})
}

func view(s *engine.Session, seat engine.Seat) rpsls.View { return s.View(seat).(rpsls.View) }

func move(seat engine.Seat, shape rpsls.Shape, args string) engine.Input {
	return engine.Input{Kind: engine.Move, Seat: seat, Move: string(shape), Args: json.RawMessage(args)}
}

func inRound(round int) string { return fmt.Sprintf(`{"round":%d}`, round) }

func pick(t *testing.T, s *engine.Session, seat engine.Seat, shape rpsls.Shape) {
	t.Helper()
	effect, err := s.Step(move(seat, shape, inRound(view(s, seat).Round)))
	require.NoError(t, err)
	require.Equal(t, engine.Changed, effect)
}

func playRound(t *testing.T, s *engine.Session, a, b rpsls.Shape) {
	t.Helper()
	pick(t, s, "a", a)
	pick(t, s, "b", b)
}

// refused checks that in gets code and changes nothing, and returns the message.
func refused(t *testing.T, s *engine.Session, in engine.Input, code engine.Code) string {
	t.Helper()
	before := rulestest.Save(t, s)
	_, err := s.Step(in)
	var refusal *engine.Refusal
	require.ErrorAs(t, err, &refusal)
	assert.Equal(t, code, refusal.Code, "%s %s", in.Move, in.Args)
	assert.Equal(t, before, rulestest.Save(t, s))
	return refusal.Message
}

func TestAllTwentyFivePairs(t *testing.T) {
	for _, want := range []rpsls.Round{
		{A: "rock", B: "rock", Winner: "tie"},
		{A: "rock", B: "paper", Winner: "b", Reason: "Paper covers Rock"},
		{A: "rock", B: "scissors", Winner: "a", Reason: "Rock crushes Scissors"},
		{A: "rock", B: "lizard", Winner: "a", Reason: "Rock crushes Lizard"},
		{A: "rock", B: "spock", Winner: "b", Reason: "Spock vaporizes Rock"},
		{A: "paper", B: "rock", Winner: "a", Reason: "Paper covers Rock"},
		{A: "paper", B: "paper", Winner: "tie"},
		{A: "paper", B: "scissors", Winner: "b", Reason: "Scissors cuts Paper"},
		{A: "paper", B: "lizard", Winner: "b", Reason: "Lizard eats Paper"},
		{A: "paper", B: "spock", Winner: "a", Reason: "Paper disproves Spock"},
		{A: "scissors", B: "rock", Winner: "b", Reason: "Rock crushes Scissors"},
		{A: "scissors", B: "paper", Winner: "a", Reason: "Scissors cuts Paper"},
		{A: "scissors", B: "scissors", Winner: "tie"},
		{A: "scissors", B: "lizard", Winner: "a", Reason: "Scissors decapitates Lizard"},
		{A: "scissors", B: "spock", Winner: "b", Reason: "Spock smashes Scissors"},
		{A: "lizard", B: "rock", Winner: "b", Reason: "Rock crushes Lizard"},
		{A: "lizard", B: "paper", Winner: "a", Reason: "Lizard eats Paper"},
		{A: "lizard", B: "scissors", Winner: "b", Reason: "Scissors decapitates Lizard"},
		{A: "lizard", B: "lizard", Winner: "tie"},
		{A: "lizard", B: "spock", Winner: "a", Reason: "Lizard poisons Spock"},
		{A: "spock", B: "rock", Winner: "a", Reason: "Spock vaporizes Rock"},
		{A: "spock", B: "paper", Winner: "b", Reason: "Paper disproves Spock"},
		{A: "spock", B: "scissors", Winner: "a", Reason: "Spock smashes Scissors"},
		{A: "spock", B: "lizard", Winner: "b", Reason: "Lizard poisons Spock"},
		{A: "spock", B: "spock", Winner: "tie"},
	} {
		want.Round = 1
		s := match(rpsls.New(), 3)
		playRound(t, s, want.A, want.B)
		got := view(s, engine.Spectator)
		assert.Equal(t, want, got.Last)

		wantTally := map[engine.Seat]int{"a": 0, "b": 0, "tie": 0}
		wantTally[want.Winner]++
		tally := map[engine.Seat]int{"a": got.Scores["a"], "b": got.Scores["b"], "tie": got.Ties}
		assert.Equal(t, wantTally, tally)
	}
}

func TestBothGamesAreSoloOrForTwoAndFirstToThree(t *testing.T) {
	for name, game := range map[string]engine.Game{"rpsls": rpsls.New(), "rps": rpsls.Classic()} {
		info := game.Info()
		assert.Equal(t, name, info.Name)
		assert.True(t, info.Solo)
		assert.True(t, info.Endless)
		assert.Equal(t, 2, info.Seats)
		assert.Nil(t, info.Ready)
		assert.Equal(t, map[string]engine.Option{"first_to": {Default: 3, Min: 1, Max: 99, Arena: 2}, "clock": {Max: 600, Arena: 10}}, info.Options)
	}
}

func TestAMatchsViewOnTheWire(t *testing.T) {
	s := match(rpsls.New(), 3)
	assert.JSONEq(t, `{"round":1,"scores":{"a":0,"b":0},"ties":0,"first_to":3,"picked":{}}`, rulestest.JSON(t, s.View("a")))

	playRound(t, s, "spock", "spock")
	assert.JSONEq(t, `{"round":1,"a":"spock","b":"spock","winner":"tie"}`, rulestest.JSON(t, view(s, "a").Last))

	playRound(t, s, "rock", "lizard")
	pick(t, s, "a", "paper")
	assert.JSONEq(t, `{"round":3,"scores":{"a":1,"b":0},"ties":1,"first_to":3,"picked":{"a":true},"pick":"paper",
		"last":{"round":2,"a":"rock","b":"lizard","winner":"a","reason":"Rock crushes Lizard"}}`, rulestest.JSON(t, s.View("a")))
}

func TestOthersSeeOnlyThatAPickWasMade(t *testing.T) {
	for picker, opponent := range map[engine.Seat]engine.Seat{"a": "b", "b": "a"} {
		want := `{"round":1,"scores":{"a":0,"b":0},"ties":0,"first_to":3,"picked":{"` + string(picker) + `":true}}`
		for _, shape := range shapes {
			s := match(rpsls.New(), 3)
			pick(t, s, picker, shape)
			assert.Equal(t, shape, view(s, picker).Pick)
			assert.JSONEq(t, want, rulestest.JSON(t, s.View(opponent)))
			assert.JSONEq(t, want, rulestest.JSON(t, s.View(engine.Spectator)))
		}
	}
}

func TestAViewDoesNotChangeOnceTaken(t *testing.T) {
	s := match(rpsls.New(), 3)
	taken := s.View("a")
	before := rulestest.JSON(t, taken)
	playRound(t, s, "rock", "paper")
	assert.JSONEq(t, before, rulestest.JSON(t, taken))
}

func TestTheFirstToTheScoreWins(t *testing.T) {
	s := match(rpsls.New(), 2)
	for _, b := range []rpsls.Shape{"rock", "rock", "paper", "scissors"} {
		playRound(t, s, "rock", b)
		require.Equal(t, engine.Result{}, s.Result())
	}
	playRound(t, s, "rock", "spock")
	assert.Equal(t, engine.Result{Over: true, Winner: "b"}, s.Result())
	refused(t, s, move("a", "rock", inRound(6)), engine.NotAllowed)
}

func TestAPickIsFinalAndADoubleClickStaysInItsRound(t *testing.T) {
	s := match(rpsls.New(), 3)
	pick(t, s, "b", "rock")
	assert.Equal(t, "You have already picked in round 1.", refused(t, s, move("b", "paper", inRound(1)), engine.StaleRound))
	pick(t, s, "a", "paper")
	assert.Equal(t, "That pick was for round 1, and this is round 2.", refused(t, s, move("a", "paper", inRound(1)), engine.StaleRound))
	refused(t, s, move("a", "paper", inRound(3)), engine.StaleRound)
}

func TestBadArgsComeBeforeABadMoveBeforeAStaleRound(t *testing.T) {
	s := match(rpsls.New(), 3)
	for _, args := range []string{``, `{}`, `{"round":null}`, `{"round":1.5}`, `{"round":"1"}`, `[1]`} {
		refused(t, s, move("a", "well", args), engine.BadRequest)
	}
	assert.Equal(t, `Rock Paper Scissors Lizard Spock has no move "Rock"; use rock, paper, scissors, lizard or spock.`,
		refused(t, s, move("a", "Rock", inRound(9)), engine.BadMove))
}

func TestTheClassicGameHasThreeShapesEvenOnceRestored(t *testing.T) {
	s, err := engine.Restore(rpsls.Classic(), rulestest.Save(t, match(rpsls.Classic(), 3)))
	require.NoError(t, err)
	refused(t, s, move("a", "spock", inRound(1)), engine.BadMove)
	assert.Equal(t, `Rock Paper Scissors has no move "lizard"; use rock, paper or scissors.`,
		refused(t, s, move("a", "lizard", inRound(1)), engine.BadMove))
	playRound(t, s, "scissors", "paper")
	assert.Equal(t, "Scissors cuts Paper", view(s, "a").Last.Reason)
}

func TestOnlyThoseWhoHaveNotPickedAreAwaited(t *testing.T) {
	s := match(rpsls.New(), 3)
	awaited := func() [2]bool { return [2]bool{s.Awaits("a"), s.Awaits("b")} }
	assert.Equal(t, [2]bool{true, true}, awaited())
	pick(t, s, "a", "rock")
	assert.Equal(t, [2]bool{false, true}, awaited())
	pick(t, s, "b", "rock")
	assert.Equal(t, [2]bool{true, true}, awaited())
}
