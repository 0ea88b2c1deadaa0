package rpsls_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/engine/internal/rulestest"
	"github.com/throwdown-games/throwdown/engine/rpsls"
)

func timed(seconds int) *engine.Session {
	return engine.Start(rpsls.New(), engine.Setup{Seats: 2, Options: engine.Options{"first_to": 2, "clock": seconds}}, engine.Seed{})
}

func expire(t *testing.T, s *engine.Session) {
	t.Helper()
	_, err := s.Step(engine.Input{Kind: engine.Expire})
	require.NoError(t, err)
}

func TestWithoutAClockNothingShowsOrExpires(t *testing.T) {
	for _, chosen := range []engine.Options{nil, {"clock": 0}} {
		options, err := rpsls.New().Info().Resolve(chosen)
		require.NoError(t, err)
		assert.Equal(t, engine.Options{"first_to": 3}, options)
	}
	solo := engine.Start(rpsls.New(), engine.Setup{Seats: 1, Options: engine.Options{"clock": 10}}, engine.Seed{})
	for _, s := range []*engine.Session{timed(0), solo} {
		assert.Zero(t, s.Deadline())
		assert.NotContains(t, rulestest.JSON(t, s.View("a")), "clock")
		refused(t, s, engine.Input{Kind: engine.Expire}, engine.NotAllowed)
	}
}

func TestEachRoundHasOneDeadlineAndTheFirstAtLeastFiveSeconds(t *testing.T) {
	assert.Equal(t, engine.Deadline{ID: 1, After: 10 * time.Second}, timed(10).Deadline())
	s := timed(2)
	pick(t, s, "a", "rock")
	assert.Equal(t, engine.Deadline{ID: 1, After: 5 * time.Second}, s.Deadline())
	pick(t, s, "b", "rock")
	assert.Equal(t, engine.Deadline{ID: 2, After: 2 * time.Second}, s.Deadline())
}

func TestWhoeverHasNotPickedLosesTheRound(t *testing.T) {
	s := timed(10)
	pick(t, s, "a", "rock")
	expire(t, s)
	assert.JSONEq(t, `{"round":2,"scores":{"a":1,"b":0},"ties":0,"first_to":2,"clock":10,"picked":{},
		"last":{"round":1,"a":"rock","winner":"a","reason":"Time ran out"}}`, rulestest.JSON(t, s.View("b")))
	refused(t, s, move("b", "paper", inRound(1)), engine.StaleRound)

	for round := 2; round <= 3; round++ {
		pick(t, s, "b", "spock")
		expire(t, s)
		assert.Equal(t, rpsls.Round{Round: round, B: "spock", Winner: "b", Reason: "Time ran out"}, view(s, "a").Last)
	}
	assert.Equal(t, engine.Result{Over: true, Winner: "b"}, s.Result())
	assert.Equal(t, engine.TimedOut, s.Reason())
}

func TestTwoRoundsInARowWithoutAPickEndTheMatch(t *testing.T) {
	for b, winner := range map[rpsls.Shape]engine.Seat{"scissors": "a", "paper": "b", "rock": ""} {
		s := timed(10)
		expire(t, s)
		assert.JSONEq(t, `{"round":1,"winner":"tie","reason":"Time ran out"}`, rulestest.JSON(t, view(s, "a").Last))
		playRound(t, s, "rock", b)
		expire(t, s)
		require.Equal(t, engine.Result{}, s.Result(), "a pick starts the count again")

		s, err := engine.Restore(rpsls.New(), rulestest.Save(t, s))
		require.NoError(t, err)
		expire(t, s)
		assert.Equal(t, engine.Result{Over: true, Winner: winner}, s.Result())
		assert.Equal(t, engine.TimedOut, s.Reason())
	}
}
