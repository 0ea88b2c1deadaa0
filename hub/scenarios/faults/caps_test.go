package faults_test

import (
	"net/http"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"

	"github.com/throwdown-games/throwdown/hub"
	"github.com/throwdown-games/throwdown/hub/internal/hubtest"
	. "github.com/throwdown-games/throwdown/hub/internal/rig"
)

// from returns a new browser whose address a proxy on loopback reports. The address is only ever a header's value.
func from(s *Server, forwardedFor string) *hubtest.Browser {
	browser := s.Browser()
	browser.Header.Set("X-Forwarded-For", forwardedFor)
	return browser
}

// turnedAway returns the reason with which a browser's socket is told to come back later.
func turnedAway(browser *hubtest.Browser) string {
	refused, _ := browser.Dial("/ws")
	return refused.Closed(websocket.StatusTryAgainLater)
}

func oneConnPerAddress(c *hub.Config) { c.MaxConnsPerAddr = 1 }

func TestMaxConnsHoldsForEverybodyUntilOneLeaves(t *testing.T) {
	OneMachineScenario(t, CountsPerNode, func(t *testing.T, s *Server) {
		ada, bo := s.Player("Ada"), from(s, "192.0.2.1").Tab()
		assert.Contains(t, turnedAway(s.Browser()), "full")
		assert.Contains(t, turnedAway(from(s, "192.0.2.2")), "full")
		assert.InDelta(t, 2, s.Metric(`refusals_total{reason="max_conns"}`), 0)
		ada.OK(Ping())
		bo.Drop()
		Settle()
		s.Player("Cy")
		turnedAway(s.Browser())
	}, func(c *hub.Config) { c.MaxConns = 2 })
}

func TestByDefault200PeopleBehindOneRouterJoinAtOnce(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		for range 200 {
			browser := from(s, "192.0.2.1")
			browser.Get("/")
			browser.Tab()
		}
		assert.InDelta(t, 200, s.Metric("players"), 0)
	})
}

func TestConnectionsAreCappedForEachAddress(t *testing.T) {
	OneMachineScenario(t, CountsPerNode, func(t *testing.T, s *Server) {
		for address, alias := range map[string]string{
			"192.0.2.1":       "::ffff:192.0.2.1",
			"192.0.2.2":       "198.51.100.9, 192.0.2.2:4711, 127.0.0.1", // what a client claims comes first
			"2001:db8:0:1::1": "2001:db8:0:1:ffff::2",
			"2001:db8:0:2::1": "[2001:db8:0:2::9]:4711",
		} {
			first := from(s, address).Tab()
			Pass(2 * time.Minute)
			assert.Contains(t, turnedAway(from(s, alias)), "your network")
			first.Close()
			Settle()
			from(s, alias).Tab()
		}
	}, oneConnPerAddress)
}

func TestNewPlayersAreCappedForEachAddress(t *testing.T) {
	OneMachineScenario(t, CountsPerNode, func(t *testing.T, s *Server) {
		known := from(s, "2001:db8::1").Tab()
		assert.NotEmpty(t, from(s, "2001:db8::2").Get("/").Cookies)
		late := from(s, "2001:db8::3")
		page := late.Get("/")
		assert.Equal(t, http.StatusOK, page.Status, "the page is what shows the reason")
		assert.Empty(t, page.Cookies)
		assert.Contains(t, turnedAway(late), "new players")

		known.NewTab()
		from(s, "2001:db8:1::1").Tab()
		Pass(time.Minute)
		late.Tab()
	}, func(c *hub.Config) { c.NewPlayersPerAddr = 2 })
}

func TestLoopbackIsExemptFromTheCapsOnAddresses(t *testing.T) {
	Scenario(t, func(_ *testing.T, s *Server) {
		for range 3 {
			s.Browser().Tab()
			from(s, "::1").Tab()
		}
	}, oneConnPerAddress, func(c *hub.Config) { c.NewPlayersPerAddr = 1 })
}

func TestOnlyATrustedProxyMayNameTheClient(t *testing.T) {
	OneMachineScenario(t, CountsPerNode, func(_ *testing.T, s *Server) {
		peerIs := func(peer string) {
			h := s.Hub
			s.Swap(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				r = r.Clone(r.Context())
				r.RemoteAddr = peer
				h.ServeHTTP(w, r)
			}))
		}
		peerIs("203.0.113.1:1")
		from(s, "192.0.2.1").Tab()
		turnedAway(from(s, "192.0.2.2"))
		turnedAway(from(s, "127.0.0.1"))

		peerIs("198.51.100.1:1")
		from(s, "192.0.2.1").Tab()
		from(s, "192.0.2.2").Tab()
		turnedAway(from(s, "127.0.0.1, 192.0.2.2"))
	}, oneConnPerAddress, func(c *hub.Config) { c.TrustedProxies = []netip.Prefix{netip.MustParsePrefix("198.51.100.0/24")} })
}

func TestChangingTermsOrTabsDoesNotBuryAPlayerInChallenges(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada, bo := s.Player("Ada"), s.Player("Bo")
		for wins := 1; wins <= 5; wins++ {
			ada.NewTab().OK(FirstTo(wins, Challenge(bo)))
			Settle()
			assert.Len(t, bo.Keys("me", "challenges"), 1)
		}
		s.Restart()
		ada, bo = ada.NewTab(), bo.NewTab()
		assert.Empty(t, bo.During(func() { ada.Refused("not_allowed", FirstTo(6, Challenge(bo))) }))
		s.Player("Cy").OK(Challenge(bo))
	})
}

func TestPagesMayLoadNothingButTheirOwnFiles(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		for _, path := range []string{"/", "/watch/x", "/join/x", "/replay/x"} {
			policy := s.Browser().Get(path).Header.Get("Content-Security-Policy")
			for _, needed := range []string{"default-src 'none'", "frame-ancestors 'none'", "base-uri", "form-action"} {
				assert.Contains(t, policy, needed, path)
			}
			for directive := range strings.SplitSeq(policy, ";") {
				assert.Subset(t, []string{"'self'", "'none'"}, strings.Fields(directive)[1:], directive)
			}
		}
	})
}
