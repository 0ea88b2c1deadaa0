package hub_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestAMatchIsFirstToThree(t *testing.T) {
	scenario(t, func(_ *testing.T, s *server) {
		ada, bo, room := s.match()
		bo.Is(room, `{"game":"rpsls","status":"playing","you":"b","watchers":0,
			"seats":{"a":{"id":%q,"name":"Ada"},"b":{"id":%q,"name":"Bo"}},
			"state":{"round":1,"scores":{"a":0,"b":0},"ties":0,"first_to":3,"picked":{}}}`, ada.ID, bo.ID)

		ada.OK(pick(room, 1, "spock"))
		bo.OK(pick(room, 1, "spock"))
		ada.Sees(room, `{"state":{"round":2,"ties":1,"picked":{},"pick":null,"last":{"winner":"tie","reason":null}}}`)
		winRounds(2, room, bo, ada)
		winRounds(2, room, ada, bo)
		ada.Has(room, `{"status":"playing","winner":null}`)
		winRounds(1, room, ada, bo)

		bo.Has(room, `{"status":"over","winner":"a","state":{"scores":{"a":3,"b":2},
			"last":{"round":6,"a":"rock","b":"lizard","winner":"a","reason":"Rock crushes Lizard","nonce":null}}}`)
		bo.Sees("me", `{"rooms":{%q:{"over":true}}}`, room)
		bo.Refused("not_allowed", pick(room, 7, "rock"))
	})
}

func TestAPickIsFinalAndSecretUntilBothAreIn(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		ada, bo, room := s.match()
		early := s.spectator(room)
		early.OK(watch("lobby"))
		ada.OK(pick(room, 1, "lizard"))
		ada.Has(room, `{"state":{"picked":{"a":true},"pick":"lizard"}}`)
		ada.Refused("stale_round", pick(room, 1, "rock"))

		late, boAgain := s.spectator(room), bo.NewTab()
		boAgain.OK(watch(room))
		boAgain.Refused("stale_round", pick(room, 2, "rock"))
		pass(2 * time.Second)
		for _, other := range []*tab{bo, boAgain, early, late} {
			assert.Equal(t, []string{"first_to", "picked", "round", "scores", "ties"}, other.Keys(room, "state"))
			other.Has(room, `{"state":{"picked":{"a":true,"b":null}}}`)
			assert.NotRegexp(t, `lizard|"(pick|seed|random|nonce|commit)"`, joined(other.Frames()))
		}

		bo.OK(pick(room, 1, "paper"))
		late.Sees(room, `{"state":{"last":{"a":"lizard","b":"paper","reason":"Lizard eats Paper"}}}`)
	})
}

func TestSimultaneousPicksAndADoubleClickScoreOneRound(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		ada, bo, room := s.match()
		for round := 1; round <= 10; round++ {
			click, other, again := ada.Send(pick(room, round, "rock")), bo.Send(pick(room, round, "rock")), ada.Send(pick(room, round, "rock"))
			assert.Equal(t, "patch", ada.Answer(click).Type)
			assert.Equal(t, "patch", bo.Answer(other).Type)
			assert.Equal(t, "stale_round", ada.Answer(again).Code)
			ada.Sees(room, `{"state":{"round":%d,"ties":%d,"picked":{}}}`, round+1, round)
		}
	})
}

func TestARematchNeedsBothPlayers(t *testing.T) {
	scenario(t, func(_ *testing.T, s *server) {
		ada, bo, room := s.match()
		ada.Refused("not_allowed", start(room))
		ada.Refused("not_allowed", restart(room))
		winRounds(3, room, ada, bo)
		ada.Refused("not_allowed", restart(room))

		bo.OK(start(room))
		bo.OK(start(room))
		ada.Sees(room, `{"status":"over","seats":{"a":{"rematch":null},"b":{"rematch":true}}}`)
		ada.OK(start(room))
		bo.Sees(room, `{"status":"playing","you":"b","winner":null,"seats":{"a":{"rematch":null},"b":{"rematch":null}},
			"state":{"round":1,"scores":{"a":0,"b":0},"first_to":3,"last":null}}`)

		pass(11 * time.Minute)
		bo.Has("me", `{"rooms":{%q:{"over":null}}}`, room)
		winRounds(3, room, bo, ada)
		ada.Has(room, `{"status":"over","winner":"b"}`)
	})
}

func TestAFinishedMatchLeavesMeAfterTenMinutes(t *testing.T) {
	scenario(t, func(_ *testing.T, s *server) {
		ada, bo, room := s.match()
		pass(time.Minute)
		winRounds(3, room, ada, bo)
		ada.OK(unwatch(room))
		bo.Close()
		pass(10*time.Minute - instant)
		ada.Has("me", `{"rooms":{%q:{"over":true}}}`, room)
		pass(instant)
		ada.Has("me", `{"rooms":{}}`)
		bo.NewTab().Has("me", `{"rooms":{}}`)
	})
}
