package hub_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAMoveCostsOneFrameEachWay(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		ada := s.Player("Ada")
		room := playTetris(ada)
		frames := ada.During(func() { ada.OK(act(room, "right")) })
		require.Len(t, frames, 1)
		assert.Equal(t, "patch", frames[0].Type)
		assert.JSONEq(t, `{"state":{"piece":{"x":1}}}`, string(frames[0].Data))
	})
}

func TestWithoutAnIDOnlyFailureIsAnswered(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		ada := s.Player("Ada")
		room := playTetris(ada)
		assert.Empty(t, ada.During(func() {
			ada.Tell(ping())
			ada.Tell(act(room, "left"))
			ada.Tell(unwatch("lobby"))
		}))

		frames := ada.During(func() {
			ada.Tell(act(room, "right"))
			ada.Tell(act(room, "rotate"))
		})
		require.Len(t, frames, 2)
		assert.Equal(t, "patch", frames[0].Type)
		assert.Equal(t, "bad_move", frames[1].Code)
		assert.NotContains(t, frames[0].Raw+frames[1].Raw, `"re"`)
	})
}

// answeredInOrder sends all the requests before it waits for any, and returns their error codes.
func answeredInOrder(t *testing.T, player *tab, requests ...request) (codes []string) {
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
	scenario(t, func(t *testing.T, s *server) {
		ada := s.Player("Ada")
		room := ada.OK(open("rpsls")).Topic
		ada.OK(unwatch(room))
		pass(time.Minute)

		codes := answeredInOrder(t, ada,
			watch(room), pick(room, 1, "rock"), pick(room, 1, "rock"), pick(room, 2, "gun"), pick(room, 2, "paper"),
			restart(room), pick(room, 1, "spock"), unwatch(room), pick(room, 2, "rock"), watch(room), pick(room, 2, "lizard"))

		assert.Equal(t, []string{"", "", "stale_round", "bad_move", "", "", "", "", "not_allowed", "", ""}, codes)
		ada.Has(room, `{"state":{"round":3,"last":{"a":"lizard"}}}`)
	})
}

func TestAMalformedRequestKeepsItsPlaceOnItsTopic(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		ada := s.Player("Ada")
		room := ada.OK(open("rpsls")).Topic
		codes := answeredInOrder(t, ada,
			pick(room, 1, "rock"), act(room, "rock"), pick(room, 2, "rock"), request{"op": "act", "topic": room}, pick(room, 3, "rock"))
		assert.Equal(t, []string{"", "bad_request", "", "bad_request", ""}, codes)
	})
}

func TestPipelinedRenamesEndOnTheLast(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		ada := s.Player("Ada")
		assert.Equal(t, []string{"", "bad_name", "", ""}, answeredInOrder(t, ada, name("One"), name(" "), name("Two"), name("Three")))
		ada.Has("me", `{"name":"Three"}`)
	})
}

func TestAPlayerWhoKeepsUpGetsOnePatchPerChange(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		ada := s.Player("Ada")
		room, other := playTetris(ada), ada.NewTab()
		other.OK(watch(room))
		assert.Len(t, other.During(func() {
			for range 10 {
				ada.Send(act(room, "right"))
				ada.Send(act(room, "left"))
			}
		}), 20)
	})
}

func TestWatchingAgainResendsTheState(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		ada := s.Player("Ada")
		ada.OK(watch("lobby"))
		for _, topic := range []string{"me", "lobby", playTetris(ada)} {
			frames := ada.During(func() { ada.OK(watch(topic)) })
			require.Len(t, frames, 2)
			assert.Equal(t, "state", frames[0].Type)
			assert.Equal(t, topic, frames[0].Topic)
		}
	})
}

func TestNothingFollowsAnUnwatch(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		ada := s.Player("Ada")
		room := playTetris(ada)
		bo := s.spectator(room)
		bo.OK(watch("lobby"))
		otherTab := bo.NewTab()
		for _, topic := range bo.Topics() {
			bo.OK(unwatch(topic))
		}
		assert.Empty(t, bo.During(func() {
			otherTab.OK(name("Bo"))
			pass(5 * time.Second)
		}))
		bo.OK(watch("me"))
		bo.Has("me", `{"name":"Bo"}`)
	})
}

func TestAReaderThatStallsCatchesUp(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		ada := s.Player("Ada")
		room := playTetris(ada)
		bo := s.spectator(room)
		bo.Stall()
		for range 15 {
			for range 45 {
				for _, move := range []string{"right", "left"} {
					ada.OK(act(room, move))
					settle() // or the two could merge into no patch at all
				}
			}
			pass(time.Second)
		}
		ada.OK(act(room, "right"))
		ada.OK(act(room, "right"))

		frames := bo.During(bo.Resume)
		assert.Equal(t, "state", frames[len(frames)-1].Type, "one state stands for all that was dropped")
		assert.Equal(t, ada.Get(room, "state"), bo.Get(room, "state"))
	})
}
