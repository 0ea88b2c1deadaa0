package arena_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/throwdown-games/throwdown/hub"
	. "github.com/throwdown-games/throwdown/hub/internal/rig"
)

func TestAResultCountsOnceWhateverBecomesOfTheSave(t *testing.T) {
	for name, fault := range map[string]Fault{"refused": {Fail: true}, "written but reported as failed": {Lie: true}} {
		for how, recoverFrom := range map[string]func(*Server){"the store recovers": func(*Server) {}, "the server restarts": (*Server).Restart} {
			t.Run(name+", and "+how, func(t *testing.T) {
				Scenario(t, func(t *testing.T, s *Server) {
					e, ada, bo, room := duel(s)
					ada.OK(Leave(e.id))
					s.Disk.Set(Fault{Keys: "tournament.", Fail: fault.Fail, Lie: fault.Lie})
					WinRounds(2, room, ada, bo)
					Pass(soon)
					assert.Equal(t, []int{0, 0}, e.points(), "what is not known to be saved is not shown")
					assert.Equal(t, "unavailable", bo.DoWithin(soon, Leave(e.id)).Code)
					s.Disk.Set(Fault{})
					recoverFrom(s)
					e.back(bo)
					Pass(6 * soon)
					assert.Equal(t, []int{2, 0}, e.points())
				})
			})
		}
	}
}

func TestAResultThatItsRoomTakesBackDoesNotCount(t *testing.T) {
	Scenario(t, func(_ *testing.T, s *Server) {
		e, ada, bo, room := duel(s)
		WinRounds(1, room, ada, bo)
		bo.OK(Pick(room, 2, "lizard"))
		s.Disk.Set(Fault{Keys: "room.", Lie: true})
		for range 30 { // so that the store holds her win whenever the tournament looks
			ada.Refused("unavailable", Pick(room, 2, "rock"))
			Pass(400 * time.Millisecond)
		}
		s.Disk.Set(Fault{})
		ada.OK(Pick(room, 2, "paper"))
		Settle()
		WinRounds(1, room, bo, ada)
		Pass(soon)
		bo.Has(e.id, `{"standings":{%q:{"points":2},%q:{"points":0}}}`, bo.ID, ada.ID)
	})
}

func TestAMatchThatWasPairedIsStartedAfterARestart(t *testing.T) {
	Scenario(t, func(_ *testing.T, s *Server) {
		e := newEvent(s, hostOf("rpsls", 60))
		ada, bo := e.entrant("Ada"), e.entrant("Bo")
		s.Disk.Set(Fault{Keys: "room.", Fail: true})
		e.start()
		room := ada.Text(e.id, "match")
		s.Stop()
		s.Disk.Set(Fault{})
		s.Start()
		ada, bo = e.back(ada), e.back(bo)
		Pass(soon)
		ada.Has(e.id, `{"match":%q}`, room)
		e.seat(ada, bo)
	})
}

func TestADamagedMatchGivesNothingAndFreesItsPlayers(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		e, ada, bo, room := duel(s)
		s.Spoil("room."+room, `"seats":[`, `"seats":`)
		Pass(6 * soon)
		assert.NotEqual(t, room, e.seat(ada, bo))
		assert.Equal(t, []int{0, 0}, e.points())
	})
}

func TestAnotherNodeTakesOverFromOneThatIsCutOff(t *testing.T) {
	ClusterScenario(t, func(t *testing.T, c *Nodes) {
		e := &event{Server: c.Server, host: c.PlayerOn(0, "Host")}
		made := e.host.OK(hostOf("rpsls", 600))
		e.id, e.code = made.Topic, made.Code
		ada, bo := c.PlayerOn(1, "Ada"), c.PlayerOn(2, "Bo")
		ada.OK(enter(e.code))
		bo.OK(enter(e.code))
		e.start()
		room := e.seat(ada, bo)
		assert.Contains(t, c.Stored("tournament."+e.id), c.Node[0].Name)

		c.Node[0].Cut()
		WinRounds(2, room, ada, bo)
		ada.SeesWithin(15*time.Second, e.id, `{"standings":{%q:{"points":2}}}`, ada.ID)
		c.Node[0].Mend()
		Pass(soon)
		WinRounds(2, e.seat(ada, bo), ada, bo)
		e.host.SeesWithin(15*time.Second, e.id, `{"standings":{%q:{"points":4,"played":2}}}`, ada.ID)
		assert.Equal(t, []int{4, 0}, e.points())
	})
}

func TestATournamentEndsUnwatchedAndExpiresWithTheRecords(t *testing.T) {
	OneMachineScenario(t, TakesLong, func(t *testing.T, s *Server) {
		e, waiting := newEvent(s, hostOf("rpsls", 60)), newEvent(s, hostOf("rpsls", 60))
		e.start()
		s.Restart()
		host := e.host.NewTab()
		Pass(2 * time.Minute)
		host.Has("me", `{"tournaments":{%q:{"over":true}}}`, e.id)
		host.OK(Watch(e.id))
		host.Sees(e.id, `{"status":"over"}`)
		host.OK(Unwatch(e.id))
		Pass(3 * time.Hour)
		host.Has("me", `{"tournaments":null}`)
		host.Refused("not_found", Watch(e.id))
		host.Refused("not_found", enter(e.code))
		host.OK(enter(waiting.code))

		s.Stop()
		_, err := hub.CheckStore(t.Context(), s.Config.DataDir+"/throwdown.db", func(fault error) { t.Error(fault) })
		assert.NoError(t, err)
	}, Retention(time.Hour))
}
