package hub_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func quickMatch() request { return request{"op": "queue", "game": "rpsls"} }

// failsAfter sends a request whose first few writes succeed and whose later ones meet f, and then mends the disk.
func (s *server) failsAfter(writes int, f fault, tab *tab, r request) {
	const write = 100 * time.Millisecond
	s.disk.set(fault{delay: write})
	if writes == 0 {
		s.disk.set(f)
	}
	id := tab.Send(r)
	pass(time.Duration(writes)*write - write/2)
	s.disk.set(f)
	assert.Equal(s.t, "unavailable", tab.Answer(id).Code)
	settle()
	s.disk.set(fault{})
}

func TestARenameThatOnlySeemedToFailShowsEverywhere(t *testing.T) {
	scenario(t, func(_ *testing.T, s *server) {
		ada, bo, room := s.match()
		s.failsAfter(0, fault{lie: true}, ada, name("Eve"))
		ada.Sees("me", `{"name":"Eve"}`)
		bo.Sees(room, `{"seats":{"a":{"name":"Eve"}}}`)
		bo.Sees("me", `{"rooms":{%q:{"players":{%q:{"name":"Eve"}}}}}`, room, ada.ID)
	})
}

func TestARenameCutShortByARestartStillReachesOpponents(t *testing.T) {
	scenario(t, func(_ *testing.T, s *server) {
		ada, bo, room := s.match()
		s.disk.set(fault{delay: time.Second})
		ada.OK(name("Eve"))
		s.restart()
		bo.NewTab().Sees("me", `{"rooms":{%q:{"players":{%q:{"name":"Eve"}}}}}`, room, ada.ID)
	})
}

func TestARematchShowsANameTakenWhileTheMatchWasOffTheList(t *testing.T) {
	scenario(t, func(_ *testing.T, s *server) {
		ada, bo, room := s.match()
		winRounds(3, room, ada, bo)
		pass(11 * time.Minute)
		ada.OK(name("Eve"))
		ada.OK(start(room))
		bo.OK(start(room))
		bo.Sees(room, `{"seats":{"a":{"name":"Eve"}}}`)
	})
}

func TestAnAcceptThatOnlySeemedToFailStartsTheMatch(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		ada, bo := s.Player("Ada"), s.Player("Bo")
		s.failsAfter(0, fault{lie: true}, bo, accept(ada.OK(challenge(bo)).Challenge))
		ada.Sees("me", `{"challenges":{}}`)
		assert.Len(t, ada.Keys("me", "rooms"), 1)
	})
}

func TestAHalfWrittenChallengeEndsUpOnBothListsOrOnNeither(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		ada, bo, cy := s.Player("Ada"), s.Player("Bo"), s.Player("Cy")
		s.failsAfter(1, fault{fail: true}, ada, challenge(bo))
		pass(2 * time.Second)
		bo.Has("me", `{"challenges":{}}`)

		s.failsAfter(1, fault{lie: true}, ada, challenge(bo))
		s.failsAfter(2, fault{fail: true}, cy, challenge(bo))
		pass(2 * time.Second)
		require.Len(t, bo.Keys("me", "challenges"), 2)

		s.failsAfter(1, fault{fail: true}, bo, decline(ada.Keys("me", "challenges")[0]))
		ada.Sees("me", `{"challenges":{}}`)
	})
}

func TestAQuickMatchThatIsListedLateEndsTheWait(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		ada, bo := s.Player("Ada"), s.Player("Bo")
		ada.OK(quickMatch())
		s.failsAfter(1, fault{fail: true}, bo, quickMatch())
		pass(2 * time.Second)
		assert.Len(t, ada.Keys("me", "rooms"), 1)
		ada.Has("me", `{"queue":null}`)
	})
}

func TestAPlayerPutBackInTheQueueMeetsOneWhoCameMeanwhile(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		ada, bo, cy := s.Player("Ada"), s.Player("Bo"), s.Player("Cy")
		ada.OK(quickMatch())
		s.disk.set(fault{delay: time.Second, fail: true})
		bo.Send(quickMatch())
		settle()
		s.disk.set(fault{})
		cy.OK(quickMatch())
		opponent := cy
		if s.nodes != nil { // a cluster puts nobody back: the pair is in the store, and any node tries its match again
			opponent = bo
		}
		opponent.Sees("me", `{"queue":null}`)
		require.Len(t, opponent.Keys("me", "rooms"), 1)
		ada.Sees("me", `{"queue":null,"rooms":{%q:{"game":"rpsls"}}}`, opponent.Keys("me", "rooms")[0])
	})
}

func TestALeaveThatIsTakenBackKeepsTheMatchOnTheList(t *testing.T) {
	scenario(t, func(_ *testing.T, s *server) {
		ada, bo, room := s.match()
		settle()
		s.failsAfter(1, fault{lie: true}, ada, leave(room))      // the first write is the record
		bo.OK(accept(bo.Text("me", "rooms."+room+".challenge"))) // which reads the room from the store
		pass(2 * time.Second)
		ada.Has(room, `{"status":"playing"}`)
		ada.Has("me", `{"rooms":{%q:{"game":"rpsls","over":null}}}`, room)
	})
}
