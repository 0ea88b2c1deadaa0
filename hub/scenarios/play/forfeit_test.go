package play_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/throwdown-games/throwdown/hub"
	. "github.com/throwdown-games/throwdown/hub/internal/rig"
)

func TestAPlayerAwayForTheGraceTimeForfeits(t *testing.T) {
	Scenario(t, func(_ *testing.T, s *Server) {
		ada, bo, room := s.Match()
		Pass(300 * time.Millisecond)
		bo.Drop()
		Settle()
		for left := 40; left > 1; left-- {
			ada.Has(room, Countdown, left)
			Pass(time.Second)
		}
		Pass(time.Second - Instant)
		ada.Has(room, Countdown, 1)
		Pass(Instant)
		ada.Has(room, `{"status":"over","winner":"a","reason":"forfeit","seats":{"b":{"forfeit_in":null}}}`)

		bo = bo.NewTab()
		bo.Has("me", `{"rooms":{%q:{"over":true,"result":{"winner":%q,"reason":"forfeit"}}}}`, room, ada.ID)
		bo.OK(Watch(room))
		bo.Has(room, `{"status":"over","winner":"a","you":"b"}`)
	})
}

func TestTheGraceTimeIsConfigured(t *testing.T) {
	Scenario(t, func(_ *testing.T, s *Server) {
		ada, bo, room := s.Match()
		bo.Drop()
		ada.Sees(room, Countdown, 5)
		Pass(5 * time.Second)
		ada.Has(room, `{"winner":"a"}`)
	}, func(c *hub.Config) { c.Grace = 5 * time.Second })
}

func TestEachAbsenceStartsTheClockAfresh(t *testing.T) {
	Scenario(t, func(_ *testing.T, s *Server) {
		ada, bo, room := s.Match()
		for range 3 {
			bo.OK(Unwatch(room))
			ada.Sees(room, Countdown, 40)
			Pass(Grace - time.Second)
			bo.OK(Watch(room))
			ada.Sees(room, BothPresent)
		}
		Pass(s.ALongWhile())
		ada.Has(room, BothPresent)
	})
}

func TestNoClockRunsForAPlayerWhoHasNotCome(t *testing.T) {
	Scenario(t, func(_ *testing.T, s *Server) {
		ada, bo := s.Player("Ada"), s.Player("Bo")
		room := Agree(ada, bo)
		ada.OK(Watch(room))
		Pass(3 * Grace)
		ada.Has(room, `{"status":"playing","seats":{"a":{"away":null},"b":{"away":true,"forfeit_in":null}}}`)
	})
}

func TestTheClockRunsOnlyWhileTheOpponentIsPresent(t *testing.T) {
	Scenario(t, func(_ *testing.T, s *Server) {
		ada, bo, room := s.Match()
		cy := s.Spectator(room)
		bo.Drop()
		Pass(Grace - time.Second)
		ada.OK(Unwatch(room))
		Pass(3 * Grace)
		cy.Has(room, `{"winner":null,"seats":{"a":{"away":true,"forfeit_in":null},"b":{"away":true,"forfeit_in":null}}}`)

		ada.OK(Watch(room))
		ada.Has(room, Countdown, 40)
		Pass(Grace)
		cy.Has(room, `{"status":"over","winner":"a"}`)
	})
}

func TestReloadingWhileTheOldSocketLingersStartsNoClock(t *testing.T) {
	for way, end := range map[string]func(*Tab){"it closes": (*Tab).Drop, "it times out": func(*Tab) {}} {
		t.Run(way, func(t *testing.T) {
			Scenario(t, func(t *testing.T, s *Server) {
				ada, old, room := s.Match()
				old.OK(Pick(room, 1, "spock"))
				old.Stall()
				bo := old.NewTab()
				bo.OK(Watch(room))
				bo.Has(room, `{"you":"b","seats":{"b":{"id":%q}},"state":{"pick":"spock"}}`, old.ID)

				assert.Empty(t, ada.During(func() {
					end(old)
					Pass(3 * Grace)
				}))
				ada.Has(room, BothPresent)
				ada.OK(Watch("lobby"))
				ada.Sees("lobby", `{"online":2,"players":{%q:{"name":"Bo"}}}`, bo.ID)
			})
		})
	}
}

func TestLeavingForfeitsAndRulesOutARematch(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada, bo, room := s.Match()
		boAgain := bo.NewTab()
		bo.OK(Leave(room))
		bo.Sees("me", `{"rooms":{}}`)
		boAgain.Sees("me", `{"rooms":{}}`)
		ada.Sees(room, `{"status":"over","winner":"a","seats":{"b":{"name":"Bo","left":true,"forfeit_in":null}}}`)
		ada.Sees("me", `{"rooms":{%q:{"over":true}}}`, room)
		ada.Refused("not_allowed", Start(room))
		assert.Empty(t, bo.During(func() { ada.OK(Name("Grace")) }), "leaving unwatches")
	})
}

func TestLeavingAFinishedMatchKeepsItsResult(t *testing.T) {
	Scenario(t, func(_ *testing.T, s *Server) {
		ada, bo, room := s.Match()
		WinRounds(3, room, bo, ada)
		bo.OK(Start(room))
		bo.OK(Leave(room))
		ada.Sees(room, `{"status":"over","winner":"b","seats":{"b":{"left":true,"rematch":null}}}`)
		ada.Refused("not_allowed", Start(room))
	})
}

func TestLeavingNeedsNoWatch(t *testing.T) {
	Scenario(t, func(_ *testing.T, s *Server) {
		ada, bo, room := s.Match()
		bo.NewTab().OK(Leave(room))
		ada.Sees(room, `{"status":"over","winner":"a"}`)
		bo.Refused("not_allowed", Pick(room, 1, "rock"))
	})
}

func TestLeavingAnOpponentWhoNeverCameHasNoWinner(t *testing.T) {
	Scenario(t, func(_ *testing.T, s *Server) {
		ada, bo := s.Player("Ada"), s.Player("Bo")
		room := Agree(ada, bo)
		ada.OK(Watch(room))
		ada.Has(room, `{"may_abandon":true}`)
		ada.OK(Leave(room))
		bo.OK(Watch(room))
		bo.Sees("me", `{"rooms":{%q:{"result":{"winner":null,"reason":"abandoned"}}}}`, room)
		bo.Has(room, `{"status":"over","winner":null,"reason":"abandoned","may_abandon":null,"seats":{"a":{"left":true}}}`)
	})
}

func TestTheViewSaysWhenLeavingWouldNotLose(t *testing.T) {
	Scenario(t, func(_ *testing.T, s *Server) {
		const may, mayNot = `{"may_abandon":true}`, `{"may_abandon":null}`
		ada, bo, room := s.Match()
		cy := s.Spectator(room)
		ada.Has(room, mayNot)
		ada.OK(Pick(room, 1, "rock"))
		Pass(2*time.Minute - Instant)
		ada.Has(room, mayNot)
		Pass(Instant)
		ada.Has(room, may)
		bo.Has(room, mayNot)
		cy.Has(room, mayNot)

		bo.OK(Pick(room, 1, "rock"))
		ada.Sees(room, `{"may_abandon":null,"state":{"round":2}}`)
	})
}

func TestOnlyAPickKeptWaitingTwoMinutesMayLeaveWithoutLosing(t *testing.T) {
	Scenario(t, func(_ *testing.T, s *Server) {
		afterPicking := func(wait time.Duration) (ada, bo *Tab, room string) {
			ada, bo, room = s.Match()
			Pass(s.ALongWhile())
			ada.OK(Pick(room, 1, "rock"))
			Pass(wait)
			return ada, bo, room
		}
		ada, bo, room := afterPicking(2*time.Minute - Instant)
		ada.OK(Leave(room))
		bo.Sees(room, `{"status":"over","winner":"b"}`)

		ada, bo, room = afterPicking(2 * time.Minute)
		ada.OK(Leave(room))
		bo.Sees(room, `{"status":"over","winner":null}`)

		ada, bo, room = afterPicking(2 * time.Minute)
		bo.OK(Leave(room))
		ada.Sees(room, `{"status":"over","winner":"a"}`)

		ada, bo, room = afterPicking(2 * time.Minute)
		bo.OK(Pick(room, 1, "rock"))
		ada.OK(Pick(room, 2, "rock"))
		ada.OK(Leave(room))
		bo.Sees(room, `{"status":"over","winner":"b"}`)
	})
}
