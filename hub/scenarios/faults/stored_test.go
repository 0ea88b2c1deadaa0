package faults_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	. "github.com/throwdown-games/throwdown/hub/internal/rig"
)

func TestARoomOrRecordThatCannotBeOpenedIsUnavailableAndKept(t *testing.T) {
	for cause, edit := range map[string][2]string{
		"unknown game":  {`"game":"rpsls"`, `"game":"chess"`},
		"unknown rules": {`"rules_version":`, `"rules_version":9`},
		"newer format":  {`{"version":`, `{"version":9`},
		"damage":        {`"data":{`, `"data":{{`},
	} {
		t.Run(cause, func(t *testing.T) {
			Scenario(t, func(t *testing.T, s *Server) {
				ada, bo, room := s.Match()
				WinRounds(3, room, ada, bo)
				id, solo, other := bo.Text(room, "record"), ada.OK(Open("rpsls")).Topic, ada.OK(Open("rps")).Topic
				ada.OK(Start(room))
				bo.OK(Start(room))
				s.Restart()
				kept := map[string]string{}
				for _, key := range []string{"room." + room, "room." + solo, "record." + id} {
					kept[key] = s.Spoil(key, edit[0], edit[1])
				}

				ada = ada.NewTab()
				ada.Refused("unavailable", Watch(room))
				ada.Refused("unavailable", Open("rpsls"))
				assert.Equal(t, http.StatusServiceUnavailable, ada.Browser.Get("/api/records/"+id).Status)
				assert.Equal(t, http.StatusServiceUnavailable, ada.Browser.Get("/api/records/"+id+"/frames").Status)
				ada.OK(Watch(other))
				ada.OK(Pick(other, 1, "rock"))
				assert.Equal(t, http.StatusOK, readiness(s))

				ada.OK(Leave(room))
				ada.OK(Leave(solo))
				ada.Has("me", `{"rooms":{%q:null,%q:null}}`, room, solo)
				assert.NotEqual(t, solo, ada.OK(Open("rpsls")).Topic)
				Pass(2 * time.Minute)
				s.Restart()
				for key, item := range kept {
					assert.Equal(t, item, s.Stored(key))
				}
			})
		})
	}
}

func TestADamagedPlayerOrChallengeSpoilsNoOther(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada, bo, room := s.Match()
		offer := bo.OK(Invite()).Challenge
		s.Restart()
		player, invitation := s.Spoil("player."+ada.ID, "{", "?"), s.Spoil("challenge."+offer, "{", "?")

		ada, bo = ada.NewTab(), bo.NewTab()
		ada.Refused("unavailable", Name("Eve"))
		s.Player("Cy").Refused("unavailable", Accept(offer))
		ada.OK(Watch(room))
		bo.OK(Watch(room))
		bo.OK(Name("Bob"))
		WinRounds(3, room, bo, ada)
		bo.Sees("me", `{"rooms":{%q:{"over":true}}}`, room)
		assert.Equal(t, player, s.Stored("player."+ada.ID))
		assert.Equal(t, invitation, s.Stored("challenge."+offer))
	})
}

func TestWhatNobodyUsesExpires(t *testing.T) {
	OneMachineScenario(t, TakesLong, func(t *testing.T, s *Server) {
		ada, bo, room := s.Match()
		WinRounds(3, room, ada, bo)
		keys := []string{
			"player." + ada.ID, "player." + bo.ID, "room." + room, "record." + bo.Text(room, "record"),
			"room." + PlayTetris(ada), "room." + Agree(bo, ada), "challenge." + ada.OK(Invite()).Challenge,
		}
		ada.Close()
		bo.Close()
		Pass(23 * time.Hour)
		for _, key := range keys {
			assert.NotEmpty(t, s.Stored(key), key)
		}
		Pass(4 * time.Hour)
		for _, key := range keys {
			assert.Empty(t, s.Stored(key), key)
		}

		s.Restart()
		back := ada.NewTab()
		assert.Equal(t, ada.ID, back.ID, "the cookie key never expires")
		back.Has("me", `{"rooms":{}}`)
		PlayTetris(back)
	}, Retention(24*time.Hour))
}

func TestAPlayerWhoStaysOrReturnsKeepsEverything(t *testing.T) {
	OneMachineScenario(t, TakesLong, func(_ *testing.T, s *Server) {
		ada, bo := s.Player("Ada"), s.Player("Bo")
		rooms := map[*Tab]string{ada: ada.OK(Open("rps")).Topic, bo: bo.OK(Open("rps")).Topic}
		for player, room := range rooms {
			player.OK(Pick(room, 1, "rock"))
			player.OK(Unwatch(room))
		}
		running, offer := Agree(ada, bo), ada.OK(Invite()).Challenge
		bo.Close()
		for range 4 {
			Pass(9 * time.Minute)
			bo.NewTab().Close()
		}

		s.Restart()
		for player, room := range rooms {
			back := player.NewTab()
			back.Has("me", `{"name":%q}`, player.Text("me", "name"))
			back.OK(Watch(running))
			back.OK(Watch(room))
			back.Has(room, `{"state":{"round":2}}`)
		}
		s.Player("Cy").OK(Accept(offer))
	}, Retention(10*time.Minute))
}
