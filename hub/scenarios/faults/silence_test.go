package faults_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	. "github.com/throwdown-games/throwdown/hub/internal/rig"
)

func TestTetrisPausesWithinFiveSecondsOfASilentCutAndGoesOnWhenTheLinkDoes(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada := s.Player("Ada")
		room := PlayTetris(ada)
		fan := s.Spectator(room)
		for _, sinceTick := range []time.Duration{Instant, 500 * time.Millisecond, time.Second - Instant} {
			Pass(3*time.Second + sinceTick)
			fan.Has(room, `{"status":"playing"}`)
			ada.OK(Act(room, "right"))
			ada.Stall()
			fan.SeesWithin(5*time.Second, room, `{"status":"paused"}`)
			assert.Empty(t, fan.During(func() { Pass(10 * time.Second) }))

			ada.Resume()
			fan.Sees(room, `{"status":"playing"}`)
			ada.Sees(room, `{"status":"playing","state":{"piece":{"y":%d}}}`, fan.Int(room, "state.piece.y"))
		}
	})
}

func TestAMoveFromALinkThatWasSilentIsPlayed(t *testing.T) {
	Scenario(t, func(_ *testing.T, s *Server) {
		ada := s.Player("Ada")
		room := PlayTetris(ada)
		fan := s.Spectator(room)
		ada.Stall()
		fan.SeesWithin(5*time.Second, room, `{"status":"paused"}`)
		ada.Send(Act(room, "right"))
		fan.Sees(room, `{"status":"playing","state":{"piece":{"x":1}}}`)
	})
}

func TestAMatchDoesNotMindAPlayerWhoReadsOnlyNowAndThen(t *testing.T) {
	Scenario(t, func(_ *testing.T, s *Server) {
		ada, bo, room := s.Match()
		bo.Stall()
		for _, next := range []string{"Ann", "Amy", "Ava"} {
			ada.OK(Name(next))
			Pass(8 * time.Second)
			ada.Has(room, BothPresent)
		}
	})
}

func TestAfterAReconnectTheDeadSocketDoesNotKeepThePlayerPresent(t *testing.T) {
	Scenario(t, func(_ *testing.T, s *Server) {
		ada, dead, room := s.Match()
		dead.Stall()
		bo := dead.NewTab()
		bo.OK(Watch(room))
		Pass(3 * time.Second)
		ada.Has(room, BothPresent)
		bo.Close()
		ada.Sees(room, Countdown, 40)
		dead.Resume()
		ada.Sees(room, BothPresent)
	})
}
