package hub_test

import (
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/hub"
	"github.com/throwdown-games/throwdown/hub/internal/hubtest"
)

func TestANewPlayerHasAnIDAndAName(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		player := s.Browser().Tab()
		assert.Regexp(t, `^[\w-]{8,}$`, player.ID)
		assert.NotEqual(t, player.ID, s.Browser().Tab().ID)
		given := player.Text("me", "name")
		assert.NotEmpty(t, given)
		player.Is("me", `{"id":%q,"name":%q,"rooms":{},"challenges":{}}`, player.ID, given)

		player.Close()
		pass(s.aLongWhile())
		player.NewTab().Has("me", `{"id":%q,"name":%q}`, player.ID, given)
	})
}

func TestPagesAndTheHandshakeSetASessionCookieOnce(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		browser := s.Browser()
		_, handshake := s.Browser().Dial("/ws")
		for _, page := range []hubtest.Page{browser.Get("/"), s.Browser().Get("/watch/r1"), handshake} {
			require.Len(t, page.Cookies, 1)
			cookie := page.Cookies[0]
			assert.True(t, cookie.HttpOnly)
			assert.Equal(t, http.SameSiteLaxMode, cookie.SameSite)
			assert.Equal(t, "/", cookie.Path)
			assert.False(t, cookie.Secure)
			assert.Zero(t, cookie.MaxAge)
			assert.Empty(t, cookie.RawExpires)
		}
		assert.Empty(t, browser.Get("/").Cookies)
		_, handshake = browser.Dial("/ws")
		assert.Empty(t, handshake.Cookies)
	})
}

func TestTheCookieIsSecureBehindAnHTTPSProxy(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		assert.True(t, s.Browser().Get("/").Cookies[0].Secure)
	}, func(c *hub.Config) { c.PublicURL = "https://games.test" })
}

func TestTheCookieIsSecureOverTLS(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		response := httptest.NewRecorder()
		s.hub.ServeHTTP(response, httptest.NewRequestWithContext(t.Context(), http.MethodGet, "https://games.test/", nil))
		assert.Contains(t, response.Header().Get("Set-Cookie"), "; Secure")
	})
}

func TestEachProfileIsAnotherPlayer(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		browser := s.Browser()
		players := map[string]bool{browser.Tab().ID: true}
		for _, query := range []string{"?profile=2", "?profile=3", "?profile=4"} {
			assert.Len(t, browser.Get("/"+query).Cookies, 1)
			player := browser.TabAt("/ws" + query)
			assert.Equal(t, player.ID, player.NewTab().ID)
			players[player.ID] = true
		}
		assert.Len(t, players, 4)
		assert.Len(t, browser.Cookies(), 4)
		assert.Equal(t, browser.Tab().ID, browser.TabAt("/ws?profile=1").ID)
	})
}

func TestABadProfileIsRefused(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		for _, query := range []string{"?profile=0", "?profile=5", "?profile=-1", "?profile=two"} {
			page := s.Browser().Get("/" + query)
			assert.Equal(t, http.StatusBadRequest, page.Status, query)
			assert.Contains(t, page.Body, "profile")
			_, handshake := s.Browser().Dial("/ws" + query)
			assert.Equal(t, http.StatusBadRequest, handshake.Status, query)
		}
	})
}

func TestACorruptOrForeignCookieMakesANewPlayer(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		ada, stranger := s.Player("Ada"), newServer(t).Player("Stranger")
		ours, theirs := ada.Browser.Cookies()[0], stranger.Browser.Cookies()[0]
		assert.NotEqual(t, ours.Name, theirs.Name, "two servers on one host must not overwrite each other's cookie")

		for _, value := range []string{"", "rubbish", ours.Value[:len(ours.Value)/2], ada.ID, theirs.Value} {
			browser := s.Browser()
			browser.SetCookie(ours.Name, value)
			page := browser.Get("/")
			assert.Equal(t, http.StatusOK, page.Status)
			assert.Len(t, page.Cookies, 1)

			browser.SetCookie(ours.Name, value)
			player := browser.Tab()
			assert.NotContains(t, []string{ada.ID, stranger.ID}, player.ID)
			assert.Equal(t, player.ID, player.NewTab().ID, "the new cookie replaces the bad one")
		}
	})
}

func TestTheCookieDoesNotExpire(t *testing.T) {
	oneMachineScenario(t, takesLong, func(t *testing.T, s *server) {
		ada := s.Player("Ada")
		s.stop()
		pass(400 * 24 * time.Hour)
		s.start()
		assert.Equal(t, ada.ID, ada.NewTab().ID)
	})
}
