package simulation_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/throwdown-games/throwdown/hub/internal/rig"
)

func quickMatch() Request { return Request{"op": "queue", "game": "rpsls"} }

// failsAfter sends a request whose first few writes succeed and whose later ones meet f, and then mends the disk.
func failsAfter(s *Server, writes int, f Fault, tab *Tab, r Request) {
	const write = 100 * time.Millisecond
	s.Disk.Set(Fault{Delay: write})
	if writes == 0 {
		s.Disk.Set(f)
	}
	id := tab.Send(r)
	Pass(time.Duration(writes)*write - write/2)
	s.Disk.Set(f)
	assert.Equal(s.T, "unavailable", tab.Answer(id).Code)
	Settle()
	s.Disk.Set(Fault{})
}

func TestARenameThatOnlySeemedToFailShowsEverywhere(t *testing.T) {
	Scenario(t, func(_ *testing.T, s *Server) {
		ada, bo, room := s.Match()
		failsAfter(s, 0, Fault{Lie: true}, ada, Name("Eve"))
		ada.Sees("me", `{"name":"Eve"}`)
		bo.Sees(room, `{"seats":{"a":{"name":"Eve"}}}`)
		bo.Sees("me", `{"rooms":{%q:{"players":{%q:{"name":"Eve"}}}}}`, room, ada.ID)
	})
}

func TestARenameCutShortByARestartStillReachesOpponents(t *testing.T) {
	Scenario(t, func(_ *testing.T, s *Server) {
		ada, bo, room := s.Match()
		s.Disk.Set(Fault{Delay: time.Second})
		ada.OK(Name("Eve"))
		s.Restart()
		bo.NewTab().Sees("me", `{"rooms":{%q:{"players":{%q:{"name":"Eve"}}}}}`, room, ada.ID)
	})
}

func TestARematchShowsANameTakenWhileTheMatchWasOffTheList(t *testing.T) {
	Scenario(t, func(_ *testing.T, s *Server) {
		ada, bo, room := s.Match()
		WinRounds(3, room, ada, bo)
		Pass(11 * time.Minute)
		ada.OK(Name("Eve"))
		ada.OK(Start(room))
		bo.OK(Start(room))
		bo.Sees(room, `{"seats":{"a":{"name":"Eve"}}}`)
	})
}

func TestAnAcceptThatOnlySeemedToFailStartsTheMatch(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada, bo := s.Player("Ada"), s.Player("Bo")
		failsAfter(s, 0, Fault{Lie: true}, bo, Accept(ada.OK(Challenge(bo)).Challenge))
		ada.Sees("me", `{"challenges":{}}`)
		assert.Len(t, ada.Keys("me", "rooms"), 1)
	})
}

func TestAHalfWrittenChallengeEndsUpOnBothListsOrOnNeither(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada, bo, cy := s.Player("Ada"), s.Player("Bo"), s.Player("Cy")
		failsAfter(s, 1, Fault{Fail: true}, ada, Challenge(bo))
		Pass(2 * time.Second)
		bo.Has("me", `{"challenges":{}}`)

		failsAfter(s, 1, Fault{Lie: true}, ada, Challenge(bo))
		failsAfter(s, 2, Fault{Fail: true}, cy, Challenge(bo))
		Pass(2 * time.Second)
		require.Len(t, bo.Keys("me", "challenges"), 2)

		failsAfter(s, 1, Fault{Fail: true}, bo, Decline(ada.Keys("me", "challenges")[0]))
		ada.Sees("me", `{"challenges":{}}`)
	})
}

func TestAQuickMatchThatIsListedLateEndsTheWait(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada, bo := s.Player("Ada"), s.Player("Bo")
		ada.OK(quickMatch())
		failsAfter(s, 1, Fault{Fail: true}, bo, quickMatch())
		Pass(2 * time.Second)
		assert.Len(t, ada.Keys("me", "rooms"), 1)
		ada.Has("me", `{"queue":null}`)
	})
}

func TestAPairWhoseMatchCouldNotBeSavedGetsItLater(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada, bo, cy := s.Player("Ada"), s.Player("Bo"), s.Player("Cy")
		ada.OK(quickMatch())
		s.Disk.Set(Fault{Delay: time.Second, Fail: true})
		bo.Send(quickMatch())
		Settle()
		s.Disk.Set(Fault{})
		cy.OK(quickMatch())
		bo.Sees("me", `{"queue":null}`)
		require.Len(t, bo.Keys("me", "rooms"), 1)
		ada.Sees("me", `{"queue":null,"rooms":{%q:{"game":"rpsls"}}}`, bo.Keys("me", "rooms")[0])
	})
}

func TestALeaveThatIsTakenBackKeepsTheMatchOnTheList(t *testing.T) {
	Scenario(t, func(_ *testing.T, s *Server) {
		ada, bo, room := s.Match()
		Settle()
		failsAfter(s, 1, Fault{Lie: true}, ada, Leave(room))     // the first write is the record
		bo.OK(Accept(bo.Text("me", "rooms."+room+".challenge"))) // which reads the room from the store
		Pass(2 * time.Second)
		ada.Has(room, `{"status":"playing"}`)
		ada.Has("me", `{"rooms":{%q:{"game":"rpsls","over":null}}}`, room)
	})
}
