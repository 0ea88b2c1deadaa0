package hub_test

import (
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
)

func TestAGameThatPanicsIsSetAsideAndHarmsNoOther(t *testing.T) {
	for method, tick := range map[string]time.Duration{"Move": 0, "View": 0, "Result": 0, "Tick": time.Second} {
		t.Run(method, func(t *testing.T) {
			scenario(t, func(t *testing.T, s *server) {
				ada, bo, match := s.match()
				room := ada.OK(open("tally")).Topic
				bo.OK(watch(room))
				ada.OK(act(room, "count"))
				ada.Send(act(room, method))
				ada.Send(act(room, "count"))

				ada.Gone(room)
				bo.Gone(room)
				ada.Sees("me", `{"rooms":{%q:null}}`, room)
				bo.Refused("not_found", watch(room))
				assert.Contains(t, s.log.String(), "a bug in "+method)

				fresh := ada.OK(open("tally")).Topic
				assert.NotEqual(t, room, fresh)
				ada.Has(fresh, `{"state":{"count":0}}`)
				winRounds(1, match, ada, bo)
			}, withGame(&tally{tick: tick}))
		})
	}
}

func TestAMatchThatPanicsFreesItsPlayers(t *testing.T) {
	scenario(t, func(_ *testing.T, s *server) {
		ada, bo := s.spectator("lobby"), s.Player("Bo")
		room := bo.OK(accept(ada.OK(with(challenge(bo), "game", "tally")).Challenge)).Topic
		ada.OK(watch(room))
		ada.Sees("lobby", `{"players":{%q:{"busy":true}}}`, bo.ID)
		ada.Send(act(room, "Move"))
		ada.Gone(room)
		bo.Sees("me", `{"rooms":{}}`)
		ada.Sees("lobby", `{"rooms":{},"players":{%q:{"busy":null}}}`, bo.ID)
	}, withGame(&tally{seats: 2}))
}

func TestAnIdleRoomLeavesMemoryAndComesBack(t *testing.T) {
	game := &tally{}
	scenario(t, func(t *testing.T, s *server) {
		ada := s.Player("Ada")
		room := ada.OK(open("tally")).Topic
		ada.OK(act(room, "count"))
		pass(time.Minute)
		ada.OK(unwatch(room))
		pass(29 * time.Second)
		assert.True(t, game.inMemory())
		pass(2 * time.Second)
		assert.False(t, game.inMemory())

		s.spectator(room).Has(room, `{"state":{"count":1}}`)
		assert.Equal(t, room, ada.OK(open("tally")).Topic)
		ada.OK(act(room, "count"))
		ada.Has(room, `{"state":{"count":2}}`)
	}, withGame(game))
}

func TestARoomAskedForAsItRetiresLosesNothing(t *testing.T) {
	scenario(t, func(_ *testing.T, s *server) {
		ada := s.Player("Ada")
		room := playTetris(ada)
		for x := range 7 {
			ada.Has(room, `{"status":"playing","state":{"piece":{"x":%d}}}`, x)
			ada.OK(act(room, "right"))
			ada.OK(unwatch(room))
			time.Sleep(30 * time.Second) // wakes together with the room's own timer
			ada.OK(watch(room))
		}
	})
}

func TestEverythingIsStillThereAfterARestart(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		ada, bo, match := s.match()
		winRounds(1, match, ada, bo)
		ada.OK(pick(match, 2, "spock"))
		solo, falling := ada.OK(open("rpsls")).Topic, playTetris(ada)
		ada.OK(pick(solo, 1, "rock"))
		pass(25 * time.Second)
		ada.OK(act(falling, "right"))
		invited, challenged := ada.OK(invite()).Challenge, bo.OK(challenge(ada)).Challenge
		settle()
		before := map[string]string{}
		for _, topic := range ada.Topics() {
			before[topic] = ada.View(topic)
		}

		s.restart()
		ada.Closed(websocket.StatusServiceRestart)

		ada, bo = ada.NewTab(), bo.NewTab()
		bo.OK(watch(match))
		for topic, view := range before {
			ada.OK(watch(topic))
			assert.JSONEq(t, view, ada.View(topic))
		}
		fallsIn(t, time.Second, ada, falling)
		bo.OK(pick(match, 2, "rock"))
		bo.Has(match, `{"state":{"scores":{"a":2,"b":0},"last":{"reason":"Spock vaporizes Rock"}}}`)
		ada.OK(accept(challenged))
		s.Player("Cy").OK(accept(invited))
	})
}

func TestNobodyForfeitsForTheTimeThatTheServerWasDown(t *testing.T) {
	scenario(t, func(_ *testing.T, s *server) {
		ada, bo, room := s.match()
		bo.Drop()
		pass(grace - time.Second)
		s.stop()
		pass(s.aLongWhile())
		s.start()
		ada = ada.NewTab()
		ada.OK(watch(room))
		ada.Has(room, countdown, 40)
	})
}

func TestExpiriesHoldAcrossARestart(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		ada, bo, room := s.match()
		winRounds(3, room, ada, bo)
		ada.OK(challenge(bo))
		pass(time.Minute)
		s.restart()
		bo = bo.NewTab()
		bo.Has("me", `{"rooms":{%q:{"over":true}}}`, room)
		assert.Len(t, bo.Keys("me", "challenges"), 1)
		pass(time.Minute)
		bo.Has("me", `{"challenges":{}}`)
		pass(8 * time.Minute)
		bo.Has("me", `{"rooms":{}}`)
	})
}

func TestShutdownDoesNotWaitForAClientThatStoppedReading(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		s.Player("Ada").Stall()
		began := time.Now()
		s.stop()
		assert.Less(t, time.Since(began), 5*time.Second)
	})
}
