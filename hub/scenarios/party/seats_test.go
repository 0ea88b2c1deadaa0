package party_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/throwdown-games/throwdown/hub/internal/rig"
	"github.com/throwdown-games/throwdown/hub/internal/rig/party"
)

// threeTabs returns tabs of one player that watch a room: on a cluster, one on each node.
func threeTabs(player *Tab, room string) (tabs []*Tab) {
	for range NodeCount {
		tab := player.NewTab()
		tab.OK(Watch(room))
		tabs = append(tabs, tab)
	}
	return tabs
}

// allSee checks some tabs against a pattern, and against the state that a new one is sent.
func allSee(t *testing.T, tabs []*Tab, room, pattern string) {
	t.Helper()
	Pass(time.Second) // for the count of watchers
	fresh := tabs[0].NewTab()
	defer fresh.Close()
	fresh.OK(Watch(room))
	for _, tab := range tabs {
		tab.Has(room, "%s", pattern)
		require.JSONEq(t, fresh.View(room), tab.View(room))
	}
}

func TestEveryTabFollowsItsPlayerIntoASeatToAnotherLetterAndOut(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		table, di := s.Table("party"), s.Player("Di")
		ada, room := table.Ada, table.Room
		tabs, spectators := threeTabs(di, room), threeTabs(s.Player("Eve"), room)
		di.OK(Accept(table.Invite))
		allSee(t, tabs, room, `{"you":"d","watchers":1}`)
		ada.OK(Kick(room, table.Bo.ID))
		allSee(t, tabs, room, `{"you":"c","watchers":2}`)
		ada.OK(Start(room))
		table.Cy.OK(Leave(room))
		table.Win(tabs[1])
		allSee(t, tabs, room, `{"you":"c","winner":"c"}`)

		ada.OK(Start(room))
		allSee(t, tabs, room, `{"you":"b","status":"playing"}`)
		assert.Contains(t, tabs[2].Text(room, "state.card"), "card-b-")
		table.Win(ada)
		ada.OK(Kick(room, di.ID))
		ada.OK(AddBot(room))
		ada.OK(Start(room))
		allSee(t, tabs, room, `{"you":null,"invite":null,"state":{"card":null},"watchers":3}`)
		allSee(t, spectators, room, tabs[0].View(room))
		for _, tab := range append(spectators, table.Bo) {
			assert.NotContains(t, Joined(tab.Frames()), "card-")
		}
	}, WithParties)
}

func TestOneWhoIsRemovedInMidGameSeesNoMoreOfTheirSeat(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		table := s.Playing("arena")
		room, di := table.Room, s.Player("Di")
		removed, newcomers := threeTabs(table.Bo, room), threeTabs(di, room)
		table.Ada.OK(Kick(room, table.Bo.ID))
		allSee(t, removed, room, `{"status":"playing","invite":null,"seats":{"b":{"left":true}},"state":{"card":null}}`)
		table.Bo.Refused("not_allowed", Act(room, "score"))
		table.Bo.Has("me", `{"rooms":{}}`)

		di.OK(Accept(table.Invite))
		allSee(t, newcomers, room, `{"you":"b","seats":{"b":{"name":"Di","left":null}}}`)
		first := newcomers[0].Text(room, "state.card")
		newcomers[0].OK(Act(room, "draw"))
		allSee(t, removed, room, `{"you":null,"state":{"card":null}}`)
		for _, tab := range removed {
			assert.NotContains(t, Joined(tab.Frames()), first)
			assert.Equal(t, []string{`{"drawer":"b"}`}, Events(tab.Frames()))
		}
		table.Seat(s.Player("Eve")).Has(room, `{"you":"d","state":{"points":{"d":0}}}`)
		table.Win(newcomers[0])
		record := s.Record(table.Ada.Text(room, "record"))
		require.NoError(t, record.Verify(party.Arena()))
		assert.Equal(t, 3, record.Seats)
		assert.Equal(t, "Di", record.Players["b"].Name)
	}, WithParties)
}

func TestOneWhoHasForfeitedComesBackIntoAGameThatTakesPlayers(t *testing.T) {
	Scenario(t, func(_ *testing.T, s *Server) {
		table := s.Playing("arena")
		bo, room := table.Bo, table.Room
		bo.OK(Leave(room))
		table.Ada.Sees(room, `{"state":{"points":{"b":-1}}}`)
		table.Seat(bo).Has(room, `{"you":"b","seats":{"b":{"left":null,"out":null}},"state":{"points":{"b":0}}}`)
		bo.Has("me", `{"rooms":{%q:{"game":"arena","ready":null}}}`, room)
	}, WithParties)
}
