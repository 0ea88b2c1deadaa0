package play_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/throwdown-games/throwdown/hub/internal/rig"
)

// onlyFrame returns the one frame that a tab gets for an action, as it came.
func onlyFrame(t *testing.T, tab *Tab, action func()) []byte {
	t.Helper()
	frames := tab.During(action)
	require.Len(t, frames, 1)
	return frames[0].Frame
}

// On a cluster, the spectators are on other nodes than the room.
func TestACompactMoveIsAFewBytesForThePlayerAndForSpectatorsWheneverTheyCame(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada := s.Browser().Compact().Tab()
		room := PlayTetris(ada)
		right := func() { ada.OK(Act(room, "right")) }
		early, plain := s.Browser().Compact().Tab(), s.Browser().Plain().Tab()
		early.OK(Watch(room))
		plain.OK(Watch(room))
		right()
		s.Browser().Tab() // so that the next is on the early one's node
		late := s.Browser().Compact().Tab()
		late.OK(Watch(room))
		Pass(2 * time.Second)

		assert.Len(t, onlyFrame(t, ada, right), 4)
		assert.Len(t, onlyFrame(t, early, right), 3)
		assert.Len(t, onlyFrame(t, late, right), 3)
		assert.Contains(t, string(onlyFrame(t, plain, right)), `"data":{"state":{"piece":{"x":5}}}`)
		for _, tab := range []*Tab{ada, early, late} {
			tab.Sees(room, `{"state":{"piece":{"x":5}}}`)
		}
	})
}

func TestChannelsDoNotRunOut(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada := s.Browser().Compact().Tab()
		room := PlayTetris(ada)
		fan := s.Browser().Compact().Tab()
		for range 70 {
			fan.OK(Watch("lobby"))
			fan.OK(Unwatch("lobby"))
			Pass(60 * time.Millisecond) // the limit on requests
		}
		fan.OK(Watch(room))
		ada.OK(Act(room, "right"))
		Pass(2 * time.Second)
		assert.Len(t, onlyFrame(t, fan, func() { ada.OK(Act(room, "right")) }), 3)
	})
}

func TestAPatchWithNoCompactFormComesAsTextBetweenTheOthers(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada := s.Browser().Compact().Tab()
		for _, name := range []string{"Ada", `"Bo"`, "Cy"} {
			frame := onlyFrame(t, ada, func() { ada.Tell(Name(name)) })
			assert.Equal(t, name == `"Bo"`, frame[0] == '{', "whether %s came as text", name)
			ada.Sees("me", `{"name":%q}`, name)
		}
	})
}

func TestANewcomerToTheLobbyIsNotToldThePathsOfThoseWhoHaveGone(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		s.Browser().Compact().Tab().OK(Watch("lobby"))
		for range 10 {
			visitor := s.Player("Ada")
			Pass(s.LobbyTime())
			visitor.Close()
		}
		late := s.Browser().Compact().Tab()
		Pass(10 * time.Second)
		late.OK(Watch("lobby"))
		first := onlyFrame(t, late, func() {
			s.Browser().Tab()
			Pass(s.LobbyTime())
		})
		assert.Less(t, len(first), 120)
	})
}
