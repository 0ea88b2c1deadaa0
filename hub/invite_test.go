package hub_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestAnInviteIsForWhoeverHoldsItsID(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		ada, bo, cy := s.Player("Ada"), s.Player("Bo"), s.spectator("lobby")
		id := ada.OK(firstTo(2, invite())).Challenge
		ada.Has("me", `{"challenges":{%q:{"game":"rpsls","from":{"id":%q},"to":null}}}`, id, ada.ID)

		bo.Browser.Get("/join/" + id)
		peeked := bo.OK(peek(id))
		assert.JSONEq(t, fmt.Sprintf(`{"type":"ok","re":%d,"game":"rpsls","options":{"first_to":2},
			"from":{"id":%q,"name":"Ada"},"status":"open"}`, peeked.Re, ada.ID), peeked.Raw)
		ada.Refused("not_allowed", accept(id))

		room := bo.OK(accept(id)).Topic
		ada.Sees("me", `{"challenges":{},"rooms":{%q:{"challenge":%q}}}`, room, id)
		ada.OK(watch(room))
		ada.Has(room, `{"you":"a","seats":{"b":{"name":"Bo"}},"state":{"first_to":2}}`)

		cy.OK(watch(room))
		pass(2 * time.Second)
		assert.NotContains(t, joined(cy.Frames()), id, "an invite's id is a secret")
		cy.Refused("not_allowed", accept(id))
		hasStatus(t, "accepted", cy, id)
	})
}

func TestOfManyWhoAcceptAnInviteAtOnceOneGetsTheSeat(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		id := s.Player("Ada").OK(invite()).Challenge
		sent := map[*tab]int{}
		for _, guest := range []*tab{s.Player("Bo"), s.Player("Cy"), s.Player("Di")} {
			sent[guest] = guest.Send(accept(id))
		}
		var codes []string
		for guest, request := range sent {
			codes = append(codes, guest.Answer(request).Code)
		}
		assert.ElementsMatch(t, []string{"", "not_allowed", "not_allowed"}, codes)
	})
}

func TestAnInviteIsOpenUntilItsSeatsAreFull(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		ada, bo, cy := s.Player("Ada"), s.Player("Bo"), s.Player("Cy")
		id := ada.OK(with(invite(), "game", "tally")).Challenge
		room := bo.OK(accept(id)).Topic
		assert.Equal(t, room, bo.OK(accept(id)).Topic)
		hasStatus(t, "open", cy, id)
		assert.Equal(t, room, cy.OK(accept(id)).Topic)
		s.Player("Di").Refused("not_allowed", accept(id))

		for seat, player := range map[string]*tab{"a": ada, "b": bo, "c": cy} {
			player.Sees("me", `{"rooms":{%q:{"game":"tally"}}}`, room)
			player.OK(watch(room))
			player.OK(act(room, "count"))
			player.Has(room, `{"you":%q}`, seat)
		}
		ada.Sees(room, `{"state":{"count":3}}`)
	}, withGame(&tally{seats: 3}))
}

func TestOnlyItsMakerCanEndAnInvite(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		ada, bo := s.Player("Ada"), s.Player("Bo")
		id := ada.OK(invite()).Challenge
		bo.Refused("not_allowed", decline(id))
		ada.OK(decline(id))
		hasStatus(t, "withdrawn", bo, id)
		bo.Refused("not_allowed", accept(id))
	})
}

func TestAnInviteLastsAnHourWithItsMakerOffline(t *testing.T) {
	oneMachineScenario(t, takesLong, func(t *testing.T, s *server) {
		ada := s.Player("Ada")
		used, unused := ada.OK(invite()).Challenge, ada.OK(invite()).Challenge
		ada.Close()
		pass(time.Hour - instant)
		bo := s.Player("Bo")
		room := bo.OK(accept(used)).Topic
		bo.Has("me", `{"rooms":{%q:{"players":{%q:{"name":"Ada"}}}}}`, room, ada.ID)

		pass(instant)
		hasStatus(t, "expired", bo, unused)
		bo.Refused("not_allowed", accept(unused))
		ada.NewTab().Has("me", `{"challenges":{},"rooms":{%q:{"challenge":%q}}}`, room, used)
	})
}
