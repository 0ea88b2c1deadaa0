package social_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	. "github.com/throwdown-games/throwdown/hub/internal/rig"
)

func TestTheQueuePairsPlayersOfTheSameGame(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada, bo, cy := s.Player("Ada"), s.Player("Bo"), s.Player("Cy")
		ada.Refused("bad_request", QueueFor("tetris"))
		ada.OK(QueueFor("rpsls"))
		ada.NewTab().OK(QueueFor("rpsls"))
		cy.OK(QueueFor("rps"))
		ada.Has("me", `{"queue":"rpsls","rooms":{}}`)

		bo.OK(QueueFor("rpsls"))
		room := bo.Keys("me", "rooms")[0]
		ada.Sees("me", `{"queue":null,"rooms":{%q:{"game":"rpsls","players":{%q:{"name":"Bo"}}}}}`, room, bo.ID)
		cy.Has("me", `{"queue":"rps","rooms":{}}`)
		ada.OK(Watch(room))
		assert.Equal(t, "a", ada.Text(room, "you"))
	})
}

func TestUnqueueAndGoingOfflineEndTheWait(t *testing.T) {
	Scenario(t, func(_ *testing.T, s *Server) {
		ada, bo, cy := s.Player("Ada"), s.Player("Bo"), s.Player("Cy")
		ada.OK(QueueFor("rpsls"))
		ada.OK(Request{"op": "unqueue", "game": "rpsls"})
		ada.Has("me", `{"queue":null}`)
		bo.OK(QueueFor("rpsls"))
		bo.Close()
		Settle()
		cy.OK(QueueFor("rpsls"))
		cy.Has("me", `{"queue":"rpsls","rooms":{}}`)
	})
}

func TestItIsTooLateToUnqueueOnceTheMatchIsBeingMade(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada, bo := s.Player("Ada"), s.Player("Bo")
		ada.OK(QueueFor("rpsls"))
		s.Disk.Set(Fault{Delay: time.Second})
		paired := bo.Send(QueueFor("rpsls"))
		Settle()
		ada.Refused("not_allowed", Request{"op": "unqueue"})
		ada.Refused("not_allowed", QueueFor("rps"))
		bo.Answer(paired)
		Settle()
		assert.Len(t, ada.Keys("me", "rooms"), 1)
		s.Disk.Set(Fault{})
	})
}

func TestAPlayerWhoReachesTheLimitOnMatchesLeavesTheQueue(t *testing.T) {
	Scenario(t, func(_ *testing.T, s *Server) {
		ada := s.Player("Ada")
		ada.OK(QueueFor("rpsls"))
		for range 10 {
			Agree(ada, s.Player("Bo"))
		}
		ada.Sees("me", `{"queue":null}`)
	})
}
