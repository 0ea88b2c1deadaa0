package faults_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/throwdown-games/throwdown/hub/internal/rig"
)

const slowWrite = 2 * time.Second

// ticksOnTime checks that a Tetris game changes on each of the next seconds, and that pings are answered at once.
func ticksOnTime(t *testing.T, seconds int, player *Tab) {
	t.Helper()
	for range seconds {
		began := time.Now()
		player.OK(Ping())
		frames := player.During(func() { Pass(time.Second) })
		require.Len(t, frames, 1)
		require.Equal(t, time.Second, frames[0].At.Sub(began))
	}
}

// readiness is the worst status of /readyz, since each node of a cluster answers for itself.
func readiness(s *Server) (status int) {
	for range s.Admins {
		status = max(status, s.Browser().Get("/readyz").Status)
	}
	return status
}

func TestTetrisTicksOnTimeWithASlowDisk(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada := s.Player("Ada")
		room := ada.OK(Open("tetris")).Topic
		s.Disk.Set(Fault{Delay: slowWrite})
		began := time.Now()
		ada.OK(Start(room))
		ticksOnTime(t, 22, ada)
		ada.Has(room, `{"state":{"piece":{"n":2}}}`)
		assert.Equal(t, 22*time.Second, ada.OK(Act(room, "right")).At.Sub(began), "a move during a save")
		assert.Zero(t, s.Metric("tick_lateness_seconds_sum"))
		assert.Equal(t, http.StatusOK, readiness(s))
	})
}

func TestAPickIsNotShownBeforeItIsSaved(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada, bo, room := s.Match()
		Settle()
		s.Disk.Set(Fault{Delay: slowWrite})
		began := time.Now()
		first := ada.Send(Pick(room, 1, "rock"))
		Settle()
		second := bo.Send(Pick(room, 1, "lizard"))
		assert.Equal(t, began, ada.OK(Ping()).At)
		Pass(slowWrite - Instant)
		for _, viewer := range []*Tab{ada, bo, s.Browser().Tab()} {
			viewer.Send(Watch(room))
			Settle()
			viewer.Has(room, `{"state":{"round":1,"pick":null,"picked":{"a":null,"b":null}}}`)
		}
		assert.Equal(t, slowWrite, ada.Answer(first).At.Sub(began))
		assert.Equal(t, 2*slowWrite, bo.Answer(second).At.Sub(began))
		bo.Has(room, `{"state":{"round":2,"scores":{"a":1}}}`)
	})
}

func TestAFailingDiskRefusesWhatMustLastAndRecoversByItself(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada, bo, room := s.Match()
		solo, offer := ada.OK(Open("rps")).Topic, bo.OK(Invite()).Challenge
		ada.OK(Pick(solo, 1, "rock"))
		durable := []Request{Pick(room, 1, "rock"), Restart(solo), Name("Eve"), Open("rpsls"), Challenge(bo), Accept(offer), Leave(room)}
		Settle()
		s.Disk.Set(Fault{Fail: true})
		assert.Empty(t, bo.During(func() {
			frames := ada.During(func() {
				for _, r := range durable {
					ada.Refused("unavailable", r)
				}
			})
			assert.Len(t, frames, len(durable), "errors and nothing else")
		}))
		Pass(time.Minute)
		assert.Equal(t, http.StatusServiceUnavailable, readiness(s))
		assert.Equal(t, http.StatusOK, s.Browser().Get("/healthz").Status)
		assert.Positive(t, s.Metric("store_errors_total"))

		s.Disk.Set(Fault{})
		assert.Empty(t, ada.During(func() { Pass(2 * time.Second) }), "nothing that was refused happens later")
		assert.Equal(t, http.StatusOK, readiness(s))
		for _, r := range durable {
			ada.OK(r)
		}
	})
}

func TestReadinessReturnsWithNoTraffic(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		for range 2 {
			s.Disk.Set(Fault{Fail: true})
			s.Browser().Tab().Refused("unavailable", Name("Ada"))
			Pass(5 * time.Second)
			assert.Equal(t, http.StatusServiceUnavailable, readiness(s))
			s.Disk.Set(Fault{})
			Pass(time.Second)
			assert.Equal(t, http.StatusOK, readiness(s))
		}
	})
}

func TestTetrisStandsStillAtItsNextLandingWithAFailingDiskAndGoesOnAfterwards(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada := s.Player("Ada")
		room := PlayTetris(ada)
		Pass(time.Second)
		s.Disk.Set(Fault{Fail: true})
		Pass(time.Minute)
		ada.Has(room, `{"status":"playing","slowed":true,"state":{"piece":{"n":2}}}`)
		assert.Greater(t, s.Metric("oldest_unsaved_seconds"), 30.0)
		assert.Equal(t, 1, strings.Count(s.Log.String(), "saving has fallen behind"))

		s.Disk.Set(Fault{})
		ada.Sees(room, `{"slowed":null,"state":{"piece":{"n":3}}}`)
		Pass(10 * time.Second)
		assert.Contains(t, s.Log.String(), "saving has caught up")
		DropUntilOver(ada, room)
		require.NoError(t, s.Record(ada.Text(room, "record")).Verify(s.Config.Games[0]))
		assert.Zero(t, s.Metric("oldest_unsaved_seconds"))
	})
}

func TestWhileSavesAreBehindALandingWaitsForItsSaveAndNewGamesAreTurnedAway(t *testing.T) {
	OneMachineScenario(t, CountsPerNode, func(t *testing.T, s *Server) {
		ada, bo, cy := s.Player("Ada"), s.Player("Bo"), s.Player("Cy")
		first := PlayTetris(ada)
		Pass(time.Second)
		second := PlayTetris(bo)
		Pass(time.Second)
		s.Disk.Set(Fault{Delay: 2 * slowWrite})
		ada.SeesWithin(UntilStacked, first, `{"state":{"piece":{"n":2}}}`)
		Pass(2 * time.Second)
		bo.Has(second, `{"slowed":true,"state":{"piece":{"n":1}}}`)
		assert.Contains(t, cy.Refused("unavailable", Open("tetris")).Message, "too busy")
		cy.OK(Watch(first))

		s.Disk.Set(Fault{})
		bo.SeesWithin(2*slowWrite, second, `{"slowed":null,"state":{"piece":{"n":2}}}`)
		Pass(time.Second)
		PlayTetris(cy)
	})
}

func TestAVisitorCostsNoWrite(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada := s.Player("Ada")
		room, offer := ada.OK(Open("rps")).Topic, ada.OK(Invite()).Challenge
		Settle()
		before := s.Disk.Writes.Load()
		browser := s.Browser()
		browser.Get("/")
		browser.Get("/join/" + offer)
		for range 2 {
			visitor := browser.Tab()
			for _, r := range []Request{Ping(), Watch("lobby"), Watch(room), Find("A"), Peek(offer), Unwatch(room)} {
				visitor.OK(r)
			}
			visitor.Refused("not_allowed", Leave(room))
			visitor.Refused("bad_name", Name(" "))
			Pass(2 * time.Minute)
			visitor.Close()
		}
		s.Restart()
		assert.Equal(t, before, s.Disk.Writes.Load())
	})
}

func TestAnEndlessGameDoesNotGrow(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada := s.Player("Ada")
		room := ada.OK(Open("rpsls")).Topic
		var sizes []int
		for round := 1; round <= 150; round++ {
			ada.OK(Pick(room, round, "rock"))
			sizes = append(sizes, len(s.Stored("room."+room)))
		}
		assert.InDelta(t, slices.Max(sizes[:50]), slices.Max(sizes[100:]), 100, "less than a byte a round, with the picks since a snapshot")
	})
}
