package hub_test

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/hub/internal/hubtest"
)

func hasStatus(t *testing.T, want string, player *tab, id string) {
	t.Helper()
	var peeked struct{ Status string }
	require.NoError(t, json.Unmarshal([]byte(player.OK(peek(id)).Raw), &peeked))
	assert.Equal(t, want, peeked.Status)
}

func TestAnAcceptedChallengeBecomesARoomForBoth(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		ada, bo := s.Player("Ada"), s.Player("Bo")
		boAgain := bo.NewTab()
		id := ada.OK(challenge(bo)).Challenge
		for _, player := range []*tab{ada, bo, boAgain} {
			player.Sees("me", `{"challenges":{%q:{"game":"rpsls","options":{"first_to":3},
				"from":{"id":%q,"name":"Ada"},"to":{"id":%q,"name":"Bo"}}}}`, id, ada.ID, bo.ID)
		}
		hasStatus(t, "open", bo, id)

		room := bo.OK(accept(id)).Topic
		const me = `{"id":%q,"name":%q,"challenges":{},"rooms":{%q:{"game":"rpsls","challenge":%q,"players":{%q:{"name":%q}}}}}`
		bo.Is("me", me, bo.ID, "Bo", room, id, ada.ID, "Ada")
		ada.Sees("me", me, ada.ID, "Ada", room, id, bo.ID, "Bo")
		assert.Equal(t, []string{"me"}, bo.Topics(), "accepting does not watch")
		hasStatus(t, "accepted", ada, id)

		assert.Equal(t, room, bo.OK(accept(id)).Topic)
		ada.Refused("not_allowed", decline(id))
		bo.Refused("not_allowed", decline(id))
	})
}

func TestAChallengeChoosesTheGameAndItsOptions(t *testing.T) {
	scenario(t, func(_ *testing.T, s *server) {
		ada, bo := s.Player("Ada"), s.Player("Bo")
		ada.Refused("bad_request", with(challenge(bo), "game", "tetris"))
		ada.OK(firstTo(99, invite()))
		room := bo.OK(accept(ada.OK(firstTo(1, with(challenge(bo), "game", "rps"))).Challenge)).Topic
		ada.OK(watch(room))
		bo.OK(watch(room))
		ada.Refused("bad_move", pick(room, 1, "spock"))
		ada.OK(pick(room, 1, "rock"))
		bo.OK(pick(room, 1, "paper"))
		bo.Has(room, `{"game":"rps","status":"over","winner":"b","state":{"first_to":1}}`)
	})
}

func TestAChallengeCanBeDeclinedWithdrawnOrLeftToExpire(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		ada, bo := s.Player("Ada"), s.Player("Bo")
		for status, end := range map[string]func(id string){
			"declined":  func(id string) { bo.OK(decline(id)) },
			"withdrawn": func(id string) { ada.OK(decline(id)) },
			"expired": func(id string) {
				pass(2*time.Minute - instant)
				bo.Has("me", `{"challenges":{%q:{"game":"rpsls"}}}`, id)
				pass(instant)
			},
		} {
			id := ada.OK(challenge(bo)).Challenge
			end(id)
			settle()
			ada.Has("me", `{"challenges":{},"rooms":{}}`)
			bo.Has("me", `{"challenges":{},"rooms":{}}`)
			bo.Refused("not_allowed", accept(id))
			hasStatus(t, status, ada, id)
		}
	})
}

func TestOnlyTheChallengedPlayerMayAnswer(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		ada, bo, cy := s.Player("Ada"), s.Player("Bo"), s.Player("Cy")
		id := ada.OK(challenge(bo)).Challenge
		ada.Refused("not_allowed", accept(id))
		cy.Refused("not_allowed", accept(id))
		cy.Refused("not_allowed", decline(id))
		hasStatus(t, "open", bo, id)
	})
}

func TestYouCannotChallengeYourselfOrSomeoneOffline(t *testing.T) {
	scenario(t, func(_ *testing.T, s *server) {
		ada, bo := s.Player("Ada"), s.Player("Bo")
		ada.Refused("not_allowed", challenge(ada))
		bo.Close()
		settle()
		ada.Refused("not_allowed", challenge(bo))
		pass(s.aLongWhile())
		ada.Refused("not_allowed", challenge(bo))
		ada.Has("me", `{"challenges":{}}`)
	})
}

func TestANewChallengeToTheSamePlayerReplacesTheOld(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		ada, bo := s.Player("Ada"), s.Player("Bo")
		old := ada.OK(challenge(bo)).Challenge
		assert.Equal(t, old, ada.OK(firstTo(3, challenge(bo))).Challenge)

		longer := ada.OK(firstTo(5, challenge(bo))).Challenge
		bo.Sees("me", `{"challenges":{%q:null,%q:{"options":{"first_to":5}}}}`, old, longer)
		bo.Refused("not_allowed", accept(old))
		hasStatus(t, "withdrawn", bo, old)
	})
}

func TestAChallengeIsStillThereAfterAReload(t *testing.T) {
	scenario(t, func(_ *testing.T, s *server) {
		ada, bo := s.Player("Ada"), s.Player("Bo")
		id := ada.OK(challenge(bo)).Challenge
		bo.Drop()
		pass(time.Second)
		bo = bo.NewTab()
		bo.Has("me", `{"challenges":{%q:{"from":{"name":"Ada"}}}}`, id)
		bo.OK(accept(id))
	})
}

func TestAcceptingFromTwoTabsAtOnceMakesOneRoom(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		ada, bo := s.Player("Ada"), s.Player("Bo")
		boAgain, id := bo.NewTab(), ada.OK(challenge(bo)).Challenge
		first, second := bo.Send(accept(id)), boAgain.Send(accept(id))
		room := bo.Answer(first).Topic
		assert.Equal(t, room, boAgain.Answer(second).Topic)
		settle()
		assert.Equal(t, []string{room}, ada.Keys("me", "rooms"))
		assert.Equal(t, []string{room}, bo.Keys("me", "rooms"))
	})
}

func TestAcceptingWithdrawsYourOwnChallengeToThatPlayer(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		ada, bo := s.Player("Ada"), s.Player("Bo")
		own := bo.OK(challenge(ada)).Challenge
		agree(ada, bo)
		ada.Sees("me", `{"challenges":{}}`)
		hasStatus(t, "withdrawn", ada, own)
	})
}

func TestCrossedChallengesAcceptedAtOnceMakeOneMatch(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		for range 10 {
			ada, bo := s.Player("Ada"), s.Player("Bo")
			toBo, toAda := ada.Send(challenge(bo)), bo.Send(challenge(ada))
			adas, bos := ada.Answer(toBo).Challenge, bo.Answer(toAda).Challenge
			first, second := ada.Send(accept(bos)), bo.Send(accept(adas))
			answers := []hubtest.Message{ada.Answer(first), bo.Answer(second)}
			settle()

			rooms := ada.Keys("me", "rooms")
			require.Len(t, rooms, 1)
			assert.Equal(t, rooms, bo.Keys("me", "rooms"))
			for _, answer := range answers {
				assert.True(t, answer.Topic == rooms[0] || answer.Code == "not_allowed", answer.Raw)
			}
			assert.Contains(t, joined(answers), rooms[0])
			ada.Has("me", `{"challenges":{}}`)
			bo.Has("me", `{"challenges":{}}`)
		}
	})
}
