package hub_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// succeeding makes a request so many times in one instant, and counts those that were not rate limited.
func succeeding(player *tab, times int, r request) (count int) {
	for range times {
		if player.Do(r).Code != "rate_limited" {
			count++
		}
	}
	return count
}

func TestAMessageMayBeFourKiB(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		ada, bo, room := s.match()
		padded := func(size int) string { return fmt.Sprintf("%-*s", size, `{"op":"name","name":"Padded"}`) }
		other := ada.NewTab()
		other.Write(websocket.MessageText, padded(4096))
		other.Sees("me", `{"name":"Padded"}`)
		other.Write(websocket.MessageText, padded(4097))
		assert.NotEmpty(t, other.Closed(websocket.StatusMessageTooBig))
		winRounds(1, room, ada, bo)
	})
}

func TestMovesAndPingsAreLimitedPerConnection(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		ada := s.Player("Ada")
		room := playTetris(ada)
		assert.Equal(t, 150, succeeding(ada, 150, ping()))
		assert.Equal(t, 50, succeeding(ada, 60, act(room, "left")))
		ada.Refused("rate_limited", act(room, "right"))
		ada.Has(room, `{"state":{"piece":{"x":0}}}`)

		ada.OK(find("a"))
		ada.NewTab().OK(ping())
		pass(time.Second)
		assert.Equal(t, 100, succeeding(ada, 110, ping()))
	})
}

func TestOtherRequestsAreLimitedPerPlayer(t *testing.T) {
	oneMachineScenario(t, countsPerNode, func(t *testing.T, s *server) {
		one := s.Browser().Tab()
		two := one.NewTab()
		assert.Equal(t, 60, succeeding(one, 60, find("a")))
		assert.Equal(t, 40, succeeding(two, 60, watch("me")))

		one.OK(ping())
		s.Player("Bo").OK(find("a"))
		pass(time.Second)
		assert.Equal(t, 20, succeeding(one, 30, find("a")))
	})
}

func TestReconnectingDoesNotRefillAPlayersRate(t *testing.T) {
	oneMachineScenario(t, countsPerNode, func(_ *testing.T, s *server) {
		ada := s.Player("Ada")
		succeeding(ada, 100, find("a"))
		ada.Close()
		settle()
		ada.NewTab().Refused("rate_limited", find("a"))
	})
}

func TestAFloodIsClosedAsAPolicyViolation(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		ada := s.Player("Ada")
		for range 1200 {
			ada.Tell(ping())
		}
		assert.NotEmpty(t, ada.Closed(websocket.StatusPolicyViolation))
	})
}

func TestRefusalsThatAreNotInARowDoNotClose(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		ada := s.Player("Ada")
		succeeding(ada, 200, ping())
		for range 12 {
			pass(10 * time.Millisecond)
			assert.Equal(t, 1, succeeding(ada, 90, ping()))
		}
	})
}

func TestAConnectionWatchesAtMost64Topics(t *testing.T) {
	scenario(t, func(_ *testing.T, s *server) {
		ada := s.spectator("lobby")
		for range 31 {
			owner := s.Browser().Tab()
			ada.OK(watch(owner.OK(open("rps")).Topic))
			ada.OK(watch(owner.OK(open("tetris")).Topic))
		}
		extra := s.Browser().Tab().OK(open("rps")).Topic
		ada.Refused("not_allowed", watch(extra))
		ada.Refused("not_allowed", open("rps"))
		ada.Refused("not_found", watch("nowhere"))
		ada.Has("me", `{"rooms":{}}`)

		ada.OK(watch("lobby"))
		ada.NewTab().OK(watch(extra))
		ada.OK(unwatch("lobby"))
		ada.OK(watch(extra))
	})
}

func TestAFailedWatchTakesNoPlaceAmongTheTopics(t *testing.T) {
	scenario(t, func(_ *testing.T, s *server) {
		ada := s.Player("Ada")
		for i := range 70 {
			ada.Refused("not_found", watch(fmt.Sprintf("nowhere%03d", i)))
		}
		ada.OK(open("rps"))
	})
}

func TestAPlayerHasAtMostTenOpenChallenges(t *testing.T) {
	scenario(t, func(_ *testing.T, s *server) {
		ada, bo := s.Player("Ada"), s.Player("Bo")
		bo.OK(challenge(ada))
		var last string
		for range 10 {
			last = ada.OK(invite()).Challenge
		}
		ada.Refused("not_allowed", invite())
		ada.Refused("not_allowed", challenge(bo))

		ada.OK(decline(last))
		ada.OK(challenge(bo))
		ada.OK(firstTo(5, challenge(bo)))
		ada.Refused("not_allowed", invite())
		pass(2 * time.Minute)
		ada.OK(invite())
	})
}

func TestAPlayerHasAtMostTenRunningMatches(t *testing.T) {
	scenario(t, func(_ *testing.T, s *server) {
		ada, bo, room := s.match()
		cy := s.Player("Cy")
		made, received := ada.OK(invite()).Challenge, cy.OK(invite()).Challenge
		for range 9 {
			agree(ada, s.Player("Rival"))
		}
		ada.Refused("not_allowed", accept(received))
		cy.Refused("not_allowed", accept(made))

		winRounds(3, room, ada, bo)
		ada.Sees("me", `{"rooms":{%q:{"over":true}}}`, room)
		ada.OK(accept(received))
		ada.Refused("not_allowed", start(room))
	})
}

func TestOnePlayerCannotBuryAnotherInChallenges(t *testing.T) {
	scenario(t, func(_ *testing.T, s *server) {
		ada, bo := s.Player("Ada"), s.Player("Bo")
		for range 5 {
			bo.OK(decline(ada.OK(challenge(bo)).Challenge))
		}
		ada.Refused("not_allowed", challenge(bo))
		pass(time.Minute)
		ada.OK(challenge(bo))

		for range 49 {
			s.Browser().Tab().OK(challenge(bo))
		}
		s.Browser().Tab().Refused("not_allowed", challenge(bo))
	})
}

func TestAPlayerHasAtMost16Connections(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		ada := s.Player("Ada")
		for range 15 {
			ada.NewTab()
		}
		settle()
		extra, handshake := ada.Browser.Dial("/ws")
		require.Equal(t, http.StatusSwitchingProtocols, handshake.Status, "a browser could not read why a handshake failed")
		assert.NotEmpty(t, extra.Closed(websocket.StatusTryAgainLater))

		ada.OK(ping())
		ada.Close()
		settle()
		ada.NewTab().OK(ping())
	})
}
