package play_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	. "github.com/throwdown-games/throwdown/hub/internal/rig"
)

func TestASpectatorJoinsInMidGameSeesTheEndAndStays(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada := s.Player("Ada")
		room := PlayTetris(ada)
		Pass(25 * time.Second)
		ada.OK(Act(room, "down"))

		bo := s.Spectator(room)
		bo.Has(room, `{"game":"tetris","status":"playing","you":null,"seats":{"a":{"id":%q,"name":"Ada"}}}`, ada.ID)
		assert.Equal(t, ada.Get(room, "state"), bo.Get(room, "state"))
		bo.Has("me", `{"rooms":{}}`)

		bo.SeesWithin(UntilStacked, room, `{"status":"over"}`)
		ada.Sees(room, `{"status":"over"}`)
		assert.Equal(t, ada.Get(room, "state"), bo.Get(room, "state"))
		Pass(time.Minute)
		ada.OK(Start(room))
		bo.Sees(room, `{"status":"playing","state":{"rows":%s,"piece":{"n":1}}}`, emptyRows())
	})
}

func TestASpectatorCannotPlayEvenKnowingThePlayersID(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada, _, match := s.Match()
		solo, ready := PlayTetris(ada), s.Player("Cy").OK(Open("tetris")).Topic
		spectator, stranger := s.Spectator(solo), s.Player("Stranger")
		spectator.OK(Watch(match))
		spectator.OK(Watch(ready))
		Pass(time.Second)

		assert.Empty(t, ada.During(func() {
			for _, r := range []Request{
				Act(solo, "right"), Restart(solo), Leave(solo), Start(ready), Pick(match, 1, "rock"), Start(match), Leave(match),
			} {
				r["player"], r["seat"] = ada.ID, "a"
				spectator.Refused("not_allowed", r)
				stranger.Refused("not_allowed", r)
			}
		}))
	})
}

func TestWatchersAreDistinctSpectators(t *testing.T) {
	Scenario(t, func(_ *testing.T, s *Server) {
		ada := s.Player("Ada")
		room := ada.OK(Open("tetris")).Topic
		ada.NewTab().OK(Watch(room))
		bo, cy := s.Spectator(room), s.Spectator(room)
		boAgain := bo.NewTab()
		boAgain.OK(Watch(room))
		cy.OK(Watch(room))
		Pass(time.Second)
		ada.Has(room, `{"watchers":2}`)
		cy.Has(room, `{"watchers":2}`)

		bo.Drop()
		cy.OK(Unwatch(room))
		Pass(time.Second)
		ada.Has(room, `{"watchers":1}`)
		boAgain.Close()
		Pass(time.Second)
		ada.Has(room, `{"watchers":0}`)
	})
}

func TestASpectatorFollowsAMatchThroughItsRematch(t *testing.T) {
	Scenario(t, func(_ *testing.T, s *Server) {
		ada, bo, room := s.Match()
		WinRounds(2, room, bo, ada)
		cy := s.Spectator(room)
		cy.Has(room, `{"you":null,"state":{"round":3,"scores":{"a":0,"b":2}}}`)
		WinRounds(1, room, bo, ada)
		cy.Sees(room, `{"status":"over","winner":"b","watchers":1}`)
		ada.OK(Start(room))
		bo.OK(Start(room))
		cy.Sees(room, `{"status":"playing","winner":null,"state":{"round":1}}`)
	})
}
