package social_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/hub"
	"github.com/throwdown-games/throwdown/hub/internal/hubtest"
	. "github.com/throwdown-games/throwdown/hub/internal/rig"
)

const (
	deviceLink = "/api/device-link"
	peekLink   = deviceLink + "/peek"
	claimLink  = deviceLink + "/claim"
)

// makeLink returns the token of a link to a browser's player.
func makeLink(t *testing.T, browser *hubtest.Browser, player string) (token Object) {
	page := browser.Post(deviceLink, Object{"player": player, "next": "/tournament/K3X"})
	require.Equal(t, http.StatusOK, page.Status, page.Body)
	var link struct{ URL, QR string }
	require.NoError(t, json.Unmarshal([]byte(page.Body), &link))
	address, fragment, _ := strings.Cut(link.URL, "#")
	assert.Equal(t, hubtest.URL+"/device", address)
	assert.Contains(t, link.QR, "<svg")
	return Object{"token": fragment}
}

func TestADeviceLinkCarriesAPlayerOnce(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		laptop, phone := s.Browser(), s.Browser()
		ada, before := laptop.Tab(), phone.Tab()
		ada.OK(Name("Ada"))
		link := makeLink(t, laptop, ada.ID)
		_, secret, _ := strings.Cut(link["token"].(string), "-")
		assert.NotContains(t, s.Stored("devicelink."+ada.ID), secret)
		s.Restart()

		assert.Equal(t, http.StatusOK, phone.Get("/device").Status)
		assert.JSONEq(t, `{"id":"`+ada.ID+`","name":"Ada","next":"tournament/K3X"}`, phone.Post(peekLink, link).Body)
		assert.Equal(t, before.ID, phone.Tab().ID, "a look changes nothing")

		pasted := Object{"token": strings.ToLower(link["token"].(string)) + ")."}
		assert.Equal(t, http.StatusOK, phone.Post(claimLink+"?profile=2", pasted).Status)
		assert.Equal(t, ada.ID, phone.TabAt("/ws?profile=2").ID)
		assert.Equal(t, before.ID, phone.Tab().ID)
		assert.Equal(t, ada.ID, laptop.Tab().ID)
		assert.Equal(t, http.StatusNotFound, phone.Post(claimLink, link).Status)
		assert.NotContains(t, s.Log.String(), secret)
	})
}

func TestOfManyClaimsAtOnceOneSucceeds(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		laptop := s.Browser()
		link := makeLink(t, laptop, laptop.Tab().ID)
		var cookies atomic.Int64
		var claiming sync.WaitGroup
		for range 2 * NodeCount { // the balancer takes the nodes in turn
			browser := s.Browser()
			claiming.Go(func() { cookies.Add(int64(len(browser.Post(claimLink, link).Cookies))) })
		}
		claiming.Wait()
		assert.EqualValues(t, 1, cookies.Load())
	})
}

func TestADeviceLinkEndsWithTheNextOrAfterTenMinutes(t *testing.T) {
	OneMachineScenario(t, TakesLong, func(t *testing.T, s *Server) {
		laptop := s.Browser()
		player := laptop.Tab().ID
		first := makeLink(t, laptop, player)
		assert.Equal(t, http.StatusTooManyRequests, laptop.Post(deviceLink, Object{"player": player}).Status)
		Pass(time.Second)
		second := makeLink(t, laptop, player)
		assert.Equal(t, http.StatusNotFound, s.Browser().Post(claimLink, first).Status)
		Pass(10*time.Minute - Instant)
		assert.Equal(t, http.StatusOK, s.Browser().Post(peekLink, second).Status)
		Pass(Instant)
		assert.Equal(t, http.StatusNotFound, s.Browser().Post(claimLink, second).Status)
		Pass(time.Hour)
		assert.Empty(t, s.Stored("devicelink."+player))
	})
}

func TestDeviceLinksRefuseBadRequests(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		laptop, phone := s.Browser(), s.Browser()
		player := laptop.Tab().ID
		assert.Equal(t, http.StatusForbidden, phone.Post(deviceLink, Object{"player": player}).Status)
		for _, next := range []any{"//other.test", "https://other.test", `\other.test`, "../up", strings.Repeat("a", 2000), 7} {
			assert.Equal(t, http.StatusBadRequest, laptop.Post(deviceLink, Object{"player": player, "next": next}).Status, next)
		}
		Pass(time.Second) // net/http lingers after a body that is too long
		link := makeLink(t, laptop, player)
		for _, token := range []string{"", player, player + "-" + strings.Repeat("A", 26)} {
			assert.Equal(t, http.StatusNotFound, phone.Post(claimLink, Object{"token": token}).Status, token)
		}
		phone.Header.Set("Origin", "https://other.test")
		assert.Equal(t, http.StatusForbidden, phone.Post(claimLink, link).Status)
		assert.Equal(t, http.StatusOK, s.Browser().Post(claimLink, link).Status, "none of that has spent it")
	})
}

func TestADeletedPlayersLinkGivesNothing(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		laptop := s.Browser()
		ada := laptop.Tab()
		link := makeLink(t, laptop, ada.ID)
		ada.Tell(Request{"op": "forget"})
		ada.Closed(4003)
		page := s.Browser().Post(claimLink, link)
		assert.Equal(t, http.StatusNotFound, page.Status)
		assert.Empty(t, page.Cookies)
	})
}

func TestASiteWithItsOwnLoginHasNoDeviceLinks(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		guest := s.Browser()
		assert.JSONEq(t, `{"offered":false}`, guest.Get(deviceLink).Body)
		assert.Equal(t, http.StatusForbidden, guest.Post(deviceLink, Object{"player": guest.Tab().ID}).Status)
	}, func(c *hub.Config) { c.Login = func(*http.Request) (hub.User, error) { return hub.User{}, nil } })
}
