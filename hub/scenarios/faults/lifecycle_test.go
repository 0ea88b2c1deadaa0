package faults_test

import (
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"

	. "github.com/throwdown-games/throwdown/hub/internal/rig"
)

func TestAGameThatPanicsIsSetAsideAndHarmsNoOther(t *testing.T) {
	for method, tick := range map[string]time.Duration{"Move": 0, "View": 0, "Result": 0, "Tick": time.Second} {
		t.Run(method, func(t *testing.T) {
			Scenario(t, func(t *testing.T, s *Server) {
				ada, bo, match := s.Match()
				room := ada.OK(Open("tally")).Topic
				bo.OK(Watch(room))
				ada.OK(Act(room, "count"))
				ada.Send(Act(room, method))
				ada.Send(Act(room, "count"))

				ada.Gone(room)
				bo.Gone(room)
				ada.Sees("me", `{"rooms":{%q:null}}`, room)
				bo.Refused("not_found", Watch(room))
				assert.Contains(t, s.Log.String(), "a bug in "+method)

				fresh := ada.OK(Open("tally")).Topic
				assert.NotEqual(t, room, fresh)
				ada.Has(fresh, `{"state":{"count":0}}`)
				WinRounds(1, match, ada, bo)
			}, WithGame(&Tally{Tick: tick}))
		})
	}
}

func TestAMatchThatPanicsFreesItsPlayers(t *testing.T) {
	Scenario(t, func(_ *testing.T, s *Server) {
		ada, bo := s.Spectator("lobby"), s.Player("Bo")
		room := bo.OK(Accept(ada.OK(With(Challenge(bo), "game", "tally")).Challenge)).Topic
		ada.OK(Watch(room))
		ada.Sees("lobby", `{"players":{%q:{"busy":true}}}`, bo.ID)
		ada.Send(Act(room, "Move"))
		ada.Gone(room)
		bo.Sees("me", `{"rooms":{}}`)
		ada.Sees("lobby", `{"rooms":{},"players":{%q:{"busy":null}}}`, bo.ID)
	}, WithGame(&Tally{Seats: 2}))
}

func TestAnIdleRoomLeavesMemoryAndComesBack(t *testing.T) {
	game := &Tally{}
	Scenario(t, func(t *testing.T, s *Server) {
		ada := s.Player("Ada")
		room := ada.OK(Open("tally")).Topic
		ada.OK(Act(room, "count"))
		Pass(time.Minute)
		ada.OK(Unwatch(room))
		Pass(29 * time.Second)
		assert.True(t, game.InMemory())
		Pass(2 * time.Second)
		assert.False(t, game.InMemory())

		s.Spectator(room).Has(room, `{"state":{"count":1}}`)
		assert.Equal(t, room, ada.OK(Open("tally")).Topic)
		ada.OK(Act(room, "count"))
		ada.Has(room, `{"state":{"count":2}}`)
	}, WithGame(game))
}

func TestARoomAskedForAsItRetiresLosesNothing(t *testing.T) {
	Scenario(t, func(_ *testing.T, s *Server) {
		ada := s.Player("Ada")
		room := PlayTetris(ada)
		for x := range 7 {
			ada.Has(room, `{"status":"playing","state":{"piece":{"x":%d}}}`, x)
			ada.OK(Act(room, "right"))
			ada.OK(Unwatch(room))
			time.Sleep(30 * time.Second) // wakes together with the room's own timer
			ada.OK(Watch(room))
		}
	})
}

func TestEverythingIsStillThereAfterARestart(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada, bo, match := s.Match()
		WinRounds(1, match, ada, bo)
		ada.OK(Pick(match, 2, "spock"))
		solo, falling := ada.OK(Open("rpsls")).Topic, PlayTetris(ada)
		ada.OK(Pick(solo, 1, "rock"))
		Pass(25 * time.Second)
		ada.OK(Act(falling, "right"))
		invited, challenged := ada.OK(Invite()).Challenge, bo.OK(Challenge(ada)).Challenge
		Settle()
		before := map[string]string{}
		for _, topic := range ada.Topics() {
			before[topic] = ada.View(topic)
		}

		s.Restart()
		ada.Closed(websocket.StatusServiceRestart)

		ada, bo = ada.NewTab(), bo.NewTab()
		bo.OK(Watch(match))
		for topic, view := range before {
			ada.OK(Watch(topic))
			assert.JSONEq(t, view, ada.View(topic))
		}
		FallsIn(t, time.Second, ada, falling)
		bo.OK(Pick(match, 2, "rock"))
		bo.Has(match, `{"state":{"scores":{"a":2,"b":0},"last":{"reason":"Spock vaporizes Rock"}}}`)
		ada.OK(Accept(challenged))
		s.Player("Cy").OK(Accept(invited))
	})
}

func TestNobodyForfeitsForTheTimeThatTheServerWasDown(t *testing.T) {
	Scenario(t, func(_ *testing.T, s *Server) {
		ada, bo, room := s.Match()
		bo.Drop()
		Pass(Grace - time.Second)
		s.Stop()
		Pass(s.ALongWhile())
		s.Start()
		ada = ada.NewTab()
		ada.OK(Watch(room))
		ada.Has(room, Countdown, 40)
	})
}

func TestExpiriesHoldAcrossARestart(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada, bo, room := s.Match()
		WinRounds(3, room, ada, bo)
		ada.OK(Challenge(bo))
		Pass(time.Minute)
		s.Restart()
		bo = bo.NewTab()
		bo.Has("me", `{"rooms":{%q:{"over":true}}}`, room)
		assert.Len(t, bo.Keys("me", "challenges"), 1)
		Pass(time.Minute)
		bo.Has("me", `{"challenges":{}}`)
		Pass(8 * time.Minute)
		bo.Has("me", `{"rooms":{}}`)
	})
}

func TestShutdownDoesNotWaitForAClientThatStoppedReading(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		s.Player("Ada").Stall()
		began := time.Now()
		s.Stop()
		assert.Less(t, time.Since(began), 5*time.Second)
	})
}
