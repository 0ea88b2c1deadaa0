package hub_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/throwdown-games/throwdown/hub"
)

const (
	bothPresent = `{"status":"playing","seats":{"a":{"away":null,"forfeit_in":null},"b":{"away":null,"forfeit_in":null}}}`
	countdown   = `{"status":"playing","seats":{"b":{"away":true,"forfeit_in":%d}}}`
)

func TestAPlayerAwayForTheGraceTimeForfeits(t *testing.T) {
	scenario(t, func(_ *testing.T, s *server) {
		ada, bo, room := s.match()
		pass(300 * time.Millisecond)
		bo.Drop()
		settle()
		for left := 40; left > 1; left-- {
			ada.Has(room, countdown, left)
			pass(time.Second)
		}
		pass(time.Second - instant)
		ada.Has(room, countdown, 1)
		pass(instant)
		ada.Has(room, `{"status":"over","winner":"a","seats":{"b":{"forfeit_in":null}}}`)

		bo = bo.NewTab()
		bo.Has("me", `{"rooms":{%q:{"over":true}}}`, room)
		bo.OK(watch(room))
		bo.Has(room, `{"status":"over","winner":"a","you":"b"}`)
	})
}

func TestTheGraceTimeIsConfigured(t *testing.T) {
	scenario(t, func(_ *testing.T, s *server) {
		ada, bo, room := s.match()
		bo.Drop()
		ada.Sees(room, countdown, 5)
		pass(5 * time.Second)
		ada.Has(room, `{"winner":"a"}`)
	}, func(c *hub.Config) { c.Grace = 5 * time.Second })
}

func TestEachAbsenceStartsTheClockAfresh(t *testing.T) {
	scenario(t, func(_ *testing.T, s *server) {
		ada, bo, room := s.match()
		for range 3 {
			bo.OK(unwatch(room))
			ada.Sees(room, countdown, 40)
			pass(grace - time.Second)
			bo.OK(watch(room))
			ada.Sees(room, bothPresent)
		}
		pass(s.aLongWhile())
		ada.Has(room, bothPresent)
	})
}

func TestNoClockRunsForAPlayerWhoHasNotCome(t *testing.T) {
	scenario(t, func(_ *testing.T, s *server) {
		ada, bo := s.Player("Ada"), s.Player("Bo")
		room := agree(ada, bo)
		ada.OK(watch(room))
		pass(3 * grace)
		ada.Has(room, `{"status":"playing","seats":{"a":{"away":null},"b":{"away":true,"forfeit_in":null}}}`)
	})
}

func TestTheClockRunsOnlyWhileTheOpponentIsPresent(t *testing.T) {
	scenario(t, func(_ *testing.T, s *server) {
		ada, bo, room := s.match()
		cy := s.spectator(room)
		bo.Drop()
		pass(grace - time.Second)
		ada.OK(unwatch(room))
		pass(3 * grace)
		cy.Has(room, `{"winner":null,"seats":{"a":{"away":true,"forfeit_in":null},"b":{"away":true,"forfeit_in":null}}}`)

		ada.OK(watch(room))
		ada.Has(room, countdown, 40)
		pass(grace)
		cy.Has(room, `{"status":"over","winner":"a"}`)
	})
}

func TestReloadingWhileTheOldSocketLingersStartsNoClock(t *testing.T) {
	for way, end := range map[string]func(*tab){"it closes": (*tab).Drop, "it times out": func(*tab) {}} {
		t.Run(way, func(t *testing.T) {
			scenario(t, func(t *testing.T, s *server) {
				ada, old, room := s.match()
				old.OK(pick(room, 1, "spock"))
				old.Stall()
				bo := old.NewTab()
				bo.OK(watch(room))
				bo.Has(room, `{"you":"b","seats":{"b":{"id":%q}},"state":{"pick":"spock"}}`, old.ID)

				assert.Empty(t, ada.During(func() {
					end(old)
					pass(3 * grace)
				}))
				ada.Has(room, bothPresent)
				ada.OK(watch("lobby"))
				ada.Sees("lobby", `{"online":2,"players":{%q:{"name":"Bo"}}}`, bo.ID)
			})
		})
	}
}

func TestLeavingForfeitsAndRulesOutARematch(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		ada, bo, room := s.match()
		boAgain := bo.NewTab()
		bo.OK(leave(room))
		bo.Sees("me", `{"rooms":{}}`)
		boAgain.Sees("me", `{"rooms":{}}`)
		ada.Sees(room, `{"status":"over","winner":"a","seats":{"b":{"name":"Bo","left":true,"forfeit_in":null}}}`)
		ada.Sees("me", `{"rooms":{%q:{"over":true}}}`, room)
		ada.Refused("not_allowed", start(room))
		assert.Empty(t, bo.During(func() { ada.OK(name("Grace")) }), "leaving unwatches")
	})
}

func TestLeavingAFinishedMatchKeepsItsResult(t *testing.T) {
	scenario(t, func(_ *testing.T, s *server) {
		ada, bo, room := s.match()
		winRounds(3, room, bo, ada)
		bo.OK(start(room))
		bo.OK(leave(room))
		ada.Sees(room, `{"status":"over","winner":"b","seats":{"b":{"left":true,"rematch":null}}}`)
		ada.Refused("not_allowed", start(room))
	})
}

func TestLeavingNeedsNoWatch(t *testing.T) {
	scenario(t, func(_ *testing.T, s *server) {
		ada, bo, room := s.match()
		bo.NewTab().OK(leave(room))
		ada.Sees(room, `{"status":"over","winner":"a"}`)
		bo.Refused("not_allowed", pick(room, 1, "rock"))
	})
}

func TestLeavingAnOpponentWhoNeverCameHasNoWinner(t *testing.T) {
	scenario(t, func(_ *testing.T, s *server) {
		ada, bo := s.Player("Ada"), s.Player("Bo")
		room := agree(ada, bo)
		ada.OK(watch(room))
		ada.OK(leave(room))
		bo.OK(watch(room))
		bo.Has(room, `{"status":"over","winner":null,"seats":{"a":{"left":true}}}`)
	})
}

func TestOnlyAPickKeptWaitingTwoMinutesMayLeaveWithoutLosing(t *testing.T) {
	scenario(t, func(_ *testing.T, s *server) {
		afterPicking := func(wait time.Duration) (ada, bo *tab, room string) {
			ada, bo, room = s.match()
			pass(s.aLongWhile())
			ada.OK(pick(room, 1, "rock"))
			pass(wait)
			return ada, bo, room
		}
		ada, bo, room := afterPicking(2*time.Minute - instant)
		ada.OK(leave(room))
		bo.Sees(room, `{"status":"over","winner":"b"}`)

		ada, bo, room = afterPicking(2 * time.Minute)
		ada.OK(leave(room))
		bo.Sees(room, `{"status":"over","winner":null}`)

		ada, bo, room = afterPicking(2 * time.Minute)
		bo.OK(leave(room))
		ada.Sees(room, `{"status":"over","winner":"a"}`)

		ada, bo, room = afterPicking(2 * time.Minute)
		bo.OK(pick(room, 1, "rock"))
		ada.OK(pick(room, 2, "rock"))
		ada.OK(leave(room))
		bo.Sees(room, `{"status":"over","winner":"b"}`)
	})
}
