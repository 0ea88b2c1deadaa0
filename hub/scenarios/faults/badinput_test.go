package faults_test

import (
	"strings"
	"testing"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"

	. "github.com/throwdown-games/throwdown/hub/internal/rig"
)

func TestAnUnreadableFrameGetsAnErrorAndHarmsNobody(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada, bo, room := s.Match()
		refused := func(kind websocket.MessageType, frame string) {
			frames := ada.During(func() { ada.Write(kind, frame) })
			if assert.Len(t, frames, 1, frame) {
				assert.Equal(t, "bad_request", frames[0].Code, frame)
				assert.NotContains(t, frames[0].Raw, `"re"`, frame)
			}
		}
		assert.Empty(t, bo.During(func() {
			for _, frame := range []string{
				``, `{`, `ping`, `null`, `7`, `"ping"`, `[{"op":"ping"}]`, `{}`, `{"op":"ping"}{"op":"ping"}`, "\xff\xfe",
				`{"op":"ping","id":0}`, `{"op":"ping","id":-1}`, `{"op":"ping","id":1.5}`, `{"op":"ping","id":"1"}`,
				`{"op":"ping","id":1e99}`, strings.Repeat("[", 4000),
			} {
				refused(websocket.MessageText, frame)
			}
			refused(websocket.MessageBinary, `{"op":"ping"}`)
		}))
		WinRounds(1, room, ada, bo)
	})
}

func TestAMissingOrMistypedFieldIsABadRequest(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada, bo, room := s.Match()
		solo := PlayTetris(ada)
		assert.Empty(t, bo.During(func() {
			for _, op := range []any{
				"name", "open", "watch", "unwatch", "start", "restart", "act", "peek", "accept", "decline", "leave", "find",
				"dance", "", 7, nil,
			} {
				ada.Refused("bad_request", Request{"op": op})
			}
			for _, r := range []Request{
				With(Name(""), "name", 7), With(Name(""), "name", nil), With(Find(""), "name", true),
				Open("chess"), With(Open(""), "game", Object{}), With(Watch(""), "topic", []string{room}),
				With(Accept(""), "challenge", 1), With(Invite(), "to", 1),
				With(Act(room, ""), "move", 1), With(Act(room, "rock"), "args", "1"), With(Act(room, "rock"), "args", []int{1}),
				Act(room, "rock"), With(Act(room, "rock"), "args", Object{"round": "1"}),
				With(Act(room, "rock"), "args", Object{"round": 1.5}), With(Act(solo, "right"), "args", Object{"n": "1"}),
				With(Challenge(bo), "game", "chess"), With(Challenge(bo), "options", 3),
				With(Challenge(bo), "options", Object{"first_to": "3"}), With(Challenge(bo), "options", Object{"best_of": 3}),
				FirstTo(0, Challenge(bo)), FirstTo(100, Challenge(bo)),
			} {
				ada.Refused("bad_request", r)
			}
		}))
		ada.Has(room, `{"state":{"round":1,"picked":{}}}`)
		ada.Has(solo, `{"state":{"piece":{"x":0}}}`)
	})
}

func TestUnknownFieldsAreIgnored(t *testing.T) {
	Scenario(t, func(_ *testing.T, s *Server) {
		s.Player("Ada").OK(With(Open("rps"), "colour", Object{"of": "magic"}))
	})
}

func TestAnUnknownIDIsNotFound(t *testing.T) {
	Scenario(t, func(_ *testing.T, s *Server) {
		ada := s.Player("Ada")
		for _, id := range []string{"k3Xf9aB2cD", "../x y\x00", strings.Repeat("k", 2000)} {
			for _, r := range []Request{
				Watch(id), Start(id), Restart(id), Act(id, "left"), Leave(id), Peek(id), Accept(id), Decline(id), With(Invite(), "to", id),
			} {
				ada.Refused("not_found", r)
			}
		}
		ada.Refused("not_found", Watch(ada.ID))
		ada.Refused("not_found", Accept(ada.OK(Open("rps")).Topic))
	})
}

func TestOnlyRoomsTakeMoves(t *testing.T) {
	Scenario(t, func(_ *testing.T, s *Server) {
		ada := s.Spectator("lobby")
		for _, topic := range []string{"me", "lobby"} {
			for _, r := range []Request{Start(topic), Restart(topic), Act(topic, "left"), Leave(topic)} {
				ada.Refused("not_allowed", r)
			}
		}
	})
}

func TestErrorCodesAreCheckedInOrder(t *testing.T) {
	Scenario(t, func(_ *testing.T, s *Server) {
		ada, _, room := s.Match()
		cy := s.Spectator(room)

		ada.Refused("bad_request", Request{"op": "act", "topic": "nowhere"})
		ada.Refused("bad_request", FirstTo(0, With(Invite(), "to", "nobody")))
		ada.Refused("bad_request", FirstTo(0, Challenge(ada)))
		ada.Refused("not_found", Pick("nowhere", 9, "gun"))
		cy.Refused("not_allowed", Pick(room, 9, "gun"))
		ada.Refused("bad_request", Act(room, "gun"))
		ada.Refused("bad_move", Pick(room, 9, "gun"))
		ada.Refused("stale_round", Pick(room, 9, "rock"))

		succeeding(cy, 100, Find("a"))
		cy.Refused("rate_limited", Request{"op": "dance"})
		cy.Refused("rate_limited", With(Name(""), "name", 7))
	})
}
