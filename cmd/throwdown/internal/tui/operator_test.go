package tui

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/stretchr/testify/require"
)

func TestANoticeShowsUntilItIsDismissedAndABanEndsTheProgram(t *testing.T) {
	t.Parallel()
	h, url := serve(t)
	operate := func(route, body string) {
		response := httptest.NewRecorder()
		h.Admin().ServeHTTP(response, httptest.NewRequest(http.MethodPost, "http://localhost/api/"+route, strings.NewReader(body)))
		require.Equal(t, http.StatusOK, response.Code)
	}
	ada := sitDown(t, url, "Ada")
	operate("notice", `{"text":"Last round"}`)
	ada.sees("Notice: Last round").program.Send(tea.KeyPressMsg{Code: 'd', Mod: tea.ModCtrl})
	ada.until("the notice go", func(screen string) bool { return !strings.Contains(screen, "Last round") })

	operate("players/"+ada.client.ID()+"/ban", "")
	ada.program.Wait()
	require.EqualError(t, ada.fatal, "You have been banned from this server.")
}
