package play_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/engine/rpsls"
	. "github.com/throwdown-games/throwdown/hub/internal/rig"
)

func withClock(seconds int, r Request) Request { return With(r, "options", Object{"clock": seconds}) }

// timedMatch returns a match with a clock, which only Ada watches so far.
func timedMatch(s *Server, seconds int) (ada, bo *Tab, room string) {
	ada, bo = s.Player("Ada"), s.Player("Bo")
	room = bo.OK(Accept(ada.OK(withClock(seconds, Challenge(bo))).Challenge)).Topic
	ada.OK(Watch(room))
	return ada, bo, room
}

// endsIn checks that the round being played ends after exactly d.
func endsIn(d time.Duration, player *Tab, room string) {
	round := player.Int(room, "state.round")
	Pass(d - Instant)
	player.Has(room, `{"deadline_in":1,"state":{"round":%d}}`, round)
	Pass(Instant)
	player.Has(room, `{"state":{"last":{"round":%d,"reason":"Time ran out"}}}`, round)
}

func TestAClockIsOfferedAndLeavesNoTraceWhenItIsOff(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada, bo := s.Player("Ada"), s.Player("Bo")
		ada.OK(Watch("lobby"))
		ada.Has("lobby", `{"games":{"rps":{"options":{"first_to":{"arena":2},"clock":{"default":0,"min":0,"max":600,"arena":10,"off":"no limit"}}}}}`)
		id := ada.OK(Challenge(bo)).Challenge
		assert.Equal(t, id, ada.OK(withClock(0, Challenge(bo))).Challenge)
		assert.Contains(t, bo.OK(Peek(id)).Raw, `"options":{"first_to":3}`)
		ada.Refused("bad_request", withClock(601, Challenge(bo)))
		bo.Sees("me", `{"challenges":{%q:{"options":{"clock":600}}}}`, ada.OK(withClock(600, Challenge(bo))).Challenge)
	})
}

func TestAClockDecidesRoundsAndEndsAMatchThatNobodyPlays(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada, bo, room := timedMatch(s, 20)
		Pass(4 * time.Second)
		bo.OK(Watch(room))
		cy := s.Spectator(room)
		ada.OK(Pick(room, 1, "rock"))
		endsIn(20*time.Second, bo, room)
		cy.Sees(room, `{"deadline_in":20,"state":{"clock":20,"scores":{"a":1,"b":0},"last":{"a":"rock","b":null,"winner":"a"}}}`)
		bo.Refused("stale_round", Pick(room, 1, "paper"))

		endsIn(20*time.Second, bo, room)
		endsIn(20*time.Second, bo, room)
		cy.Sees(room, `{"status":"over","winner":"a","reason":"timeout","deadline_in":null,"state":{"ties":2}}`)
		id := cy.Text(room, "record")
		record := s.Record(id)
		require.NoError(t, record.Verify(rpsls.New()))
		assert.Equal(t, engine.Options{"first_to": 3, "clock": 20}, record.Options)
		assert.Equal(t, cy.Get(room, "state"), lastFrame(s, id)["state"])

		ada.OK(Start(room))
		bo.OK(Start(room))
		endsIn(20*time.Second, bo, room)
	})
}

func TestAClockWaitsTenSecondsAtMostForAPlayerToArrive(t *testing.T) {
	Scenario(t, func(_ *testing.T, s *Server) {
		ada, _, room := timedMatch(s, 8)
		ada.OK(Pick(room, 1, "rock"))
		endsIn(18*time.Second, ada, room)
		endsIn(8*time.Second, ada, room)
	})
}

func TestDowntimeDoesNotCountOnAClock(t *testing.T) {
	Scenario(t, func(_ *testing.T, s *Server) {
		ada, bo, room := timedMatch(s, 20)
		bo.OK(Watch(room))
		Pass(8 * time.Second)
		ada.OK(Pick(room, 1, "rock"))
		s.Stop()
		Pass(time.Hour)
		s.Start()

		ada = ada.NewTab()
		ada.OK(Watch(room))
		Pass(6 * time.Second)
		bo = bo.NewTab()
		bo.OK(Watch(room))
		bo.Has(room, `{"deadline_in":12,"state":{"picked":{"a":true}}}`)
		endsIn(12*time.Second, bo, room)
	})
}

func TestAPlayerWhoIsWithinALongClockCannotBeAbandoned(t *testing.T) {
	Scenario(t, func(_ *testing.T, s *Server) {
		ada, bo, room := timedMatch(s, 600)
		bo.OK(Watch(room))
		ada.OK(Pick(room, 1, "rock"))
		Pass(125 * time.Second)
		ada.OK(Leave(room))
		bo.Sees(room, `{"winner":"b","reason":"forfeit"}`)
	})
}
