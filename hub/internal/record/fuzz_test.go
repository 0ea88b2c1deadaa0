package record_test

import (
	"encoding/json"
	"testing"
	"time"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/engine/rpsls"
	"github.com/throwdown-games/throwdown/engine/tetris"
	"github.com/throwdown-games/throwdown/hub/internal/record"
)

var (
	tick    = engine.Input{Kind: engine.Tick}
	right   = engine.Input{Kind: engine.Move, Seat: "a", Move: "right"}
	rock    = engine.Input{Kind: engine.Move, Seat: "a", Move: "rock", Args: []byte(`{"round":1}`)}
	paper   = engine.Input{Kind: engine.Move, Seat: "b", Move: "paper", Args: []byte(`{"round":1}`)}
	forfeit = engine.Input{Kind: engine.Forfeit, Seat: "a"}
)

// played returns the record, as JSON, of inputs that end a game.
func played(f *testing.F, game engine.Game, seats int, inputs ...engine.Input) []byte {
	r := engine.Record{Version: engine.RecordVersion, Game: game.Info().Name, RulesVersion: game.Info().Version, Players: map[engine.Seat]engine.Player{}}
	for i := range seats {
		r.Players[engine.SeatAt(i)] = engine.Player{ID: "p", Name: "Ada"}
	}
	for i, in := range inputs {
		r.Inputs = append(r.Inputs, engine.TimedInput{MS: int64(i), Input: in})
	}
	session, err := r.Replay(game, nil)
	require.NoError(f, err)
	r.Result.Winner = session.Result().Winner
	r.Result.State, err = json.Marshal(session.View(engine.Spectator))
	require.NoError(f, err)
	require.NoError(f, r.Verify(game))
	text, err := json.Marshal(r)
	require.NoError(f, err)
	return text
}

// FuzzRecord holds that a record is either refused or films in order, and that one that verifies ends on its result and needs its last input.
func FuzzRecord(f *testing.F) {
	games := map[string]engine.Game{"tetris": tetris.New(time.Second), "rpsls": rpsls.New(), "rps": rpsls.Classic()}
	f.Add(played(f, games["tetris"], 1, tick, right, tick, forfeit))
	f.Add(played(f, games["rpsls"], 2, rock, paper, forfeit))
	f.Add(played(f, games["rps"], 1, rock, forfeit))
	f.Fuzz(func(t *testing.T, text []byte) {
		var r engine.Record
		if json.Unmarshal(text, &r) != nil || games[r.Game] == nil {
			return
		}
		game := games[r.Game]
		verdict := r.Verify(game)
		replay, err := record.Render(&r, game)
		if err != nil {
			require.Error(t, verdict)
			return
		}
		view, ms := []byte(replay.View), int64(0)
		for _, frame := range replay.Frames {
			require.GreaterOrEqual(t, frame.MS, ms)
			ms = frame.MS
			view, err = jsonpatch.MergePatch(view, frame.Patch)
			require.NoError(t, err)
		}
		if verdict == nil {
			var last engine.Outcome
			require.NoError(t, json.Unmarshal(view, &last))
			require.Equal(t, r.Result.Winner, last.Winner)
			require.JSONEq(t, string(r.Result.State), string(last.State))
			r.Inputs = r.Inputs[:len(r.Inputs)-1]
			require.Error(t, r.Verify(game))
		}
	})
}
