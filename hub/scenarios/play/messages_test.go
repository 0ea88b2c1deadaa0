package play_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/throwdown-games/throwdown/hub/internal/rig"
)

func TestAMoveCostsOneFrameEachWay(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada := s.Player("Ada")
		room := PlayTetris(ada)
		frames := ada.During(func() { ada.OK(Act(room, "right")) })
		require.Len(t, frames, 1)
		assert.Equal(t, "patch", frames[0].Type)
		assert.JSONEq(t, `{"state":{"piece":{"x":1}}}`, string(frames[0].Data))
	})
}

func TestWithoutAnIDOnlyFailureIsAnswered(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada := s.Player("Ada")
		room := PlayTetris(ada)
		assert.Empty(t, ada.During(func() {
			ada.Tell(Ping())
			ada.Tell(Act(room, "left"))
			ada.Tell(Unwatch("lobby"))
		}))

		frames := ada.During(func() {
			ada.Tell(Act(room, "right"))
			ada.Tell(Act(room, "rotate"))
		})
		require.Len(t, frames, 2)
		assert.Equal(t, "patch", frames[0].Type)
		assert.Equal(t, "bad_move", frames[1].Code)
		assert.NotContains(t, frames[0].Raw+frames[1].Raw, `"re"`)
	})
}

// answeredInOrder sends all the requests before it waits for any, and returns their error codes.
func answeredInOrder(t *testing.T, player *Tab, requests ...Request) (codes []string) {
	t.Helper()
	var sent, answered []int
	for _, frame := range player.During(func() {
		for _, r := range requests {
			sent = append(sent, player.Send(r))
		}
		player.Answer(sent[len(sent)-1])
	}) {
		if frame.Re != 0 {
			answered, codes = append(answered, frame.Re), append(codes, frame.Code)
		}
	}
	assert.Equal(t, sent, answered)
	return codes
}

func TestRequestsOnOneTopicAreAppliedAndAnsweredInOrder(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada := s.Player("Ada")
		room := ada.OK(Open("rpsls")).Topic
		ada.OK(Unwatch(room))
		Pass(time.Minute)

		codes := answeredInOrder(t, ada,
			Watch(room), Pick(room, 1, "rock"), Pick(room, 1, "rock"), Pick(room, 2, "gun"), Pick(room, 2, "paper"),
			Restart(room), Pick(room, 1, "spock"), Unwatch(room), Pick(room, 2, "rock"), Watch(room), Pick(room, 2, "lizard"))

		assert.Equal(t, []string{"", "", "stale_round", "bad_move", "", "", "", "", "not_allowed", "", ""}, codes)
		ada.Has(room, `{"state":{"round":3,"last":{"a":"lizard"}}}`)
	})
}

func TestAMalformedRequestKeepsItsPlaceOnItsTopic(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada := s.Player("Ada")
		room := ada.OK(Open("rpsls")).Topic
		codes := answeredInOrder(t, ada,
			Pick(room, 1, "rock"), Act(room, "rock"), Pick(room, 2, "rock"), Request{"op": "act", "topic": room}, Pick(room, 3, "rock"))
		assert.Equal(t, []string{"", "bad_request", "", "bad_request", ""}, codes)
	})
}

func TestPipelinedRenamesEndOnTheLast(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada := s.Player("Ada")
		assert.Equal(t, []string{"", "bad_name", "", ""}, answeredInOrder(t, ada, Name("One"), Name(" "), Name("Two"), Name("Three")))
		ada.Has("me", `{"name":"Three"}`)
	})
}

func TestAPlayerWhoKeepsUpGetsOnePatchPerChange(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada := s.Player("Ada")
		room, other := PlayTetris(ada), ada.NewTab()
		other.OK(Watch(room))
		assert.Len(t, other.During(func() {
			for range 10 {
				ada.Send(Act(room, "right"))
				ada.Send(Act(room, "left"))
			}
		}), 20)
	})
}

func TestWatchingAgainResendsTheState(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada := s.Player("Ada")
		ada.OK(Watch("lobby"))
		for _, topic := range []string{"me", "lobby", PlayTetris(ada)} {
			frames := ada.During(func() { ada.OK(Watch(topic)) })
			require.Len(t, frames, 2)
			assert.Equal(t, "state", frames[0].Type)
			assert.Equal(t, topic, frames[0].Topic)
		}
	})
}

func TestNothingFollowsAnUnwatch(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada := s.Player("Ada")
		room := PlayTetris(ada)
		bo := s.Spectator(room)
		bo.OK(Watch("lobby"))
		otherTab := bo.NewTab()
		for _, topic := range bo.Topics() {
			bo.OK(Unwatch(topic))
		}
		assert.Empty(t, bo.During(func() {
			otherTab.OK(Name("Bo"))
			Pass(5 * time.Second)
		}))
		bo.OK(Watch("me"))
		bo.Has("me", `{"name":"Bo"}`)
	})
}

func TestAReaderThatStallsCatchesUp(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada := s.Player("Ada")
		room := PlayTetris(ada)
		bo := s.PlainSpectator(room)
		bo.Stall()
		for range 15 {
			for range 45 {
				for _, move := range []string{"right", "left"} {
					ada.OK(Act(room, move))
					Settle() // or the two could merge into no patch at all
				}
			}
			Pass(time.Second)
		}
		ada.OK(Act(room, "right"))
		ada.OK(Act(room, "right"))

		frames := bo.During(bo.Resume)
		assert.Equal(t, "state", frames[len(frames)-1].Type, "one state stands for all that was dropped")
		assert.Equal(t, ada.Get(room, "state"), bo.Get(room, "state"))
	})
}
