package social_test

import (
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/hub"
	"github.com/throwdown-games/throwdown/hub/internal/hubtest"
	. "github.com/throwdown-games/throwdown/hub/internal/rig"
)

const friend, outsider = "https://friend.test", "https://outsider.test"

func allowFriend(c *hub.Config) { c.AllowOrigins = []string{" HTTPS://Friend.test:443/"} }

// elsewhere returns a page of the allowed site, with no cookie, that holds a key or wants one.
func elsewhere(s *Server, key string) *hubtest.Browser {
	browser := s.Browser()
	browser.Header.Set("Origin", friend)
	browser.Subprotocols = []string{"throwdown.v1", "throwdown.key." + key}
	return browser
}

func bearing(s *Server, token string) *hubtest.Browser {
	browser := elsewhere(s, "")
	browser.Subprotocols = append(browser.Subprotocols, "throwdown.bearer."+base64.RawURLEncoding.EncodeToString([]byte(token)))
	return browser
}

func TestAKeyKeepsAPlayerWithoutACookie(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada := elsewhere(s, "").Tab()
		ada.OK(Name("Ada"))
		key := ada.Key()
		require.NotEmpty(t, key)
		s.Restart()
		again := elsewhere(s, key).Tab()
		again.Has("me", `{"id":%q,"name":"Ada"}`, ada.ID)
		assert.Empty(t, again.Key())
		assert.Equal(t, []string{"throwdown.v1"}, again.Handshake.Values("Sec-WebSocket-Protocol"))
		assert.NotContains(t, fmt.Sprint(ada.Handshake, again.Handshake, s.Log.String()), key)
	}, allowFriend)
}

func TestAnotherSitesPageIsToldByACloseCodeAndGetsNothing(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		key, withCookie := elsewhere(s, "").Tab().Key(), s.Player("Ada").Browser
		withCookie.Subprotocols = elsewhere(s, "").Subprotocols
		for _, browser := range []*hubtest.Browser{elsewhere(s, ""), elsewhere(s, key), withCookie} {
			browser.Header.Set("Origin", outsider)
			tab, handshake := browser.Dial("/ws")
			assert.Contains(t, tab.Closed(websocket.StatusPolicyViolation), "origin")
			assert.Empty(t, tab.Frames())
			assert.Empty(t, tab.Key())
			assert.Empty(t, handshake.Header.Values("Set-Cookie"))
		}
		assert.InDelta(t, 3, s.Metric(`refusals_total{reason="origin"}`), 0)
		assert.Contains(t, s.Log.String(), "--allow-origin")
		assert.NotContains(t, s.Log.String(), key)
	}, allowFriend)
}

func TestAWrongKeyIsReplacedByANewPlayers(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada, bo, stranger := elsewhere(s, "").Tab(), elsewhere(s, "").Tab(), elsewhere(NewServer(t, allowFriend), "").Tab()
		forged := strings.Replace(bo.Key(), bo.ID, ada.ID, 1)
		for _, key := range []string{ada.ID, "1." + ada.ID + ".", "..", forged, ada.Key()[:30], ada.Key()[2:], stranger.Key()} {
			player := elsewhere(s, key).Tab()
			assert.NotContains(t, []string{ada.ID, bo.ID, stranger.ID}, player.ID, key)
			assert.Equal(t, player.ID, elsewhere(s, player.Key()).Tab().ID)
		}
	}, allowFriend)
}

func TestACookieOutranksAKeyAndIsNeverTurnedIntoOne(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada, other := s.Player("Ada"), elsewhere(s, "").Tab()
		assert.Empty(t, ada.Key(), "she did not ask for one")
		for _, key := range []string{"", other.Key()} {
			ada.Browser.Subprotocols = elsewhere(s, key).Subprotocols
			tab := ada.NewTab()
			assert.Equal(t, ada.ID, tab.ID)
			assert.Empty(t, tab.Key())
		}
		other.Browser.Subprotocols = nil
		assert.Equal(t, other.ID, other.NewTab().ID, "a site that can keep the cookie shares its player with the server's pages")
	}, allowFriend)
}

func TestAKeyCanMakeADeviceLinkForItsOwnPlayerOnly(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada, bo := elsewhere(s, "").Tab(), elsewhere(s, "").Tab()
		assert.Equal(t, http.StatusForbidden, s.Browser().Post(deviceLink, Object{"player": ada.ID, "key": bo.Key()}).Status)
		assert.Equal(t, http.StatusOK, s.Browser().Post(deviceLink, Object{"player": ada.ID, "key": ada.Key()}).Status)
	}, allowFriend)
}

func TestADeletedPlayersKeyOpensNothing(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada := elsewhere(s, "").Tab()
		ada.OK(Request{"op": "forget"})
		ada.Closed(wire.CloseBarred)
		again, _ := elsewhere(s, ada.Key()).Dial("/ws")
		assert.Contains(t, again.Closed(wire.CloseBarred), "deleted")
		assert.Empty(t, again.Frames())
	}, allowFriend)
}

func TestKeysCountTowardsTheCapOnNewPlayers(t *testing.T) {
	OneMachineScenario(t, CountsPerNode, func(t *testing.T, s *Server) {
		s.PassOn(func(r *http.Request) { r.Header.Set("X-Forwarded-For", "192.0.2.1") })
		ada := elsewhere(s, "").Tab()
		late, _ := elsewhere(s, "").Dial("/ws")
		assert.Contains(t, late.Closed(websocket.StatusTryAgainLater), "new players")
		assert.Empty(t, late.Key())
		assert.Equal(t, ada.ID, elsewhere(s, ada.Key()).Tab().ID)
		Pass(time.Minute)
		assert.NotEmpty(t, elsewhere(s, "").Tab().Key())
	}, allowFriend, func(c *hub.Config) { c.NewPlayersPerAddr = 1 })
}

const adasToken = "Ada's/token+é==" //nolint:gosec // made up

func loginByToken(c *hub.Config) {
	c.Login = func(r *http.Request) (hub.User, error) {
		if r.Header.Get("Authorization") != "Bearer "+adasToken || strings.Contains(r.Header.Get("Sec-WebSocket-Protocol"), "bearer") {
			return hub.User{}, errors.New("unknown")
		}
		return hub.User{ID: "ada", Name: "Ada"}, nil
	}
}

func TestLoginSeesATokenAsABearerHeader(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada := bearing(s, adasToken).Tab()
		ada.Sees("me", `{"name":"Ada"}`)
		assert.Empty(t, ada.Key(), "a key would outlast her login")
		assert.Equal(t, "throwdown.v1", ada.Handshake.Get("Sec-WebSocket-Protocol"))
		direct := s.Browser()
		direct.Header.Set("Authorization", "Bearer "+adasToken)
		assert.Equal(t, ada.ID, direct.Tab().ID)
	}, allowFriend, loginByToken)
}

func TestARefusedLoginIsToldByACloseCode(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		garbled := elsewhere(s, "")
		garbled.Subprotocols = append(garbled.Subprotocols, "throwdown.bearer.!")
		for _, browser := range []*hubtest.Browser{
			elsewhere(s, ""), garbled, bearing(s, "expired-token"), bearing(s, "a\r\nUser: ada"), bearing(s, strings.Repeat("x", 4097)),
		} {
			tab, _ := browser.Dial("/ws")
			assert.Equal(t, "You are not logged in.", tab.Closed(wire.CloseDenied))
			assert.Empty(t, tab.Frames())
		}
		_, handshake := s.Browser().Dial("/ws")
		assert.Equal(t, http.StatusUnauthorized, handshake.Status, "a client that offers nothing can read a status")
		assert.InDelta(t, 6, s.Metric(`refusals_total{reason="login"}`), 0)
		assert.NotContains(t, s.Log.String(), "expired-token")
	}, allowFriend, loginByToken)
}

func TestAFrameThatBorrowsItsLoginGetsThePageButNoSocket(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		assert.Equal(t, http.StatusUnauthorized, s.Browser().Get("/watch").Status)
		page := s.Browser().Get("/watch?login=parent")
		assert.Equal(t, http.StatusOK, page.Status)
		assert.Empty(t, page.Cookies)
		assert.Equal(t, http.StatusBadRequest, s.Browser().Get("/watch?login=parent&profile=9").Status)
		_, handshake := s.Browser().Dial("/ws?login=parent")
		assert.Equal(t, http.StatusUnauthorized, handshake.Status)
	}, allowFriend, loginByToken)
}

func TestOnlyAnAllowedSiteMayReadAnswersOrFrameThePage(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada, bo, room := s.Match()
		bo.OK(Leave(room))
		ada.Sees(room, `{"status":"over"}`)
		record := "/api/records/" + ada.Text(room, "record")
		arena := ada.OK(Request{"op": "host", "game": "rpsls", "title": "Friday", "seconds": 60}).Topic
		for path, status := range map[string]int{
			"/static/throwdown.js": 200, record: 200, record + "/frames": 200, "/api/tournaments/" + arena + "/standings": 200, "/api/records/none": 404,
		} {
			for origin, allowed := range map[string]string{friend: friend, outsider: "", "null": "", friend + ".outsider.test": "", "": ""} {
				browser := s.Browser()
				browser.Header.Set("Origin", origin)
				page := browser.Get(path)
				assert.Equal(t, status, page.Status, path)
				assert.Equal(t, allowed, page.Header.Get("Access-Control-Allow-Origin"), path)
				assert.Empty(t, page.Header.Get("Access-Control-Allow-Credentials"), path)
				assert.Contains(t, page.Header.Values("Vary"), "Origin", path)
			}
		}
		assert.Contains(t, s.Log.String(), "--allow-origin")
		for _, path := range []string{"/", "/play/tetris", "/nowhere"} {
			assert.Regexp(t, "frame-ancestors "+friend+"($|;)", s.Browser().Get(path).Header.Get("Content-Security-Policy"))
		}
	}, allowFriend)
}

func TestAPreflightAllowsOnlyReadingByAnAllowedSite(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ask := func(origin, method string) http.Header {
			request := httptest.NewRequestWithContext(t.Context(), http.MethodOptions, "http://games.test/api/device-link", nil)
			request.Header = http.Header{"Origin": {origin}, "Access-Control-Request-Method": {method}, "Access-Control-Request-Headers": {"authorization"}}
			response := httptest.NewRecorder()
			s.Hub.ServeHTTP(response, request)
			return response.Header()
		}
		assert.Equal(t, friend, ask(friend, "GET").Get("Access-Control-Allow-Origin"))
		assert.Equal(t, "authorization", ask(friend, "GET").Get("Access-Control-Allow-Headers"))
		assert.Empty(t, ask(friend, "POST").Get("Access-Control-Allow-Origin"))
		assert.Empty(t, ask(outsider, "GET").Get("Access-Control-Allow-Origin"))
	}, allowFriend)
}
