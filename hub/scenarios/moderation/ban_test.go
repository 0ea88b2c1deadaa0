package moderation_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/throwdown-games/throwdown/client/wire"
	. "github.com/throwdown-games/throwdown/hub/internal/rig"
)

func TestABanShutsAPlayerOutOfEverythingUntilItIsLifted(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada, bo, room := s.Match()
		tabs := []*Tab{bo, bo.NewTab(), bo.NewTab()}
		cy, di := s.Player("Cy"), s.Player("Di")
		unattended := Agree(bo, di)
		made, received, invite := bo.OK(Challenge(cy)).Challenge, di.OK(Challenge(bo)).Challenge, bo.OK(Invite()).Challenge
		bo.OK(QueueFor("rps"))
		arena := hostArena(cy, ada, bo)
		cy.OK(Watch("lobby"))

		operate(s, banOf(bo), "")
		for _, tab := range tabs {
			assert.Contains(t, tab.Closed(wire.CloseBarred), "banned")
		}
		ada.Sees(room, `{"status":"over","winner":"a","reason":"forfeit"}`)
		di.Sees("me", `{"rooms":{%q:{"result":{"winner":%q,"reason":"forfeit"}}},"challenges":{%q:null}}`, unattended, di.ID, received)
		cy.Sees("me", `{"challenges":{%q:null}}`, made)
		cy.Refused("not_allowed", Accept(invite))
		cy.Sees(arena, `{"standings":{%q:{"name":"Ada"},%q:null}}`, ada.ID, bo.ID)
		cy.OK(QueueFor("rps"))
		cy.Sees("me", `{"queue":"rps"}`)
		cy.SeesWithin(s.LobbyTime(), "lobby", `{"online":3,"players":{%q:null}}`, bo.ID)
		assert.Contains(t, s.Log.String(), `"moderation: banned a player" player=`+bo.ID)

		s.Restart()
		bo.Browser.Get("/") // which gives them no other player
		assert.Contains(t, refusalOf(t, bo.Browser), "banned")
		operate(s, unbanOf(bo), "")
		bo.NewTab().Is("me", `{"id":%q,"name":"Bo","rooms":{},"challenges":{}}`, bo.ID)
		assert.Empty(t, s.Stored("ban."+bo.ID))
	})
}

func TestABanOutlastsTheRetentionTime(t *testing.T) {
	OneMachineScenario(t, TakesLong, func(t *testing.T, s *Server) {
		ada, bo, visitor := s.Player("Ada"), s.Player("Bo"), s.Browser().Tab()
		operate(s, banOf(visitor), "")
		operate(s, deletionOf(bo), "")
		ada.Close()
		Pass(3 * time.Hour)
		assert.Empty(t, s.Stored("player."+ada.ID))
		assert.Contains(t, refusalOf(t, visitor.Browser), "banned")
		assert.Contains(t, refusalOf(t, bo.Browser), "deleted")
	}, Retention(time.Hour))
}

func TestABanThatACrashInterruptsIsFinished(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada, bo, room := s.Match()
		s.Disk.Set(Fault{Fail: true, Keys: "player."})
		assert.Equal(t, http.StatusServiceUnavailable, try(s, banOf(bo), ""))
		s.Stop()
		s.Disk.Set(Fault{})
		s.Start()
		ada.NewTab().SeesWithin(20*time.Second, "me", `{"rooms":{%q:{"result":{"winner":%q}}}}`, room, ada.ID)
		assert.Contains(t, refusalOf(t, bo.Browser), "banned")
	})
}

func TestActionsOnNobodyAreRefused(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		for _, id := range []string{"AAAAAAAAAAAAAAAA", "TAAAAAAAAAAAAAAAA", "lobby", "a.b*"} {
			nobody := &Tab{ID: id}
			for _, route := range []string{banOf(nobody), unbanOf(nobody), deletionOf(nobody), renamingOf(nobody), "POST /api/rooms/" + id + "/end"} {
				assert.Equal(t, http.StatusNotFound, try(s, route, `{"name":"Ada"}`), route)
			}
		}
		assert.NotContains(t, s.Log.String(), "moderation")
	})
}
