package hub_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestASpectatorJoinsInMidGameSeesTheEndAndStays(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		ada := s.Player("Ada")
		room := playTetris(ada)
		pass(25 * time.Second)
		ada.OK(act(room, "down"))

		bo := s.spectator(room)
		bo.Has(room, `{"game":"tetris","status":"playing","you":null,"seats":{"a":{"id":%q,"name":"Ada"}}}`, ada.ID)
		assert.Equal(t, ada.Get(room, "state"), bo.Get(room, "state"))
		bo.Has("me", `{"rooms":{}}`)

		bo.SeesWithin(untilStacked, room, `{"status":"over"}`)
		ada.Sees(room, `{"status":"over"}`)
		assert.Equal(t, ada.Get(room, "state"), bo.Get(room, "state"))
		pass(time.Minute)
		ada.OK(start(room))
		bo.Sees(room, `{"status":"playing","state":{"rows":%s,"piece":{"n":1}}}`, emptyRows())
	})
}

func TestASpectatorCannotPlayEvenKnowingThePlayersID(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		ada, _, match := s.match()
		solo, ready := playTetris(ada), s.Player("Cy").OK(open("tetris")).Topic
		spectator, stranger := s.spectator(solo), s.Player("Stranger")
		spectator.OK(watch(match))
		spectator.OK(watch(ready))
		pass(time.Second)

		assert.Empty(t, ada.During(func() {
			for _, r := range []request{
				act(solo, "right"), restart(solo), leave(solo), start(ready), pick(match, 1, "rock"), start(match), leave(match),
			} {
				r["player"], r["seat"] = ada.ID, "a"
				spectator.Refused("not_allowed", r)
				stranger.Refused("not_allowed", r)
			}
		}))
	})
}

func TestWatchersAreDistinctSpectators(t *testing.T) {
	scenario(t, func(_ *testing.T, s *server) {
		ada := s.Player("Ada")
		room := ada.OK(open("tetris")).Topic
		ada.NewTab().OK(watch(room))
		bo, cy := s.spectator(room), s.spectator(room)
		boAgain := bo.NewTab()
		boAgain.OK(watch(room))
		cy.OK(watch(room))
		pass(time.Second)
		ada.Has(room, `{"watchers":2}`)
		cy.Has(room, `{"watchers":2}`)

		bo.Drop()
		cy.OK(unwatch(room))
		pass(time.Second)
		ada.Has(room, `{"watchers":1}`)
		boAgain.Close()
		pass(time.Second)
		ada.Has(room, `{"watchers":0}`)
	})
}

func TestASpectatorFollowsAMatchThroughItsRematch(t *testing.T) {
	scenario(t, func(_ *testing.T, s *server) {
		ada, bo, room := s.match()
		winRounds(2, room, bo, ada)
		cy := s.spectator(room)
		cy.Has(room, `{"you":null,"state":{"round":3,"scores":{"a":0,"b":2}}}`)
		winRounds(1, room, bo, ada)
		cy.Sees(room, `{"status":"over","winner":"b","watchers":1}`)
		ada.OK(start(room))
		bo.OK(start(room))
		cy.Sees(room, `{"status":"playing","winner":null,"state":{"round":1}}`)
	})
}
