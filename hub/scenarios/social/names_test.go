package social_test

import (
	"strings"
	"testing"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"

	. "github.com/throwdown-games/throwdown/hub/internal/rig"
)

const family = "👨\u200d👩\u200d👧\u200d👦" // one character of 25 bytes

func TestNamesInAnyScriptAreKeptAsText(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada := s.Player("Ada")
		for _, typed := range []string{
			"A", "李雷", "نور", "Ada Lovelace", "<img src=x onerror=f()>", `"Ada" \ & co`, "🇳🇴",
			strings.Repeat("x", 24), strings.Repeat("李", 24), strings.Repeat(family, 10),
		} {
			ada.OK(Name(typed))
			assert.Equal(t, typed, ada.Text("me", "name"))
		}
	})
}

func TestNamesAreTrimmedAndComposed(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada := s.Player("Ada")
		for want, typed := range map[string]string{
			"Bo": "  Bo ", "Cy": "Cy\r\n", "李雷": "\u3000李雷\u00a0", "Zo\u00eb": "Zoe\u0308",
			strings.Repeat("\u00e9", 24): strings.Repeat("e\u0301", 24),
		} {
			ada.OK(Name(typed))
			assert.Equal(t, want, ada.Text("me", "name"))
		}
	})
}

func TestBadNamesAreRefusedAndChangeNothing(t *testing.T) {
	Scenario(t, func(_ *testing.T, s *Server) {
		ada := s.Player("Ada")
		for _, typed := range []string{
			"", "   ", "\u200b", "\u200d\u2060", "\u3164", "A\x00da", "A\nda", "\x1b[31mAda", "Ada\u202eadA", "\u2066Ada",
			strings.Repeat("x", 25), strings.Repeat(family, 11), strings.Repeat("x", 3000),
		} {
			ada.Refused("bad_name", Name(typed))
		}
		ada.Send(Name(strings.Repeat("x", 10_000)))
		ada.Closed(websocket.StatusMessageTooBig)
		ada.NewTab().Has("me", `{"name":"Ada"}`)
	})
}

func TestARenameShowsEverywhere(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada, bo, room := s.Match()
		solo, otherTab, cy, di := PlayTetris(ada), ada.NewTab(), s.Spectator(room), s.Player("Di")
		cy.OK(Watch(solo))
		cy.OK(Watch("lobby"))
		sent, received := ada.OK(Challenge(cy)).Challenge, di.OK(Challenge(ada)).Challenge

		ada.OK(Name("Grace"))

		otherTab.Sees("me", `{"name":"Grace"}`)
		ada.Sees(solo, `{"seats":{"a":{"name":"Grace"}}}`)
		ada.Sees("me", `{"challenges":{%q:{"from":{"name":"Grace"}}}}`, sent)
		bo.Sees(room, `{"seats":{"a":{"name":"Grace"}}}`)
		bo.Sees("me", `{"rooms":{%q:{"players":{%q:{"name":"Grace"}}}}}`, room, ada.ID)
		cy.Sees(room, `{"seats":{"a":{"name":"Grace"}}}`)
		cy.Sees(solo, `{"seats":{"a":{"name":"Grace"}}}`)
		cy.Sees("me", `{"challenges":{%q:{"from":{"name":"Grace"}}}}`, sent)
		di.Sees("me", `{"challenges":{%q:{"to":{"name":"Grace"}}}}`, received)
		cy.Sees("lobby", `{"players":{%q:{"name":"Grace"}},"rooms":{%q:{"title":"Grace"}}}`, ada.ID, solo)
		assert.Contains(t, cy.Text("lobby", "rooms."+room+".title"), "Grace")
		assert.Contains(t, cy.OK(Peek(sent)).Raw, "Grace")
		assert.Contains(t, cy.OK(Find("gr")).Raw, ada.ID)
		assert.NotContains(t, cy.OK(Find("ada")).Raw, ada.ID)
	})
}

func TestARenameReachesIdleRoomsAndOfflineOpponents(t *testing.T) {
	Scenario(t, func(_ *testing.T, s *Server) {
		ada, bo, room := s.Match()
		solo := ada.OK(Open("rpsls")).Topic
		ada.Close()
		bo.Close()
		Pass(s.ALongWhile())

		ada = ada.NewTab()
		ada.OK(Name("Grace"))
		ada.Close()

		s.Spectator(solo).Sees(solo, `{"seats":{"a":{"name":"Grace"}}}`)
		bo = bo.NewTab()
		bo.Sees("me", `{"rooms":{%q:{"players":{%q:{"name":"Grace"}}}}}`, room, ada.ID)
		bo.OK(Watch(room))
		bo.Sees(room, `{"seats":{"a":{"name":"Grace"}}}`)
	})
}
