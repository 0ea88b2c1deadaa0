package arena_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	. "github.com/throwdown-games/throwdown/hub/internal/rig"
)

func TestATournamentFromItsCodeToItsPodium(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		e := newEvent(s, hostOf("rpsls", 30))
		e.host.Is(e.id, `{"game":"rpsls","options":{"clock":10,"first_to":2},"title":"Friday night","host":%q,"code":%q,
			"status":"ready","seconds":30,"ends_in":30,"players":0,"matches":0,"standings":{}}`, e.host.ID, e.code)
		e.host.Has("me", `{"tournaments":{%q:{"game":"rpsls","title":"Friday night","host":true}}}`, e.id)
		ada, bo := e.entrant("Ada"), s.Player("Bo")
		typed := " " + strings.ToLower(e.code[:3]+" - "+e.code[3:]) + "\r\n"
		assert.Equal(t, e.id, bo.OK(Request{"op": "peek", "code": typed}).Topic)
		bo.OK(enter(typed))
		bo.Has(e.id, `{"players":2,"standings":{%q:{"name":"Bo","points":0,"place":2,"state":"waiting"}}}`, bo.ID)
		bo.Has("me", `{"tournaments":{%q:{"host":null,"over":null}}}`, e.id)

		e.start()
		first := e.seat(ada, bo)
		ada.Has(first, `{"tournament":%q,"state":{"clock":10}}`, e.id)
		e.host.Has(e.id, `{"status":"playing","ends_in":28,"matches":1,"featured":%q}`, first)
		cy := e.entrant("Cy")
		WinRounds(2, first, bo, ada)
		ada.Refused("not_allowed", Start(first))
		Pass(soon)
		bo.Has(e.id, `{"last":{"room":%q,"points":2},"standings":{%q:{"points":2,"place":1,"wins":1,"played":1}}}`, first, bo.ID)
		ada.Has(e.id, `{"match":null,"standings":{%q:{"state":"waiting"}}}`, ada.ID)
		second := e.seat(bo, cy)

		ada.OK(Leave(e.id))
		ada.Has(e.id, `{"standings":{%q:{"state":"break"}}}`, ada.ID)
		e.host.OK(finish(e.id))
		e.host.Has(e.id, `{"status":"playing","ends_in":0,"closes_in":30}`)
		WinRounds(2, second, cy, bo)
		Pass(soon)
		ada.Has(e.id, `{"status":"over","matches":0,"closes_in":null}`)
		ada.Has("me", `{"tournaments":{%q:{"over":true}}}`, e.id)
		csv := s.Browser().Get("/api/tournaments/" + e.id + "/standings.csv")
		assert.Equal(t, "\uFEFFplace,name,points,played,wins\r\n1,Bo,2,2,1\r\n2,Cy,2,1,1\r\n3,Ada,0,1,0\r\n", csv.Body)
		assert.Equal(t, "text/csv; charset=utf-8", csv.Header.Get("Content-Type"))
		s.Player("Late").Refused("not_allowed", enter(e.code))
	})
}

func TestAMatchThatOutlastsTheOvertimeIsEndedAndGivesNothing(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		e := newEvent(s, With(hostOf("rpsls", 5), "options", Object{"clock": 0}))
		ada, bo := e.entrant("Ada"), e.entrant("Bo")
		e.start()
		room := e.seat(ada, bo)
		Pass(32 * time.Second)
		ada.Has(room, `{"status":"playing"}`)
		Pass(2 * soon)
		ada.Has(room, `{"status":"over","reason":"abandoned"}`)
		ada.Has(e.id, `{"status":"over"}`)
		assert.Equal(t, []int{0, 0}, e.points())
	})
}

func TestAPlayerWhoNeverComesForfeitsAndIsNotPairedUntilTheyReturn(t *testing.T) {
	Scenario(t, func(_ *testing.T, s *Server) {
		e := newEvent(s, With(hostOf("rpsls", 600), "options", Object{"clock": 0}))
		ada, bo := e.entrant("Ada"), e.entrant("Bo")
		e.start()
		bo.Close()
		room := e.seat(ada)
		ada.Has(room, `{"may_abandon":null}`)
		Pass(Grace + 2*soon)
		ada.Has(e.id, `{"match":null,"standings":{%q:{"points":2,"state":"waiting"},%q:{"state":"away"}}}`, ada.ID, bo.ID)
		bo = e.back(bo)
		Pass(soon)
		e.seat(ada, bo)
	})
}

func TestAPlayerWhoseLinkIsDeadCountsAsAway(t *testing.T) {
	Scenario(t, func(_ *testing.T, s *Server) {
		e := newEvent(s, hostOf("rpsls", 600))
		ada := e.entrant("Ada")
		ada.Stall()
		e.host.SeesWithin(time.Minute, e.id, `{"standings":{%q:{"state":"away"}}}`, ada.ID)
		ada.Resume()
	})
}

func TestTheHostRemovesAPlayerAndResetsAName(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		e, ada, bo, room := duel(s)
		reset := Request{"op": "reset_name", "topic": e.id, "player": ada.ID}
		for _, r := range []Request{Start(e.id), finish(e.id), Kick(e.id, ada.ID), reset, Act(e.id, "rock")} {
			bo.Refused("not_allowed", r)
		}
		elsewhere := e.back(e.host)
		elsewhere.OK(Kick(e.id, bo.ID))
		Pass(soon)
		ada.Has(room, `{"status":"over","reason":"forfeit"}`)
		ada.Has(e.id, `{"players":1,"standings":{%q:{"points":2},%q:null}}`, ada.ID, bo.ID)
		bo.Has(e.id, `{"removed":true}`)
		bo.Has("me", `{"tournaments":null}`)
		bo.Refused("not_allowed", enter(e.code))

		ada.OK(Name("Rude"))
		e.host.Sees(e.id, `{"standings":{%q:{"name":"Rude"}}}`, ada.ID)
		e.host.OK(reset)
		Settle()
		generated := ada.Text("me", "name")
		assert.NotEqual(t, "Rude", generated)
		ada.OK(Name("Ruder"))
		Pass(soon)
		assert.Equal(t, generated, e.standings()[0].Name)
		e.host.Refused("not_found", With(reset, "player", e.host.ID))
	})
}

func TestAResetNameStaysOutOfLaterMatchesWhichCanBeFeatured(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		e := newEvent(s, hostOf("rpsls", 60))
		ada, bo := e.entrant("Rude"), e.entrant("Bo")
		ada.OK(Leave(e.id))
		e.host.OK(Request{"op": "reset_name", "topic": e.id, "player": ada.ID})
		ada.OK(enter(e.code))
		e.start()
		room := e.seat(ada, bo)
		generated := e.host.Text(e.id, "standings."+ada.ID+".name")
		assert.NotEqual(t, "Rude", generated)
		e.host.Has(e.id, `{"featured":%q}`, room)
		seat := ada.Text(room, "you")
		bo.Has(room, `{"seats":{%q:{"name":%q}}}`, seat, generated)

		ada.OK(Name("Ruder"))
		Pass(soon)
		bo.Has(room, `{"seats":{%q:{"name":%q}}}`, seat, generated)
		bo.Has("me", `{"rooms":{%q:{"players":{%q:{"name":%q}}}}}`, room, ada.ID, generated)

		ada.OK(Request{"op": "forget"})
		Pass(soon)
		bo.Has(room, `{"seats":{%q:{"name":"Deleted player"}}}`, seat)
	})
}

func TestAHostCannotRenameOneWhoNoLongerTakesPart(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		e := newEvent(s, hostOf("rpsls", 60))
		ada, bo := e.entrant("Ada"), e.entrant("Bo")
		ada.OK(Leave(e.id))
		e.host.OK(Request{"op": "reset_name", "topic": e.id, "player": ada.ID})
		e.host.OK(finish(e.id))
		e.host.OK(Request{"op": "reset_name", "topic": e.id, "player": bo.ID})
		Pass(soon)
		ada.Has("me", `{"name":"Ada"}`)
		bo.Has("me", `{"name":"Bo"}`)
		assert.NotEqual(t, "Ada", e.standings()[0].Name)
		assert.NotEqual(t, "Bo", e.standings()[1].Name)
	})
}

func TestAThirdPartysGameIsPlayedInGroupsAndScoredByRank(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		e := newEvent(s, hostOf("party", 60))
		var players []*Tab
		for _, name := range []string{"Ada", "Bo", "Cy", "Di", "Ed"} {
			players = append(players, e.entrant(name))
		}
		e.start()
		trio := e.seat(players[:3]...)
		e.seat(players[3:]...)
		players[0].OK(Act(trio, "score"))
		Table{Room: trio}.Win(players[2])
		Pass(soon)
		assert.Equal(t, []int{4, 2, 0, 0, 0}, e.points())
		assert.Equal(t, "Cy", e.standings()[0].Name)
	}, WithParties)
}
