package hub_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const slowWrite = 2 * time.Second

// ticksOnTime checks that a Tetris game changes on each of the next seconds, and that pings are answered at once.
func ticksOnTime(t *testing.T, seconds int, player *tab) {
	t.Helper()
	for range seconds {
		began := time.Now()
		player.OK(ping())
		frames := player.During(func() { pass(time.Second) })
		require.Len(t, frames, 1)
		require.Equal(t, time.Second, frames[0].At.Sub(began))
	}
}

// readiness is the worst status of /readyz, since each node of a cluster answers for itself.
func (s *server) readiness() (status int) {
	for range s.admins {
		status = max(status, s.Browser().Get("/readyz").Status)
	}
	return status
}

func TestTetrisTicksOnTimeWithASlowDisk(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		ada := s.Player("Ada")
		room := ada.OK(open("tetris")).Topic
		s.disk.set(fault{delay: slowWrite})
		began := time.Now()
		ada.OK(start(room))
		ticksOnTime(t, 22, ada)
		ada.Has(room, `{"state":{"piece":{"n":2}}}`)
		assert.Equal(t, 22*time.Second, ada.OK(act(room, "right")).At.Sub(began), "a move during a save")
		assert.Zero(t, s.metric("tick_lateness_seconds_sum"))
		assert.Equal(t, http.StatusOK, s.readiness())
	})
}

func TestAPickIsNotShownBeforeItIsSaved(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		ada, bo, room := s.match()
		settle()
		s.disk.set(fault{delay: slowWrite})
		began := time.Now()
		first := ada.Send(pick(room, 1, "rock"))
		settle()
		second := bo.Send(pick(room, 1, "lizard"))
		assert.Equal(t, began, ada.OK(ping()).At)
		pass(slowWrite - instant)
		for _, viewer := range []*tab{ada, bo, s.Browser().Tab()} {
			viewer.Send(watch(room))
			settle()
			viewer.Has(room, `{"state":{"round":1,"pick":null,"picked":{"a":null,"b":null}}}`)
		}
		assert.Equal(t, slowWrite, ada.Answer(first).At.Sub(began))
		assert.Equal(t, 2*slowWrite, bo.Answer(second).At.Sub(began))
		bo.Has(room, `{"state":{"round":2,"scores":{"a":1}}}`)
	})
}

func TestAFailingDiskRefusesWhatMustLastAndRecoversByItself(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		ada, bo, room := s.match()
		solo, offer := ada.OK(open("rps")).Topic, bo.OK(invite()).Challenge
		ada.OK(pick(solo, 1, "rock"))
		durable := []request{pick(room, 1, "rock"), restart(solo), name("Eve"), open("rpsls"), challenge(bo), accept(offer), leave(room)}
		settle()
		s.disk.set(fault{fail: true})
		assert.Empty(t, bo.During(func() {
			frames := ada.During(func() {
				for _, r := range durable {
					ada.Refused("unavailable", r)
				}
			})
			assert.Len(t, frames, len(durable), "errors and nothing else")
		}))
		pass(time.Minute)
		assert.Equal(t, http.StatusServiceUnavailable, s.readiness())
		assert.Equal(t, http.StatusOK, s.Browser().Get("/healthz").Status)
		assert.Positive(t, s.metric("store_errors_total"))

		s.disk.set(fault{})
		assert.Empty(t, ada.During(func() { pass(2 * time.Second) }), "nothing that was refused happens later")
		assert.Equal(t, http.StatusOK, s.readiness())
		for _, r := range durable {
			ada.OK(r)
		}
	})
}

func TestReadinessReturnsWithNoTraffic(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		for range 2 {
			s.disk.set(fault{fail: true})
			s.Browser().Tab().Refused("unavailable", name("Ada"))
			pass(5 * time.Second)
			assert.Equal(t, http.StatusServiceUnavailable, s.readiness())
			s.disk.set(fault{})
			pass(time.Second)
			assert.Equal(t, http.StatusOK, s.readiness())
		}
	})
}

func TestTetrisGoesOnWithAFailingDiskAndIsSavedAfterwards(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		ada := s.Player("Ada")
		room := playTetris(ada)
		settle()
		s.disk.set(fault{fail: true})
		ticksOnTime(t, 25, ada)
		ada.SeesWithin(untilStacked, room, `{"status":"over"}`)
		last, id := ada.View(room), ada.Text(room, "record")
		assert.Equal(t, http.StatusServiceUnavailable, s.Browser().Get("/api/records/"+id).Status, "the seed is secret until the end is saved")
		ada.Close()
		pass(5 * time.Minute)

		s.disk.set(fault{})
		pass(time.Minute)
		assert.Zero(t, s.metric("rooms"))
		ada = ada.NewTab()
		ada.OK(watch(room))
		assert.JSONEq(t, last, ada.View(room))
		assert.NoError(t, s.record(id).Verify(s.config.Games[0]))
	})
}

func TestAVisitorCostsNoWrite(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		ada := s.Player("Ada")
		room, offer := ada.OK(open("rps")).Topic, ada.OK(invite()).Challenge
		settle()
		before := s.disk.writes.Load()
		browser := s.Browser()
		browser.Get("/")
		browser.Get("/join/" + offer)
		for range 2 {
			visitor := browser.Tab()
			for _, r := range []request{ping(), watch("lobby"), watch(room), find("A"), peek(offer), unwatch(room)} {
				visitor.OK(r)
			}
			visitor.Refused("not_allowed", leave(room))
			visitor.Refused("bad_name", name(" "))
			pass(2 * time.Minute)
			visitor.Close()
		}
		s.restart()
		assert.Equal(t, before, s.disk.writes.Load())
	})
}

func TestAnEndlessGameDoesNotGrow(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		ada := s.Player("Ada")
		room := ada.OK(open("rpsls")).Topic
		var sizes []int
		for round := 1; round <= 150; round++ {
			ada.OK(pick(room, round, "rock"))
			sizes = append(sizes, len(s.stored("room."+room)))
		}
		assert.InDelta(t, sizes[0], sizes[len(sizes)-1], 100, "less than a byte a round")
	})
}
