package social_test

import (
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/hub"
	"github.com/throwdown-games/throwdown/hub/internal/hubtest"
	"github.com/throwdown-games/throwdown/hub/internal/identity"
	. "github.com/throwdown-games/throwdown/hub/internal/rig"
)

func TestANewPlayerHasAnIDAndAName(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		player := s.Browser().Tab()
		assert.Regexp(t, `^[\w-]{8,}$`, player.ID)
		assert.NotEqual(t, player.ID, s.Browser().Tab().ID)
		given := player.Text("me", "name")
		assert.NotEmpty(t, given)
		player.Is("me", `{"id":%q,"name":%q,"rooms":{},"challenges":{}}`, player.ID, given)

		player.Close()
		Pass(s.ALongWhile())
		player.NewTab().Has("me", `{"id":%q,"name":%q}`, player.ID, given)
	})
}

const cookieLife = 400 * 24 * time.Hour

// lastingCookie returns the one cookie that a response sets.
func lastingCookie(t *testing.T, page hubtest.Page) *http.Cookie {
	t.Helper()
	require.Len(t, page.Cookies, 1)
	cookie := page.Cookies[0]
	assert.True(t, cookie.HttpOnly)
	assert.Equal(t, http.SameSiteLaxMode, cookie.SameSite)
	assert.Equal(t, "/", cookie.Path)
	assert.False(t, cookie.Secure)
	assert.Equal(t, cookieLife, time.Duration(cookie.MaxAge)*time.Second)
	return cookie
}

func TestPagesAndHandshakesSetALastingCookieAndRenewIt(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		_, handshake := s.Browser().Dial("/ws")
		lastingCookie(t, handshake)

		browser := s.Browser()
		first := lastingCookie(t, browser.Get("/watch?profile=2"))
		Pass(time.Minute)
		_, handshake = browser.Dial("/ws?profile=2")
		for _, page := range []hubtest.Page{handshake, browser.Get("/?profile=2")} {
			renewed := lastingCookie(t, page)
			assert.Equal(t, first.Name+first.Value, renewed.Name+renewed.Value)
		}
	})
}

func TestTheGoSDKIsSentItsCookieOnlyOnce(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		sdk := s.Browser()
		sdk.Subprotocols = []string{"throwdown.v1"}
		player := sdk.Tab()
		assert.Equal(t, player.ID, sdk.Tab().ID)
		assert.Empty(t, sdk.Tab().Handshake.Values("Set-Cookie"))
		sdk.Subprotocols = []string{"throwdown.v1.cbor", "throwdown.v1"}
		assert.Empty(t, sdk.Tab().Handshake.Values("Set-Cookie"))
		sdk.Header.Set("User-Agent", "Mozilla/5.0")
		assert.NotEmpty(t, sdk.Tab().Handshake.Values("Set-Cookie"))
	})
}

func TestACookieWithNoExpiryKeepsItsPlayerAndIsUpgraded(t *testing.T) {
	// A server built at commit e274030 made this key, and this cookie with it.
	const (
		key   = `{"version":1,"data":{"key":"lQ+ZdCLquImeroRpGtFh/HR9Dw5+VGcLmeqcpGId1Ss="}}`
		value = "MTc5ODI3MTQ5MHxEWDhFQVFMX2dBQUJFQUVRQUFCS180QUFBZ1p6ZEhKcGJtY01DQUFHY0d4aGVXVnlCbk4wY21sdVp3d1NBQkJEVTBkTFRUUTJObEpI" +
			"V0VKQ1NGVTBCbk4wY21sdVp3d0pBQWQyWlhKemFXOXVBMmx1ZEFRQ0FBST18kBqVpBrQtydTxVFNjDEgsN_arZSHplNZmTNsvqw0Uhg="
	)
	Scenario(t, func(t *testing.T, s *Server) {
		s.Spoil(identity.Key(), s.Stored(identity.Key()), key)
		s.Restart()
		browser := s.Browser()
		browser.SetCookie("throwdown_apf5ch3w", value)
		assert.Equal(t, value, lastingCookie(t, browser.Get("/")).Value)
		assert.Equal(t, "CSGKM466RGXBBHU4", browser.Tab().ID)
	})
}

func TestTheCookieIsSecureBehindAnHTTPSProxy(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		assert.True(t, s.Browser().Get("/").Cookies[0].Secure)
	}, func(c *hub.Config) { c.PublicURL = "https://games.test" })
}

func TestTheCookieIsSecureOverTLS(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		response := httptest.NewRecorder()
		s.Hub.ServeHTTP(response, httptest.NewRequestWithContext(t.Context(), http.MethodGet, "https://games.test/", nil))
		assert.Contains(t, response.Header().Get("Set-Cookie"), "; Secure")
	})
}

func TestEachProfileIsAnotherPlayer(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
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
	Scenario(t, func(t *testing.T, s *Server) {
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
	Scenario(t, func(t *testing.T, s *Server) {
		ada, stranger := s.Player("Ada"), NewServer(t).Player("Stranger")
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

func TestAPlayerWhoKeepsComingOutlastsTheCookiesLife(t *testing.T) {
	OneMachineScenario(t, TakesLong, func(t *testing.T, s *Server) {
		ada := s.Player("Ada")
		for range 3 {
			s.Stop()
			Pass(cookieLife - time.Hour)
			s.Start()
			assert.Equal(t, ada.ID, ada.NewTab().ID)
		}
	})
}
