package faults_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/throwdown-games/throwdown/hub/internal/rig"
)

// succeeding makes a request so many times in one instant, and counts those that were not rate limited.
func succeeding(player *Tab, times int, r Request) (count int) {
	for range times {
		if player.Do(r).Code != "rate_limited" {
			count++
		}
	}
	return count
}

func TestAMessageMayBeFourKiB(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada, bo, room := s.Match()
		padded := func(size int) string { return fmt.Sprintf("%-*s", size, `{"op":"name","name":"Padded"}`) }
		other := ada.NewTab()
		other.Write(websocket.MessageText, padded(4096))
		other.Sees("me", `{"name":"Padded"}`)
		other.Write(websocket.MessageText, padded(4097))
		assert.NotEmpty(t, other.Closed(websocket.StatusMessageTooBig))
		WinRounds(1, room, ada, bo)
	})
}

func TestMovesAndPingsAreLimitedPerConnection(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada := s.Player("Ada")
		room := PlayTetris(ada)
		assert.Equal(t, 150, succeeding(ada, 150, Ping()))
		assert.Equal(t, 50, succeeding(ada, 60, Act(room, "left")))
		ada.Refused("rate_limited", Act(room, "right"))
		ada.Has(room, `{"state":{"piece":{"x":0}}}`)

		ada.OK(Find("a"))
		ada.NewTab().OK(Ping())
		Pass(time.Second)
		assert.Equal(t, 100, succeeding(ada, 110, Ping()))
	})
}

func TestOtherRequestsAreLimitedPerPlayer(t *testing.T) {
	OneMachineScenario(t, CountsPerNode, func(t *testing.T, s *Server) {
		one := s.Browser().Tab()
		two := one.NewTab()
		assert.Equal(t, 60, succeeding(one, 60, Find("a")))
		assert.Equal(t, 40, succeeding(two, 60, Watch("me")))

		one.OK(Ping())
		s.Player("Bo").OK(Find("a"))
		Pass(time.Second)
		assert.Equal(t, 20, succeeding(one, 30, Find("a")))
	})
}

func TestReconnectingDoesNotRefillAPlayersRate(t *testing.T) {
	OneMachineScenario(t, CountsPerNode, func(_ *testing.T, s *Server) {
		ada := s.Player("Ada")
		succeeding(ada, 100, Find("a"))
		ada.Close()
		Settle()
		ada.NewTab().Refused("rate_limited", Find("a"))
	})
}

func TestAFloodIsClosedAsAPolicyViolation(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada := s.Player("Ada")
		for range 1200 {
			ada.Tell(Ping())
		}
		assert.NotEmpty(t, ada.Closed(websocket.StatusPolicyViolation))
	})
}

func TestRefusalsThatAreNotInARowDoNotClose(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada := s.Player("Ada")
		succeeding(ada, 200, Ping())
		for range 12 {
			Pass(10 * time.Millisecond)
			assert.Equal(t, 1, succeeding(ada, 90, Ping()))
		}
	})
}

func TestAConnectionWatchesAtMost64Topics(t *testing.T) {
	Scenario(t, func(_ *testing.T, s *Server) {
		ada := s.Spectator("lobby")
		for range 31 {
			owner := s.Browser().Tab()
			ada.OK(Watch(owner.OK(Open("rps")).Topic))
			ada.OK(Watch(owner.OK(Open("tetris")).Topic))
		}
		extra := s.Browser().Tab().OK(Open("rps")).Topic
		ada.Refused("not_allowed", Watch(extra))
		ada.Refused("not_allowed", Open("rps"))
		ada.Refused("not_found", Watch("nowhere"))
		ada.Has("me", `{"rooms":{}}`)

		ada.OK(Watch("lobby"))
		ada.NewTab().OK(Watch(extra))
		ada.OK(Unwatch("lobby"))
		ada.OK(Watch(extra))
	})
}

func TestAFailedWatchTakesNoPlaceAmongTheTopics(t *testing.T) {
	Scenario(t, func(_ *testing.T, s *Server) {
		ada := s.Player("Ada")
		for i := range 70 {
			ada.Refused("not_found", Watch(fmt.Sprintf("nowhere%03d", i)))
		}
		ada.OK(Open("rps"))
	})
}

func TestAPlayerHasAtMostTenOpenChallenges(t *testing.T) {
	Scenario(t, func(_ *testing.T, s *Server) {
		ada, bo := s.Player("Ada"), s.Player("Bo")
		bo.OK(Challenge(ada))
		var last string
		for range 10 {
			last = ada.OK(Invite()).Challenge
		}
		ada.Refused("not_allowed", Invite())
		ada.Refused("not_allowed", Challenge(bo))

		ada.OK(Decline(last))
		ada.OK(Challenge(bo))
		ada.OK(FirstTo(5, Challenge(bo)))
		ada.Refused("not_allowed", Invite())
		Pass(2 * time.Minute)
		ada.OK(Invite())
	})
}

func TestAPlayerHasAtMostTenRunningMatches(t *testing.T) {
	Scenario(t, func(_ *testing.T, s *Server) {
		ada, bo, room := s.Match()
		cy := s.Player("Cy")
		made, received := ada.OK(Invite()).Challenge, cy.OK(Invite()).Challenge
		for range 9 {
			Agree(ada, s.Player("Rival"))
		}
		ada.Refused("not_allowed", Accept(received))
		cy.Refused("not_allowed", Accept(made))

		WinRounds(3, room, ada, bo)
		ada.Sees("me", `{"rooms":{%q:{"over":true}}}`, room)
		ada.OK(Accept(received))
		ada.Refused("not_allowed", Start(room))
	})
}

func TestOnePlayerCannotBuryAnotherInChallenges(t *testing.T) {
	Scenario(t, func(_ *testing.T, s *Server) {
		ada, bo := s.Player("Ada"), s.Player("Bo")
		for range 5 {
			bo.OK(Decline(ada.OK(Challenge(bo)).Challenge))
		}
		ada.Refused("not_allowed", Challenge(bo))
		Pass(time.Minute)
		ada.OK(Challenge(bo))

		for range 49 {
			s.Browser().Tab().OK(Challenge(bo))
		}
		s.Browser().Tab().Refused("not_allowed", Challenge(bo))
	})
}

func TestAPlayerHasAtMost16Connections(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada := s.Player("Ada")
		for range 15 {
			ada.NewTab()
		}
		Settle()
		extra, handshake := ada.Browser.Dial("/ws")
		require.Equal(t, http.StatusSwitchingProtocols, handshake.Status, "a browser could not read why a handshake failed")
		assert.NotEmpty(t, extra.Closed(websocket.StatusTryAgainLater))

		ada.OK(Ping())
		ada.Close()
		Settle()
		ada.NewTab().OK(Ping())
	})
}
