package hub_test

import (
	"strings"
	"testing"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
)

func TestAnUnreadableFrameGetsAnErrorAndHarmsNobody(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		ada, bo, room := s.match()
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
		winRounds(1, room, ada, bo)
	})
}

func TestAMissingOrMistypedFieldIsABadRequest(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		ada, bo, room := s.match()
		solo := playTetris(ada)
		assert.Empty(t, bo.During(func() {
			for _, op := range []any{
				"name", "open", "watch", "unwatch", "start", "restart", "act", "peek", "accept", "decline", "leave", "find",
				"dance", "", 7, nil,
			} {
				ada.Refused("bad_request", request{"op": op})
			}
			for _, r := range []request{
				with(name(""), "name", 7), with(name(""), "name", nil), with(find(""), "name", true),
				open("chess"), with(open(""), "game", object{}), with(watch(""), "topic", []string{room}),
				with(accept(""), "challenge", 1), with(invite(), "to", 1),
				with(act(room, ""), "move", 1), with(act(room, "rock"), "args", "1"), with(act(room, "rock"), "args", []int{1}),
				act(room, "rock"), with(act(room, "rock"), "args", object{"round": "1"}),
				with(act(room, "rock"), "args", object{"round": 1.5}), with(act(solo, "right"), "args", object{"n": "1"}),
				with(challenge(bo), "game", "chess"), with(challenge(bo), "options", 3),
				with(challenge(bo), "options", object{"first_to": "3"}), with(challenge(bo), "options", object{"best_of": 3}),
				firstTo(0, challenge(bo)), firstTo(100, challenge(bo)),
			} {
				ada.Refused("bad_request", r)
			}
		}))
		ada.Has(room, `{"state":{"round":1,"picked":{}}}`)
		ada.Has(solo, `{"state":{"piece":{"x":0}}}`)
	})
}

func TestUnknownFieldsAreIgnored(t *testing.T) {
	scenario(t, func(_ *testing.T, s *server) {
		s.Player("Ada").OK(with(open("rps"), "colour", object{"of": "magic"}))
	})
}

func TestAnUnknownIDIsNotFound(t *testing.T) {
	scenario(t, func(_ *testing.T, s *server) {
		ada := s.Player("Ada")
		for _, id := range []string{"k3Xf9aB2cD", "../x y\x00", strings.Repeat("k", 2000)} {
			for _, r := range []request{
				watch(id), start(id), restart(id), act(id, "left"), leave(id), peek(id), accept(id), decline(id), with(invite(), "to", id),
			} {
				ada.Refused("not_found", r)
			}
		}
		ada.Refused("not_found", watch(ada.ID))
		ada.Refused("not_found", accept(ada.OK(open("rps")).Topic))
	})
}

func TestOnlyRoomsTakeMoves(t *testing.T) {
	scenario(t, func(_ *testing.T, s *server) {
		ada := s.spectator("lobby")
		for _, topic := range []string{"me", "lobby"} {
			for _, r := range []request{start(topic), restart(topic), act(topic, "left"), leave(topic)} {
				ada.Refused("not_allowed", r)
			}
		}
	})
}

func TestErrorCodesAreCheckedInOrder(t *testing.T) {
	scenario(t, func(_ *testing.T, s *server) {
		ada, _, room := s.match()
		cy := s.spectator(room)

		ada.Refused("bad_request", request{"op": "act", "topic": "nowhere"})
		ada.Refused("bad_request", firstTo(0, with(invite(), "to", "nobody")))
		ada.Refused("bad_request", firstTo(0, challenge(ada)))
		ada.Refused("not_found", pick("nowhere", 9, "gun"))
		cy.Refused("not_allowed", pick(room, 9, "gun"))
		ada.Refused("bad_request", act(room, "gun"))
		ada.Refused("bad_move", pick(room, 9, "gun"))
		ada.Refused("stale_round", pick(room, 9, "rock"))

		succeeding(cy, 100, find("a"))
		cy.Refused("rate_limited", request{"op": "dance"})
		cy.Refused("rate_limited", with(name(""), "name", 7))
	})
}
