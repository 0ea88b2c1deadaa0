package party_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/throwdown-games/throwdown/hub/internal/rig"
	"github.com/throwdown-games/throwdown/hub/internal/rig/party"
)

func TestTheLobbySaysWhatAGameOfSeveralOffers(t *testing.T) {
	Scenario(t, func(_ *testing.T, s *Server) {
		s.Spectator("lobby").Has("lobby", `{"games":{
			"party":{"seats":4,"min_seats":2,"bots":true,"options":{"goal":{"title":"Length","default":2,"min":1,"max":3,"choices":["Short","Usual","Long"]}}},
			"rpsls":{"min_seats":null,"bots":null,"options":{"first_to":{"default":3,"min":1,"max":99,"choices":null}}}}}`)
	}, WithParties)
}

func TestAnInviteMakesARoomWhoseHostStartsOneGameAfterAnother(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		table := s.Table("party")
		ada, bo, cy, room := table.Ada, table.Bo, table.Cy, table.Room
		spectator := s.Spectator(room)
		bo.Has(room, `{"status":"ready","host":"a","you":"b","invite":%q,"state":{},"seats":{"c":{"name":"Cy","waiting":true}}}`, table.Invite)
		spectator.Has(room, `{"host":"a","you":null,"invite":null}`)
		bo.Has("me", `{"challenges":{},"rooms":{%q:{"game":"party","ready":true,"over":null,"players":{%q:{"name":"Cy"}}}}}`, room, cy.ID)
		assert.Contains(t, spectator.OK(Peek(table.Invite)).Raw, `"options":{"goal":2},"from":{"id":"`+ada.ID+`","name":"Ada"},"status":"open"`)
		assert.Equal(t, room, ada.OK(Accept(table.Invite)).Topic, "accepting again changes nothing")

		ada.OK(AddBot(room))
		ada.Has(room, `{"seats":{"d":{"name":"Bolt","bot":true,"away":null}}}`)
		bot := ada.Text(room, "seats.d.id")
		for _, winner := range []*Tab{bo, cy} {
			ada.OK(Start(room))
			ada.Has(room, `{"status":"playing","ranks":null,"reason":null,"record":null}`)
			cy.Sees("me", `{"rooms":{%q:{"ready":null,"over":null,"result":null,"players":{%q:{"name":"Bolt","bot":true}}}}}`, room, bot)
			ada.OK(Act(room, "score"))
			table.Win(winner)
			seat := winner.Text(room, "you")
			spectator.Has(room, `{"status":"over","reason":"played","winner":%q,"ranks":{%[1]q:1,"a":2,"d":3}}`, seat)
			ada.Sees("me", `{"rooms":{%q:{"over":true,"result":{"winner":%q,"ranks":{%[2]q:1,%q:2,%q:3}}}}}`, room, winner.ID, ada.ID, bot)
			record := s.Record(ada.Text(room, "record"))
			require.NoError(t, record.Verify(party.New()))
			assert.True(t, record.Players["d"].Bot)
		}
	}, WithParties)
}

func TestWhatARoomWithAHostRefuses(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		table := s.Table("party")
		ada, bo, cy, room := table.Ada, table.Bo, table.Cy, table.Room
		di := s.Spectator(room)
		refused := func(tab *Tab, code string, r Request, says string) {
			t.Helper()
			assert.Contains(t, tab.Refused(code, r).Message, says)
		}
		for _, r := range []Request{Start(room), AddBot(room), Kick(room, cy.ID)} {
			refused(bo, "not_allowed", r, "Only the host")
			refused(di, "not_allowed", r, "no seat")
		}
		refused(ada, "bad_request", Kick(room, ""), `needs a "player"`)
		refused(ada, "not_found", Kick(room, di.ID), "not in this room")
		refused(ada, "not_allowed", Kick(room, ada.ID), "Leave instead")
		refused(ada, "not_allowed", Act(room, "score"), "it is ready")
		refused(ada, "bad_request", With(Host("party"), "options", Object{"goal": 4}), "goal")
		for _, topic := range []string{"me", "lobby"} {
			ada.Refused("not_allowed", AddBot(topic))
		}

		ada.OK(AddBot(room))
		refused(ada, "not_allowed", AddBot(room), "full")
		refused(di, "not_allowed", Accept(table.Invite), "full")
		for _, seat := range []string{"d", "c", "b"} {
			ada.OK(Kick(room, ada.Text(room, "seats."+seat+".id")))
		}
		refused(ada, "not_allowed", Start(room), "at least 2 players")
		s.Restart()
		bo = bo.NewTab()
		bo.Sees("me", `{"rooms":{}}`)
		refused(bo, "not_allowed", Accept(table.Invite), "removed you")
	}, WithParties)
}

func TestOnlyThoseWhoAreInTheGameMayMove(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		table := s.Playing("party")
		room, di := table.Room, table.Seat(s.Player("Di"))
		table.Bo.OK(Act(room, "fold"))
		di.Sees(room, `{"status":"playing","you":"d","state":{"card":null},"seats":{"b":{"out":true},"d":{"waiting":true}}}`)
		di.Has("me", `{"rooms":{%q:{"ready":true}}}`, room)
		assert.Contains(t, table.Bo.Refused("not_allowed", Act(room, "score")).Message, "You are out")
		assert.Contains(t, di.Refused("not_allowed", Act(room, "score")).Message, "next game")
		table.Ada.Refused("not_allowed", Start(room))
	}, WithParties)
}

func TestTheHostsRolePassesOnUntilEverybodyHasLeft(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		table := s.Table("party")
		ada, bo, cy, room := table.Ada, table.Bo, table.Cy, table.Room
		ada.OK(Leave(room))
		ada.Has("me", `{"rooms":{}}`)
		bo.Sees(room, `{"you":"a","host":"a"}`)
		bo.Drop()
		Pass(Grace)
		cy.Sees(room, `{"you":"b","host":"b"}`)
		cy.OK(AddBot(room))
		cy.OK(Start(room))
		cy.Has(room, `{"you":"a","host":"a","seats":{"b":{"bot":true},"c":null}}`)
		bo.NewTab().Sees("me", `{"rooms":{}}`)

		cy.OK(Leave(room))
		assert.Contains(t, ada.Refused("not_allowed", Accept(table.Invite)).Message, "Everybody has left")
		peeked := ada.OK(Peek(table.Invite)).Raw
		assert.Contains(t, peeked, `"status":"withdrawn"`)
		assert.NotContains(t, peeked, `"from"`)
	}, WithParties)
}

func TestAPlayerWaitsInAtMostTenRooms(t *testing.T) {
	Scenario(t, func(_ *testing.T, s *Server) {
		ada, invite := s.Player("Ada"), s.Player("Bo").OK(Host("party")).Challenge
		for range 10 {
			ada.OK(Host("party"))
		}
		ada.Refused("not_allowed", Host("party"))
		ada.Refused("not_allowed", Accept(invite))
		ada.OK(Leave(ada.Keys("me", "rooms")[0]))
		ada.OK(Accept(invite))
	}, WithParties)
}

func TestANameTakenOnTheWayIntoARoomShowsThere(t *testing.T) {
	Scenario(t, func(_ *testing.T, s *Server) {
		table, di := s.Table("party"), s.Player("Di")
		di.OK(Accept(table.Ada.OK(Challenge(di)).Challenge)) // so that the room's node knows her name already
		s.Disk.Set(Fault{Delay: time.Second, Keys: "room."})
		di.Send(Accept(table.Invite))
		Settle()
		di.NewTab().OK(Name("Eve"))
		table.Bo.Sees(table.Room, `{"seats":{"d":{"name":"Eve"}}}`)
	}, WithParties)
}
