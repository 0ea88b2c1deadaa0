package social_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	. "github.com/throwdown-games/throwdown/hub/internal/rig"
)

func TestAnInviteIsForWhoeverHoldsItsID(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada, bo, cy := s.Player("Ada"), s.Player("Bo"), s.Spectator("lobby")
		id := ada.OK(FirstTo(2, Invite())).Challenge
		ada.Has("me", `{"challenges":{%q:{"game":"rpsls","from":{"id":%q},"to":null}}}`, id, ada.ID)

		bo.Browser.Get("/join/" + id)
		peeked := bo.OK(Peek(id))
		assert.JSONEq(t, fmt.Sprintf(`{"type":"ok","re":%d,"game":"rpsls","options":{"first_to":2},
			"from":{"id":%q,"name":"Ada"},"status":"open"}`, peeked.Re, ada.ID), peeked.Raw)
		ada.Refused("not_allowed", Accept(id))

		room := bo.OK(Accept(id)).Topic
		ada.Sees("me", `{"challenges":{},"rooms":{%q:{"challenge":%q}}}`, room, id)
		ada.OK(Watch(room))
		ada.Has(room, `{"you":"a","seats":{"b":{"name":"Bo"}},"state":{"first_to":2}}`)

		cy.OK(Watch(room))
		Pass(2 * time.Second)
		assert.NotContains(t, Joined(cy.Frames()), id, "an invite's id is a secret")
		cy.Refused("not_allowed", Accept(id))
		hasStatus(t, "accepted", cy, id)
	})
}

func TestOfManyWhoAcceptAnInviteAtOnceOneGetsTheSeat(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		id := s.Player("Ada").OK(Invite()).Challenge
		sent := map[*Tab]int{}
		for _, guest := range []*Tab{s.Player("Bo"), s.Player("Cy"), s.Player("Di")} {
			sent[guest] = guest.Send(Accept(id))
		}
		var codes []string
		for guest, request := range sent {
			codes = append(codes, guest.Answer(request).Code)
		}
		assert.ElementsMatch(t, []string{"", "not_allowed", "not_allowed"}, codes)
	})
}

func TestAnInviteIsOpenUntilItsSeatsAreFull(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada, bo, cy := s.Player("Ada"), s.Player("Bo"), s.Player("Cy")
		id := ada.OK(With(Invite(), "game", "tally")).Challenge
		room := bo.OK(Accept(id)).Topic
		assert.Equal(t, room, bo.OK(Accept(id)).Topic)
		hasStatus(t, "open", cy, id)
		assert.Equal(t, room, cy.OK(Accept(id)).Topic)
		s.Player("Di").Refused("not_allowed", Accept(id))

		for seat, player := range map[string]*Tab{"a": ada, "b": bo, "c": cy} {
			player.Sees("me", `{"rooms":{%q:{"game":"tally"}}}`, room)
			player.OK(Watch(room))
			player.OK(Act(room, "count"))
			player.Has(room, `{"you":%q}`, seat)
		}
		ada.Sees(room, `{"state":{"count":3}}`)
	}, WithGame(&Tally{Seats: 3}))
}

func TestOnlyItsMakerCanEndAnInvite(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada, bo := s.Player("Ada"), s.Player("Bo")
		id := ada.OK(Invite()).Challenge
		bo.Refused("not_allowed", Decline(id))
		ada.OK(Decline(id))
		hasStatus(t, "withdrawn", bo, id)
		bo.Refused("not_allowed", Accept(id))
	})
}

func TestAnInviteLastsAnHourWithItsMakerOffline(t *testing.T) {
	OneMachineScenario(t, TakesLong, func(t *testing.T, s *Server) {
		ada := s.Player("Ada")
		used, unused := ada.OK(Invite()).Challenge, ada.OK(Invite()).Challenge
		ada.Close()
		Pass(time.Hour - Instant)
		bo := s.Player("Bo")
		room := bo.OK(Accept(used)).Topic
		bo.Has("me", `{"rooms":{%q:{"players":{%q:{"name":"Ada"}}}}}`, room, ada.ID)

		Pass(Instant)
		hasStatus(t, "expired", bo, unused)
		bo.Refused("not_allowed", Accept(unused))
		ada.NewTab().Has("me", `{"challenges":{},"rooms":{%q:{"challenge":%q}}}`, room, used)
	})
}
