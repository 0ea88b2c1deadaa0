package hub_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestRequestsOnARoomDoNotOvertakeItsOpen(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		ada := s.Player("Ada")
		room := ada.OK(open("rpsls")).Topic
		for round := 1; round <= 10; round++ {
			again := ada.NewTab()
			again.Send(open("rpsls"))
			move := again.Send(pick(room, round, "rock"))
			again.OK(unwatch(room))
			assert.Equal(t, "patch", again.Answer(move).Type)
			settle()
			assert.Equal(t, []string{"me"}, again.Topics())
			again.Close()
		}
	})
}

func TestABurstOfAcceptsCannotPassTheLimitOnMatches(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		ada := s.Player("Ada")
		for range 9 {
			agree(ada, s.Player("Bo"))
		}
		invites := map[*tab]string{}
		for range 10 {
			invites[s.Player("Cy")] = ada.OK(invite()).Challenge
		}
		for guest, id := range invites {
			guest.Send(accept(id))
		}
		settle()
		assert.Len(t, ada.Keys("me", "rooms"), 10)
	})
}

func TestARematchCannotPassTheOtherPlayersLimitOnMatches(t *testing.T) {
	scenario(t, func(_ *testing.T, s *server) {
		ada, bo, room := s.match()
		winRounds(3, room, ada, bo)
		ada.OK(start(room))
		settle()
		for range 10 {
			agree(ada, s.Player("Cy"))
		}
		bo.Refused("not_allowed", start(room))
	})
}

func TestOfTwoCrossedAcceptsOneSucceedsAndMayBeRepeated(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		for range 10 {
			ada, bo := s.Player("Ada"), s.Player("Bo")
			toBo, toAda := ada.OK(challenge(bo)).Challenge, bo.OK(challenge(ada)).Challenge
			adas, bos := ada.Send(accept(toAda)), bo.Send(accept(toBo))
			first, second := ada.Answer(adas), bo.Answer(bos)
			require.ElementsMatch(t, []string{"", "not_allowed"}, []string{first.Code, second.Code})
			assert.Equal(t, first.Topic, ada.Do(accept(toAda)).Topic)
			assert.Equal(t, second.Topic, bo.Do(accept(toBo)).Topic)
			assert.Equal(t, []string{first.Topic + second.Topic}, ada.Keys("me", "rooms"))
		}
	})
}

func TestARenameDuringAnAcceptReachesTheOpponent(t *testing.T) {
	scenario(t, func(_ *testing.T, s *server) {
		for range 10 {
			ada, bo := s.Player("Ada"), s.Player("Bo")
			accepted := bo.Send(accept(ada.OK(invite()).Challenge))
			for i := range 3 {
				ada.Send(name(fmt.Sprint("Ada ", i)))
			}
			bo.Sees("me", `{"rooms":{%q:{"players":{%q:{"name":"Ada 2"}}}}}`, bo.Answer(accepted).Topic, ada.ID)
		}
	})
}

func TestARenameReachesAMatchThatThePlayerLeft(t *testing.T) {
	scenario(t, func(_ *testing.T, s *server) {
		ada, bo, room := s.match()
		ada.OK(leave(room))
		ada.OK(name("Gone"))
		bo.Sees(room, `{"seats":{"a":{"name":"Gone"}}}`)
	})
}

func TestArgsCannotPadARecord(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		ada, _, room := s.match()
		padded := with(act(room, "rock"), "args", object{"round": 1, "pad": strings.Repeat("x", 256)})
		assert.Contains(t, ada.Refused("bad_request", padded).Message, "256 bytes")
	})
}

func TestARenameThatIsTakenBackLeavesNoTrace(t *testing.T) {
	scenario(t, func(_ *testing.T, s *server) {
		ada, bo, room := s.match()
		for range 20 {
			ada.Send(name("Grace"))
			ada.OK(name("Ada"))
			settle()
			bo.Has("me", `{"rooms":{%q:{"players":{%q:{"name":"Ada"}}}}}`, room, ada.ID)
		}
	})
}
