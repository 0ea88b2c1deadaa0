package hub_test

import (
	"net/http"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/hub"
	"github.com/throwdown-games/throwdown/hub/internal/hubtest"
)

func TestEveryPageServesTheClient(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		browser := s.Browser()
		home := browser.Get("/")
		assert.Equal(t, http.StatusOK, home.Status)
		assert.Contains(t, home.Header.Get("Content-Type"), "text/html")
		for _, path := range []string{"/play/tetris", "/match/m1", "/watch", "/watch/r1", "/join/c1", "/replay/r1", "/?profile=2"} {
			page := browser.Get(path)
			assert.Equal(t, http.StatusOK, page.Status, path)
			assert.Equal(t, home.Body, page.Body, path)
		}
		for _, path := range []string{"/nowhere", "/watch/r1/more", "/static/nothing.js"} {
			assert.Equal(t, http.StatusNotFound, browser.Get(path).Status, path)
		}
	})
}

func TestThePagesAssetsAreServedAndRevalidated(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		assets := regexp.MustCompile(`static/[\w./-]+`).FindAllString(s.Browser().Get("/").Body, -1)
		require.NotEmpty(t, assets)
		for _, path := range assets {
			browser := s.Browser()
			asset := browser.Get("/" + path)
			assert.Equal(t, http.StatusOK, asset.Status, path)
			browser.Header.Set("If-None-Match", asset.Header.Get("ETag"))
			assert.Equal(t, http.StatusNotModified, browser.Get("/"+path).Status, path)
		}
	})
}

func TestOnlyARunningServerIsReady(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		assert.Equal(t, http.StatusOK, s.Browser().Get("/healthz").Status)
		assert.Equal(t, http.StatusOK, s.Browser().Get("/readyz").Status)
		s.stop()
		assert.Equal(t, http.StatusOK, s.Browser().Get("/healthz").Status)
		assert.Equal(t, http.StatusServiceUnavailable, s.Browser().Get("/readyz").Status)
	})
}

func TestAPlainGetOfTheSocketIsRefused(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		assert.Equal(t, http.StatusUpgradeRequired, s.Browser().Get("/ws").Status)
	})
}

func TestTheSubprotocolIsAcceptedButNotRequired(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		browser := s.Browser()
		_, handshake := browser.Dial("/ws")
		assert.Equal(t, http.StatusSwitchingProtocols, handshake.Status)
		assert.Empty(t, handshake.Header.Get("Sec-WebSocket-Protocol"))

		browser.Subprotocols = []string{"chat", "throwdown.v1"}
		_, handshake = browser.Dial("/ws")
		assert.Equal(t, "throwdown.v1", handshake.Header.Get("Sec-WebSocket-Protocol"))
	})
}

func handshakeFrom(s *server, origin string) int {
	browser := s.Browser()
	browser.Header.Set("Origin", origin)
	_, handshake := browser.Dial("/ws")
	return handshake.Status
}

func TestAForeignOriginIsRefusedAndTheLogHasTheFix(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		assert.Equal(t, http.StatusSwitchingProtocols, handshakeFrom(s, hubtest.URL))
		for _, origin := range []string{"http://other.test", hubtest.URL + ":81", hubtest.URL + ".other.test", "null"} {
			assert.Equal(t, http.StatusForbidden, handshakeFrom(s, origin), origin)
		}
		assert.Contains(t, s.log.String(), "http://other.test")
		assert.Contains(t, s.log.String(), "--allow-origin")
	})
}

func TestThePublicURLAndListedOriginsMayConnect(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		assert.Equal(t, http.StatusSwitchingProtocols, handshakeFrom(s, "https://play.test"))
		assert.Equal(t, http.StatusSwitchingProtocols, handshakeFrom(s, "https://friend.test"))
		assert.Equal(t, http.StatusForbidden, handshakeFrom(s, "http://friend.test"))
		assert.Equal(t, http.StatusForbidden, handshakeFrom(s, "https://other.test"))
	}, func(c *hub.Config) {
		c.PublicURL, c.AllowOrigins = "https://play.test/", []string{"https://friend.test"}
	})
}
