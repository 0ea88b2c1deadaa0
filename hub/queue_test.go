package hub_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func queueFor(game string) request { return request{"op": "queue", "game": game} }

func TestTheQueuePairsPlayersOfTheSameGame(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		ada, bo, cy := s.Player("Ada"), s.Player("Bo"), s.Player("Cy")
		ada.Refused("bad_request", queueFor("tetris"))
		ada.OK(queueFor("rpsls"))
		ada.NewTab().OK(queueFor("rpsls"))
		cy.OK(queueFor("rps"))
		ada.Has("me", `{"queue":"rpsls","rooms":{}}`)

		bo.OK(queueFor("rpsls"))
		room := bo.Keys("me", "rooms")[0]
		ada.Sees("me", `{"queue":null,"rooms":{%q:{"game":"rpsls","players":{%q:{"name":"Bo"}}}}}`, room, bo.ID)
		cy.Has("me", `{"queue":"rps","rooms":{}}`)
		ada.OK(watch(room))
		assert.Equal(t, "a", ada.Text(room, "you"))
	})
}

func TestUnqueueAndGoingOfflineEndTheWait(t *testing.T) {
	scenario(t, func(_ *testing.T, s *server) {
		ada, bo, cy := s.Player("Ada"), s.Player("Bo"), s.Player("Cy")
		ada.OK(queueFor("rpsls"))
		ada.OK(request{"op": "unqueue", "game": "rpsls"})
		ada.Has("me", `{"queue":null}`)
		bo.OK(queueFor("rpsls"))
		bo.Close()
		settle()
		cy.OK(queueFor("rpsls"))
		cy.Has("me", `{"queue":"rpsls","rooms":{}}`)
	})
}

func TestItIsTooLateToUnqueueOnceTheMatchIsBeingMade(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		ada, bo := s.Player("Ada"), s.Player("Bo")
		ada.OK(queueFor("rpsls"))
		s.disk.set(fault{delay: time.Second})
		paired := bo.Send(queueFor("rpsls"))
		settle()
		ada.Refused("not_allowed", request{"op": "unqueue"})
		ada.Refused("not_allowed", queueFor("rps"))
		bo.Answer(paired)
		settle()
		assert.Len(t, ada.Keys("me", "rooms"), 1)
		s.disk.set(fault{})
	})
}

func TestAPlayerWhoReachesTheLimitOnMatchesLeavesTheQueue(t *testing.T) {
	scenario(t, func(_ *testing.T, s *server) {
		ada := s.Player("Ada")
		ada.OK(queueFor("rpsls"))
		for range 10 {
			agree(ada, s.Player("Bo"))
		}
		ada.Sees("me", `{"queue":null}`)
	})
}
