package play_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	. "github.com/throwdown-games/throwdown/hub/internal/rig"
)

func TestAMatchIsFirstToThree(t *testing.T) {
	Scenario(t, func(_ *testing.T, s *Server) {
		ada, bo, room := s.Match()
		bo.Is(room, `{"game":"rpsls","status":"playing","you":"b","watchers":0,
			"seats":{"a":{"id":%q,"name":"Ada"},"b":{"id":%q,"name":"Bo"}},
			"state":{"round":1,"scores":{"a":0,"b":0},"ties":0,"first_to":3,"picked":{}}}`, ada.ID, bo.ID)

		ada.OK(Pick(room, 1, "spock"))
		bo.OK(Pick(room, 1, "spock"))
		ada.Sees(room, `{"state":{"round":2,"ties":1,"picked":{},"pick":null,"last":{"winner":"tie","reason":null}}}`)
		WinRounds(2, room, bo, ada)
		WinRounds(2, room, ada, bo)
		ada.Has(room, `{"status":"playing","winner":null}`)
		WinRounds(1, room, ada, bo)

		bo.Has(room, `{"status":"over","winner":"a","state":{"scores":{"a":3,"b":2},
			"last":{"round":6,"a":"rock","b":"lizard","winner":"a","reason":"Rock crushes Lizard","nonce":null}}}`)
		bo.Has(room, `{"reason":"played"}`)
		bo.Sees("me", `{"rooms":{%q:{"over":true,"result":{"winner":%q,"reason":"played","scores":{%[2]q:3,%q:2},"ended":%q,"record":%q}}}}`,
			room, ada.ID, bo.ID, time.Now().UTC().Truncate(time.Millisecond).Format(time.RFC3339Nano), bo.Text(room, "record"))
		bo.Refused("not_allowed", Pick(room, 7, "rock"))
	})
}

func TestAPickIsFinalAndSecretUntilBothAreIn(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada, bo, room := s.Match()
		early := s.Spectator(room)
		early.OK(Watch("lobby"))
		ada.OK(Pick(room, 1, "lizard"))
		ada.Has(room, `{"state":{"picked":{"a":true},"pick":"lizard"}}`)
		ada.Refused("stale_round", Pick(room, 1, "rock"))

		late, boAgain := s.Spectator(room), bo.NewTab()
		boAgain.OK(Watch(room))
		boAgain.Refused("stale_round", Pick(room, 2, "rock"))
		Pass(2 * time.Second)
		for _, other := range []*Tab{bo, boAgain, early, late} {
			assert.Equal(t, []string{"first_to", "picked", "round", "scores", "ties"}, other.Keys(room, "state"))
			other.Has(room, `{"state":{"picked":{"a":true,"b":null}}}`)
			assert.NotRegexp(t, `lizard|"(pick|seed|random|nonce|commit)"`, Joined(other.Frames()))
		}

		bo.OK(Pick(room, 1, "paper"))
		late.Sees(room, `{"state":{"last":{"a":"lizard","b":"paper","reason":"Lizard eats Paper"}}}`)
	})
}

func TestSimultaneousPicksAndADoubleClickScoreOneRound(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada, bo, room := s.Match()
		for round := 1; round <= 10; round++ {
			click, other, again := ada.Send(Pick(room, round, "rock")), bo.Send(Pick(room, round, "rock")), ada.Send(Pick(room, round, "rock"))
			assert.Equal(t, "patch", ada.Answer(click).Type)
			assert.Equal(t, "patch", bo.Answer(other).Type)
			assert.Equal(t, "stale_round", ada.Answer(again).Code)
			ada.Sees(room, `{"state":{"round":%d,"ties":%d,"picked":{}}}`, round+1, round)
		}
	})
}

func TestAFinishedMatchLeavesMeAfterTenMinutes(t *testing.T) {
	Scenario(t, func(_ *testing.T, s *Server) {
		ada, bo, room := s.Match()
		Pass(time.Minute)
		WinRounds(3, room, ada, bo)
		ada.OK(Unwatch(room))
		bo.Close()
		Pass(10*time.Minute - Instant)
		ada.Has("me", `{"rooms":{%q:{"over":true}}}`, room)
		Pass(Instant)
		ada.Has("me", `{"rooms":{}}`)
		bo.NewTab().Has("me", `{"rooms":{}}`)
	})
}
