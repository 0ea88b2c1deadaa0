package play_test

import (
	"crypto/sha256"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/throwdown-games/throwdown/hub/internal/rig"
)

func TestOpenGivesOneRoomForEachGame(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada := s.Player("Ada")
		room, classic := ada.OK(Open("rpsls")).Topic, ada.OK(Open("rps")).Topic
		assert.Regexp(t, `^[\w-]{8,}$`, room)
		ada.Is(room, `{"game":"rpsls","status":"playing","you":"a","seats":{"a":{"id":%q,"name":"Ada"}},"watchers":0,
			"state":{"round":1,"scores":{"a":0,"b":0},"ties":0,"picked":{},"commit":%q}}`, ada.ID, ada.Text(room, "state.commit"))
		ada.Sees("me", `{"rooms":{%q:{"game":"rpsls","players":null},%q:{"game":"rps"}}}`, room, classic)

		assert.Equal(t, room, ada.OK(Open("rpsls")).Topic)
		assert.NotEqual(t, room, s.Player("Bo").OK(Open("rpsls")).Topic)
	})
}

func TestTheComputerIsBoundToItsPickAndTheScoreAddsUp(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada := s.Player("Ada")
		room := ada.OK(Open("rpsls")).Topic
		outcomes := map[string]struct{ winner, reason string }{
			"rock":     {"tie", `null`},
			"scissors": {"a", `"Rock crushes Scissors"`}, "lizard": {"a", `"Rock crushes Lizard"`},
			"paper": {"b", `"Paper covers Rock"`}, "spock": {"b", `"Spock vaporizes Rock"`},
		}
		won := map[string]int{}
		for round := 1; round <= 20; round++ {
			commit, earlier := ada.Text(room, "state.commit"), ada.Frames()
			ada.OK(Pick(room, round, "rock"))

			shape, nonce := ada.Text(room, "state.last.b"), ada.Text(room, "state.last.nonce")
			assert.Regexp(t, `^[0-9a-f]{32}$`, nonce)
			assert.Equal(t, commit, fmt.Sprintf("%x", sha256.Sum256([]byte(shape+":"+nonce))))
			assert.NotContains(t, Joined(earlier), nonce)
			outcome := outcomes[shape]
			won[outcome.winner]++
			ada.Has(room, `{"status":"playing","state":{"round":%d,"scores":{"a":%d,"b":%d},"ties":%d,"picked":{},"pick":null,
				"last":{"round":%d,"a":"rock","winner":%q,"reason":%s}}}`,
				round+1, won["a"], won["b"], won["tie"], round, outcome.winner, outcome.reason)
		}
	})
}

func TestClassicHasThreeShapes(t *testing.T) {
	Scenario(t, func(_ *testing.T, s *Server) {
		ada := s.Player("Ada")
		room := ada.OK(Open("rps")).Topic
		ada.Refused("bad_move", Pick(room, 1, "spock"))
		ada.OK(Pick(room, 1, "scissors"))
	})
}

func TestRestartClearsTheScoreboardAndKeepsTheName(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada := s.Player("Ada")
		room := ada.OK(Open("rpsls")).Topic
		first := ada.Text(room, "state.commit")
		ada.OK(Pick(room, 1, "rock"))
		ada.Refused("not_allowed", Start(room))
		ada.Refused("not_allowed", Leave(room))

		ada.OK(Restart(room))
		ada.Has(room, `{"seats":{"a":{"name":"Ada"}},"state":{"round":1,"scores":{"a":0,"b":0},"ties":0,"last":null}}`)
		assert.NotEqual(t, first, ada.Text(room, "state.commit"), "a new game has a fresh seed")
	})
}

func TestTheScoreboardLastsThroughAReload(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada := s.Player("Ada")
		room := ada.OK(Open("rpsls")).Topic
		ada.OK(Pick(room, 1, "rock"))
		ada.Drop()

		reloaded := ada.NewTab()
		assert.Equal(t, room, reloaded.OK(Open("rpsls")).Topic)
		assert.JSONEq(t, ada.View(room), reloaded.View(room))
	})
}

func TestTabsShowTheSameGameLive(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		one := s.Player("Ada")
		two := one.NewTab()
		first, second := one.Send(Open("rpsls")), two.Send(Open("rpsls"))
		room := one.Answer(first).Topic
		require.Equal(t, room, two.Answer(second).Topic, "two tabs that open at once share a room")

		one.OK(Pick(room, 1, "rock"))
		two.Sees(room, `{"state":{"round":2}}`)
		two.Refused("stale_round", Pick(room, 1, "paper"))
		two.OK(Pick(room, 2, "paper"))
		one.Sees(room, `{"watchers":0,"state":{"last":{"a":"paper"}}}`)
		assert.JSONEq(t, one.View(room), two.View(room))
	})
}

func TestPlayingNeedsAWatchOnThisConnection(t *testing.T) {
	Scenario(t, func(_ *testing.T, s *Server) {
		ada := s.Player("Ada")
		room, other := ada.OK(Open("tetris")).Topic, ada.NewTab()
		other.Refused("not_allowed", Start(room))
		ada.OK(Start(room))
		other.Refused("not_allowed", Act(room, "right"))
		other.Refused("not_allowed", Restart(room))
		other.OK(Watch(room))
		other.OK(Act(room, "right"))
	})
}
