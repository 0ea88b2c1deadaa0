package social_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/throwdown-games/throwdown/hub/internal/rig"
)

func TestRequestsOnARoomDoNotOvertakeItsOpen(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada := s.Player("Ada")
		room := ada.OK(Open("rpsls")).Topic
		for round := 1; round <= 10; round++ {
			again := ada.NewTab()
			again.Send(Open("rpsls"))
			move := again.Send(Pick(room, round, "rock"))
			again.OK(Unwatch(room))
			assert.Equal(t, "patch", again.Answer(move).Type)
			Settle()
			assert.Equal(t, []string{"me"}, again.Topics())
			again.Close()
		}
	})
}

func TestABurstOfAcceptsCannotPassTheLimitOnMatches(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada := s.Player("Ada")
		for range 9 {
			Agree(ada, s.Player("Bo"))
		}
		invites := map[*Tab]string{}
		for range 10 {
			invites[s.Player("Cy")] = ada.OK(Invite()).Challenge
		}
		for guest, id := range invites {
			guest.Send(Accept(id))
		}
		Settle()
		assert.Len(t, ada.Keys("me", "rooms"), 10)
	})
}

func TestARematchCannotPassTheOtherPlayersLimitOnMatches(t *testing.T) {
	Scenario(t, func(_ *testing.T, s *Server) {
		ada, bo, room := s.Match()
		WinRounds(3, room, ada, bo)
		ada.OK(Start(room))
		Settle()
		for range 10 {
			Agree(ada, s.Player("Cy"))
		}
		bo.Refused("not_allowed", Start(room))
	})
}

func TestOfTwoCrossedAcceptsOneSucceedsAndMayBeRepeated(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		for range 10 {
			ada, bo := s.Player("Ada"), s.Player("Bo")
			toBo, toAda := ada.OK(Challenge(bo)).Challenge, bo.OK(Challenge(ada)).Challenge
			adas, bos := ada.Send(Accept(toAda)), bo.Send(Accept(toBo))
			first, second := ada.Answer(adas), bo.Answer(bos)
			require.ElementsMatch(t, []string{"", "not_allowed"}, []string{first.Code, second.Code})
			assert.Equal(t, first.Topic, ada.Do(Accept(toAda)).Topic)
			assert.Equal(t, second.Topic, bo.Do(Accept(toBo)).Topic)
			Settle() // if Bo's node made the match, the news has yet to reach Ada's
			assert.Equal(t, []string{first.Topic + second.Topic}, ada.Keys("me", "rooms"))
		}
	})
}

func TestARenameDuringAnAcceptReachesTheOpponent(t *testing.T) {
	Scenario(t, func(_ *testing.T, s *Server) {
		for range 10 {
			ada, bo := s.Player("Ada"), s.Player("Bo")
			accepted := bo.Send(Accept(ada.OK(Invite()).Challenge))
			for i := range 3 {
				ada.Send(Name(fmt.Sprint("Ada ", i)))
			}
			bo.Sees("me", `{"rooms":{%q:{"players":{%q:{"name":"Ada 2"}}}}}`, bo.Answer(accepted).Topic, ada.ID)
		}
	})
}

func TestARenameReachesAMatchThatThePlayerLeft(t *testing.T) {
	Scenario(t, func(_ *testing.T, s *Server) {
		ada, bo, room := s.Match()
		ada.OK(Leave(room))
		ada.OK(Name("Gone"))
		bo.Sees(room, `{"seats":{"a":{"name":"Gone"}}}`)
	})
}

func TestArgsCannotPadARecord(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada, _, room := s.Match()
		padded := With(Act(room, "rock"), "args", Object{"round": 1, "pad": strings.Repeat("x", 256)})
		assert.Contains(t, ada.Refused("bad_request", padded).Message, "256 bytes")
	})
}

func TestARenameThatIsTakenBackLeavesNoTrace(t *testing.T) {
	Scenario(t, func(_ *testing.T, s *Server) {
		ada, bo, room := s.Match()
		for range 20 {
			ada.Send(Name("Grace"))
			ada.OK(Name("Ada"))
			Settle()
			bo.Has("me", `{"rooms":{%q:{"players":{%q:{"name":"Ada"}}}}}`, room, ada.ID)
		}
	})
}
