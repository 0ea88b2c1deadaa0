package social_test

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/hub/internal/hubtest"
	. "github.com/throwdown-games/throwdown/hub/internal/rig"
)

func hasStatus(t *testing.T, want string, player *Tab, id string) {
	t.Helper()
	var peeked struct{ Status string }
	require.NoError(t, json.Unmarshal([]byte(player.OK(Peek(id)).Raw), &peeked))
	assert.Equal(t, want, peeked.Status)
}

func TestAnAcceptedChallengeBecomesARoomForBoth(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada, bo := s.Player("Ada"), s.Player("Bo")
		boAgain := bo.NewTab()
		id := ada.OK(Challenge(bo)).Challenge
		for _, player := range []*Tab{ada, bo, boAgain} {
			player.Sees("me", `{"challenges":{%q:{"game":"rpsls","options":{"first_to":3},
				"from":{"id":%q,"name":"Ada"},"to":{"id":%q,"name":"Bo"}}}}`, id, ada.ID, bo.ID)
		}
		hasStatus(t, "open", bo, id)

		room := bo.OK(Accept(id)).Topic
		const me = `{"id":%q,"name":%q,"challenges":{},"rooms":{%q:{"game":"rpsls","challenge":%q,"players":{%q:{"name":%q}}}}}`
		bo.Is("me", me, bo.ID, "Bo", room, id, ada.ID, "Ada")
		ada.Sees("me", me, ada.ID, "Ada", room, id, bo.ID, "Bo")
		assert.Equal(t, []string{"me"}, bo.Topics(), "accepting does not watch")
		hasStatus(t, "accepted", ada, id)

		assert.Equal(t, room, bo.OK(Accept(id)).Topic)
		ada.Refused("not_allowed", Decline(id))
		bo.Refused("not_allowed", Decline(id))
	})
}

func TestAChallengeChoosesTheGameAndItsOptions(t *testing.T) {
	Scenario(t, func(_ *testing.T, s *Server) {
		ada, bo := s.Player("Ada"), s.Player("Bo")
		ada.Refused("bad_request", With(Challenge(bo), "game", "tetris"))
		ada.OK(FirstTo(99, Invite()))
		room := bo.OK(Accept(ada.OK(FirstTo(1, With(Challenge(bo), "game", "rps"))).Challenge)).Topic
		ada.OK(Watch(room))
		bo.OK(Watch(room))
		ada.Refused("bad_move", Pick(room, 1, "spock"))
		ada.OK(Pick(room, 1, "rock"))
		bo.OK(Pick(room, 1, "paper"))
		bo.Has(room, `{"game":"rps","status":"over","winner":"b","state":{"first_to":1}}`)
	})
}

func TestAChallengeCanBeDeclinedWithdrawnOrLeftToExpire(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada, bo := s.Player("Ada"), s.Player("Bo")
		for status, end := range map[string]func(id string){
			"declined":  func(id string) { bo.OK(Decline(id)) },
			"withdrawn": func(id string) { ada.OK(Decline(id)) },
			"expired": func(id string) {
				Pass(2*time.Minute - Instant)
				bo.Has("me", `{"challenges":{%q:{"game":"rpsls"}}}`, id)
				Pass(Instant)
			},
		} {
			id := ada.OK(Challenge(bo)).Challenge
			end(id)
			Settle()
			ada.Has("me", `{"challenges":{},"rooms":{}}`)
			bo.Has("me", `{"challenges":{},"rooms":{}}`)
			bo.Refused("not_allowed", Accept(id))
			hasStatus(t, status, ada, id)
		}
	})
}

func TestOnlyTheChallengedPlayerMayAnswer(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada, bo, cy := s.Player("Ada"), s.Player("Bo"), s.Player("Cy")
		id := ada.OK(Challenge(bo)).Challenge
		ada.Refused("not_allowed", Accept(id))
		cy.Refused("not_allowed", Accept(id))
		cy.Refused("not_allowed", Decline(id))
		hasStatus(t, "open", bo, id)
	})
}

func TestYouCannotChallengeYourselfOrSomeoneOffline(t *testing.T) {
	Scenario(t, func(_ *testing.T, s *Server) {
		ada, bo := s.Player("Ada"), s.Player("Bo")
		ada.Refused("not_allowed", Challenge(ada))
		bo.Close()
		Settle()
		ada.Refused("not_allowed", Challenge(bo))
		Pass(s.ALongWhile())
		ada.Refused("not_allowed", Challenge(bo))
		ada.Has("me", `{"challenges":{}}`)
	})
}

func TestANewChallengeToTheSamePlayerReplacesTheOld(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada, bo := s.Player("Ada"), s.Player("Bo")
		old := ada.OK(Challenge(bo)).Challenge
		assert.Equal(t, old, ada.OK(FirstTo(3, Challenge(bo))).Challenge)

		longer := ada.OK(FirstTo(5, Challenge(bo))).Challenge
		bo.Sees("me", `{"challenges":{%q:null,%q:{"options":{"first_to":5}}}}`, old, longer)
		bo.Refused("not_allowed", Accept(old))
		hasStatus(t, "withdrawn", bo, old)
	})
}

func TestAChallengeIsStillThereAfterAReload(t *testing.T) {
	Scenario(t, func(_ *testing.T, s *Server) {
		ada, bo := s.Player("Ada"), s.Player("Bo")
		id := ada.OK(Challenge(bo)).Challenge
		bo.Drop()
		Pass(time.Second)
		bo = bo.NewTab()
		bo.Has("me", `{"challenges":{%q:{"from":{"name":"Ada"}}}}`, id)
		bo.OK(Accept(id))
	})
}

func TestAcceptingFromTwoTabsAtOnceMakesOneRoom(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada, bo := s.Player("Ada"), s.Player("Bo")
		boAgain, id := bo.NewTab(), ada.OK(Challenge(bo)).Challenge
		first, second := bo.Send(Accept(id)), boAgain.Send(Accept(id))
		room := bo.Answer(first).Topic
		assert.Equal(t, room, boAgain.Answer(second).Topic)
		Settle()
		assert.Equal(t, []string{room}, ada.Keys("me", "rooms"))
		assert.Equal(t, []string{room}, bo.Keys("me", "rooms"))
	})
}

func TestAcceptingWithdrawsYourOwnChallengeToThatPlayer(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada, bo := s.Player("Ada"), s.Player("Bo")
		own := bo.OK(Challenge(ada)).Challenge
		Agree(ada, bo)
		ada.Sees("me", `{"challenges":{}}`)
		hasStatus(t, "withdrawn", ada, own)
	})
}

func TestCrossedChallengesAcceptedAtOnceMakeOneMatch(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		for range 10 {
			ada, bo := s.Player("Ada"), s.Player("Bo")
			toBo, toAda := ada.Send(Challenge(bo)), bo.Send(Challenge(ada))
			adas, bos := ada.Answer(toBo).Challenge, bo.Answer(toAda).Challenge
			first, second := ada.Send(Accept(bos)), bo.Send(Accept(adas))
			answers := []hubtest.Message{ada.Answer(first), bo.Answer(second)}
			Settle()

			rooms := ada.Keys("me", "rooms")
			require.Len(t, rooms, 1)
			assert.Equal(t, rooms, bo.Keys("me", "rooms"))
			for _, answer := range answers {
				assert.True(t, answer.Topic == rooms[0] || answer.Code == "not_allowed", answer.Raw)
			}
			assert.Contains(t, Joined(answers), rooms[0])
			ada.Has("me", `{"challenges":{}}`)
			bo.Has("me", `{"challenges":{}}`)
		}
	})
}
