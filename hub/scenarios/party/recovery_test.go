package party_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/throwdown-games/throwdown/hub/internal/rig"
	"github.com/throwdown-games/throwdown/hub/internal/rig/party"
)

// crash restarts a server from which nothing more reaches the disk.
func crash(s *Server) {
	s.Disk.Set(Fault{Fail: true})
	require.NoError(s.T, s.Hub.Shutdown(context.Background()))
	s.Disk.Set(Fault{})
	s.Start()
}

func comeBack(player *Tab, room string) *Tab {
	tab := player.NewTab()
	tab.OK(Watch(room))
	return tab
}

func TestADroppedLinkStopsNobody(t *testing.T) {
	Scenario(t, func(_ *testing.T, s *Server) {
		table := s.Playing("arena")
		room, card := table.Room, table.Bo.Text(table.Room, "state.card")
		table.Bo.Drop()
		table.Cy.Stall()
		Pass(6 * time.Second)
		table.Ada.Has(room, `{"status":"playing","state":{"frames":120},"seats":{"b":{"away":true,"forfeit_in":34},"c":{"away":true}}}`)
		comeBack(table.Bo, room).Has(room, `{"state":{"frames":120,"card":%q},"seats":{"b":{"away":null}}}`, card)
	}, WithParties)
}

func TestAfterACrashAFastGameGathersItsPlayersAndCountsDown(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		table := s.Playing("arena")
		room := table.Room
		Pass(2500 * time.Millisecond)
		crash(s)
		ada := comeBack(table.Ada, room)
		ada.Has(room, `{"status":"paused","resumes_in":13,"host":"a"}`)
		frames := ada.Int(room, "state.frames")
		assert.InDelta(t, 40, frames, 10, "at most a second is lost")
		comeBack(table.Bo, room)
		Pass(2 * time.Second)
		ada.Refused("not_allowed", Act(room, "score"))
		comeBack(table.Cy, room).Has(room, `{"status":"paused","resumes_in":3}`)
		Pass(3 * time.Second)
		ada.Has(room, `{"status":"playing","resumes_in":null,"state":{"frames":%d}}`, frames)
		table.Win(ada)
		require.NoError(t, s.Record(ada.Text(room, "record")).Verify(party.Arena()))
	}, WithParties)
}

func TestAFastGameOutlivesItsNode(t *testing.T) {
	ClusterScenario(t, func(t *testing.T, c *Nodes) {
		table := c.Playing("arena")
		bo, cy, room := table.Bo, table.Cy, table.Room
		c.Runs(0, room)
		spectator := c.SpectatorOn(1, room)
		bo.OK(Act(room, "draw"))
		card := bo.Text(room, "state.card")
		Pass(2 * time.Second)
		c.Kill(0, table.Ada)
		bo.SeesWithin(10*time.Second, room, `{"status":"paused","you":"b","state":{"card":%q},"seats":{"a":{"away":true},"c":{"away":null}}}`, card)
		c.TabOn(2, table.Ada, room).Has(room, `{"status":"paused","resumes_in":3}`)
		spectator.Sees(room, `{"status":"playing","you":null}`)
		cy.Sees(room, `{"status":"playing"}`)
		table.Win(cy)
		bo.Sees("me", `{"rooms":{%q:{"result":{"winner":%q}}}}`, room, cy.ID)
		assert.Len(t, Events(bo.Frames()), 2, "events came again")
	}, WithParties)
}

func TestACrashTakesBackNoSeatThatWasGivenOrTaken(t *testing.T) {
	Scenario(t, func(_ *testing.T, s *Server) {
		table, di := s.Playing("arena"), s.Player("Di")
		room := table.Room
		s.Disk.Set(Fault{Delay: 6 * time.Second, Keys: "room."})
		di.DoWithin(time.Minute, Accept(table.Invite))
		table.Ada.DoWithin(time.Minute, Kick(room, table.Bo.ID))
		crash(s)
		comeBack(di, room).Has(room, `{"you":"d","seats":{"b":{"left":true}}}`)
	}, WithParties)
}
