package engine_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/engine/internal/rulestest"
	"github.com/throwdown-games/throwdown/engine/rpsls"
	"github.com/throwdown-games/throwdown/engine/tetris"
)

var matchJSON = `{
	"version":1, "game":"rps", "rules_version":1, "options":{"first_to":1},
	"players":{"a":{"id":"p1","name":"Ada"}, "b":{"id":"p2","name":"Bo"}},
	"seed":"` + strings.Repeat("0f", 32) + `",
	"inputs":[
		{"ms":40, "kind":"move", "seat":"b", "move":"paper", "args":{"round":1}},
		{"ms":90, "kind":"move", "seat":"a", "move":"rock", "args":{"round":1}}],
	"result":{"winner":"b", "state":{
		"round":2, "scores":{"a":0,"b":1}, "ties":0, "first_to":1, "picked":{},
		"last":{"round":1, "a":"rock", "b":"paper", "winner":"b", "reason":"Paper covers Rock"}}}}`

func matchRecord(t *testing.T) *engine.Record {
	t.Helper()
	var record engine.Record
	require.NoError(t, json.Unmarshal([]byte(matchJSON), &record))
	return &record
}

func TestAnHonestRecordVerifiesAndEncodesAsItWasRead(t *testing.T) {
	record := matchRecord(t)
	require.NoError(t, record.Verify(rpsls.Classic()))
	assert.JSONEq(t, matchJSON, rulestest.JSON(t, record))
}

func TestReplayVisitsTheOpeningAndEachInput(t *testing.T) {
	over := map[int64]bool{}
	_, err := matchRecord(t).Replay(rpsls.Classic(), func(ms int64, s *engine.Session) { over[ms] = s.Result().Over })
	require.NoError(t, err)
	assert.Equal(t, map[int64]bool{0: false, 40: false, 90: true}, over)
}

func TestVerifySaysWhereARecordWasAltered(t *testing.T) {
	for cause, alter := range map[string]func(*engine.Record){
		"has format 2":                         func(r *engine.Record) { r.Version = 2 },
		`version 7 of the rules of "rps"`:      func(r *engine.Record) { r.RulesVersion = 7 },
		`rules of "tetris"`:                    func(r *engine.Record) { r.Game = "tetris" },
		"by 0 players":                         func(r *engine.Record) { r.Players = nil },
		"by 3 players":                         func(r *engine.Record) { r.Players["c"] = engine.Player{} },
		"first_to must be":                     func(r *engine.Record) { r.Options["first_to"] = 0 },
		"input 2, at 90 ms, is refused":        func(r *engine.Record) { r.Inputs[1].Move = "spock" },
		"input 2, at 10 ms, is earlier":        func(r *engine.Record) { r.Inputs[1].MS = 10 },
		"not over":                             func(r *engine.Record) { r.Inputs = r.Inputs[:1] },
		"truncated":                            func(r *engine.Record) { r.Truncated = true },
		`result.winner is "a" in the record`:   func(r *engine.Record) { r.Result.Winner = "a" },
		"result.state cannot be compared":      func(r *engine.Record) { r.Result.State = nil },
		`state.last.a is "rock" in the record`: func(r *engine.Record) { r.Inputs[0].Move, r.Inputs[1].Move = "scissors", "paper" },
	} {
		record := matchRecord(t)
		alter(record)
		assert.ErrorContains(t, record.Verify(rpsls.Classic()), cause)
	}
}

func TestASoloRecordVerifiesOnlyWithItsOwnSeedAndInputs(t *testing.T) {
	game := tetris.New(0)
	record := engine.Record{Version: 1, Game: "tetris", RulesVersion: 1, Players: map[engine.Seat]engine.Player{"a": {}}, Seed: engine.Seed{1}}
	s := engine.Start(game, engine.Setup{Seats: 1}, record.Seed)
	for !s.Result().Over {
		play(t, s, tick)
		record.Inputs = append(record.Inputs, engine.TimedInput{Input: tick})
	}
	record.Result.State = []byte(rulestest.JSON(t, s.View(engine.Spectator)))
	require.NoError(t, record.Verify(game))

	reseeded := record
	reseeded.Seed = engine.Seed{2}
	require.Error(t, reseeded.Verify(game))

	record.Inputs[0].Input = move("a", "left")
	require.ErrorContains(t, record.Verify(game), "changes nothing")
}

func TestASeedIsExactlySixtyFourHexDigits(t *testing.T) {
	for _, text := range []string{"", "0f", strings.Repeat("0f", 33), strings.Repeat("zz", 32)} {
		assert.Error(t, new(engine.Seed).UnmarshalText([]byte(text)), text)
	}
}
