package moderation_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/throwdown-games/throwdown/hub/internal/names"
	. "github.com/throwdown-games/throwdown/hub/internal/rig"
)

func TestAnOperatorRenamesAPlayerInEveryView(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada, bo, room := s.Match()
		operate(s, renamingOf(bo), `{"name":"Robert"}`)
		ada.Sees(room, `{"seats":{"b":{"name":"Robert"}}}`)
		assert.Equal(t, http.StatusBadRequest, try(s, renamingOf(bo), `{"name":"a\nb"}`))
		operate(s, renamingOf(bo), `{"name":""}`)
		bo.Sees("me", `{"name":%q}`, names.Generated(bo.ID))
	})
}

func TestGeneratedNamesHideChosenOnesAndLoseNone(t *testing.T) {
	Scenario(t, func(_ *testing.T, s *Server) {
		ada, bo := s.Player("Ada"), s.Player("Bo")
		s.Config.GeneratedNames = true
		s.Restart()
		ada, bo = ada.NewTab(), bo.NewTab()
		ada.Has("me", `{"name":%q,"fixed_name":true}`, names.Generated(ada.ID))
		ada.Refused("not_allowed", Name("Ada"))
		operate(s, renamingOf(bo), `{"name":"Table 2"}`)
		bo.NewTab().Sees("me", `{"name":"Table 2"}`)

		s.Config.GeneratedNames = false
		s.Restart()
		ada.NewTab().Has("me", `{"name":"Ada","fixed_name":null}`)
	})
}

func TestRefusedWordsAreKeptOutOfNamesAndTitles(t *testing.T) {
	Scenario(t, func(_ *testing.T, s *Server) {
		early := s.Player("Darn It")
		s.Config.RefusedWords = []string{"darn", "countess"}
		s.Restart()
		ada := early.NewTab()
		ada.Has("me", `{"name":%q}`, names.Generated(ada.ID))
		ada.Refused("bad_name", Name("D.A.R.N"))
		ada.Refused("bad_request", Request{"op": "host", "game": "rpsls", "title": "The darn cup", "seconds": 60})
		ada.OK(Name("Darnell"))
		ada.Has("me", `{"name":"Darnell"}`)

		browser := s.Browser()
		browser.Header.Set("User", "countess@example.test")
		user := browser.Tab()
		user.Has("me", `{"name":%q}`, names.Generated(user.ID))
	}, withLogin)
}
