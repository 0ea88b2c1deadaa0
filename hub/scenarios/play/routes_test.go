package play_test

import (
	"net/http"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/hub"
	"github.com/throwdown-games/throwdown/hub/internal/hubtest"
	. "github.com/throwdown-games/throwdown/hub/internal/rig"
)

func TestEveryPageServesTheClient(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		browser := s.Browser()
		home := browser.Get("/")
		assert.Equal(t, http.StatusOK, home.Status)
		assert.Contains(t, home.Header.Get("Content-Type"), "text/html")
		for _, path := range []string{"/play/tetris", "/match/m1", "/watch", "/watch/r1", "/join/c1", "/replay/r1", "/?profile=2"} {
			page := browser.Get(path)
			assert.Equal(t, http.StatusOK, page.Status, path)
			assert.Equal(t, home.Body, page.Body, path)
		}
	})
}

func TestAnUnknownPageServesTheClientWith404AndAnUnknownFileDoesNot(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		browser := s.Browser()
		home := browser.Get("/")
		browser.Header.Set("If-None-Match", home.Header.Get("ETag"))
		for _, path := range []string{"/join", "/play", "/match/", "/nowhere", "/watch/r1/more"} {
			page := browser.Get(path)
			assert.Equal(t, http.StatusNotFound, page.Status, path)
			assert.Equal(t, home.Body, page.Body, path)
			assert.Equal(t, home.Header.Get("Content-Security-Policy"), page.Header.Get("Content-Security-Policy"), path)
		}
		for _, path := range []string{"/static", "/static/nothing.js", "/api", "/api/nothing", "/api/records/"} {
			page := browser.Get(path)
			assert.Equal(t, http.StatusNotFound, page.Status, path)
			assert.Contains(t, page.Header.Get("Content-Type"), "text/plain", path)
		}
	})
}

func TestThePagesAssetsAreServedAndRevalidated(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		assets := regexp.MustCompile(`static/[\w./-]+\.\w+`).FindAllString(s.Browser().Get("/").Body, -1)
		require.NotEmpty(t, assets)
		for _, path := range append(assets, "static/throwdown.js") {
			browser := s.Browser()
			asset := browser.Get("/" + path)
			assert.Equal(t, http.StatusOK, asset.Status, path)
			browser.Header.Set("If-None-Match", asset.Header.Get("ETag"))
			assert.Equal(t, http.StatusNotModified, browser.Get("/"+path).Status, path)
		}
	})
}

func TestOnlyARunningServerIsReady(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		assert.Equal(t, http.StatusOK, s.Browser().Get("/healthz").Status)
		assert.Equal(t, http.StatusOK, s.Browser().Get("/readyz").Status)
		s.Stop()
		assert.Equal(t, http.StatusOK, s.Browser().Get("/healthz").Status)
		assert.Equal(t, http.StatusServiceUnavailable, s.Browser().Get("/readyz").Status)
	})
}

func TestAPlainGetOfTheSocketIsRefused(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		assert.Equal(t, http.StatusUpgradeRequired, s.Browser().Get("/ws").Status)
	})
}

func TestTheSubprotocolIsAcceptedButNotRequired(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		browser := s.Browser().Plain()
		_, handshake := browser.Dial("/ws")
		assert.Equal(t, http.StatusSwitchingProtocols, handshake.Status)
		assert.Empty(t, handshake.Header.Get("Sec-WebSocket-Protocol"))

		browser.Subprotocols = []string{"chat", "throwdown.v1"}
		_, handshake = browser.Dial("/ws")
		assert.Equal(t, "throwdown.v1", handshake.Header.Get("Sec-WebSocket-Protocol"))

		browser.Subprotocols = []string{"throwdown.v1.cbor", "throwdown.v1", "throwdown.key."}
		_, handshake = browser.Dial("/ws")
		assert.Equal(t, []string{"throwdown.v1.cbor"}, handshake.Header.Values("Sec-WebSocket-Protocol"))
	})
}

func handshakeFrom(s *Server, origin string) int {
	browser := s.Browser()
	browser.Header.Set("Origin", origin)
	_, handshake := browser.Dial("/ws")
	return handshake.Status
}

func TestAForeignOriginIsRefusedAndTheLogHasTheFix(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		assert.Equal(t, http.StatusSwitchingProtocols, handshakeFrom(s, hubtest.URL))
		for _, origin := range []string{"http://other.test", hubtest.URL + ":81", hubtest.URL + ".other.test", "null"} {
			assert.Equal(t, http.StatusForbidden, handshakeFrom(s, origin), origin)
		}
		assert.Contains(t, s.Log.String(), "http://other.test")
		assert.Contains(t, s.Log.String(), "--allow-origin")
	})
}

func TestThePublicURLAndListedOriginsMayConnect(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		assert.Equal(t, http.StatusSwitchingProtocols, handshakeFrom(s, "https://play.test"))
		assert.Equal(t, http.StatusSwitchingProtocols, handshakeFrom(s, "https://friend.test"))
		assert.Equal(t, http.StatusForbidden, handshakeFrom(s, "http://friend.test"))
		assert.Equal(t, http.StatusForbidden, handshakeFrom(s, "https://other.test"))
	}, func(c *hub.Config) {
		c.PublicURL, c.AllowOrigins = "https://play.test/", []string{"https://friend.test"}
	})
}
