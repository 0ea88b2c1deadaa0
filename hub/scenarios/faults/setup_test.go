package faults_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/throwdown-games/throwdown/hub"
	. "github.com/throwdown-games/throwdown/hub/internal/rig"
)

func dropping(header string) func(*http.Request) {
	return func(r *http.Request) { r.Header.Del(header) }
}

func setting(header, value string) func(*http.Request) {
	return func(r *http.Request) { r.Header.Set(header, value) }
}

func TestAWrongSetUpIsLoggedWithItsCureOnceAMinute(t *testing.T) {
	ownPage := func(r *http.Request) { r.Header.Set("Origin", "http://"+r.Host) }
	for cause, wrong := range map[string]struct {
		cure, publicURL string
		proxy           func(*http.Request)
	}{
		"has no Upgrade":        {cure: "proxy_set_header Upgrade", proxy: dropping("Upgrade")},
		"has no Connection":     {cure: "proxy_set_header Connection", proxy: setting("Connection", "close")},
		"has no Sec-WebSocket":  {cure: "pass on every Sec-WebSocket- header", proxy: dropping("Sec-WebSocket-Key")},
		"is not HTTP/1.1":       {cure: "proxy_http_version 1.1", proxy: func(r *http.Request) { r.Proto = "HTTP/1.0" }},
		"cannot upgrade":        {cure: "leave its headers as they are", proxy: setting("Sec-WebSocket-Version", "8")},
		"another origin":        {cure: "pass on Host", proxy: setting("Origin", "https://other.test")},
		"proxy is not trusted":  {cure: "--trusted-proxies", proxy: setting("X-Forwarded-For", "203.0.113.7, 198.51.100.1")},
		"no X-Forwarded-For":    {cure: "set that header", proxy: setting("X-Forwarded-Proto", "http")},
		"over plain http":       {cure: "redirect http to https", proxy: ownPage, publicURL: "https://play.test"},
		"links lead to another": {cure: "set --public-url", proxy: ownPage, publicURL: "http://play.test"},
	} {
		t.Run(cause, func(t *testing.T) {
			OneMachineScenario(t, CountsPerNode, func(t *testing.T, s *Server) {
				s.PassOn(wrong.proxy)
				for minute := 1; minute <= 2; minute++ {
					for range 3 {
						s.Browser().Dial("/ws")
					}
					assert.Equal(t, minute, strings.Count(s.Log.String(), cause))
					Pass(time.Minute)
				}
				assert.Contains(t, s.Log.String(), wrong.cure)
			}, func(c *hub.Config) { c.PublicURL = wrong.publicURL })
		})
	}
}

func TestACapThatTurnsPlayersAwayIsLoggedWithItsFlag(t *testing.T) {
	OneMachineScenario(t, CountsPerNode, func(t *testing.T, s *Server) {
		from(s, "203.0.113.7").Tab()
		for range 2 {
			assert.NotEmpty(t, turnedAway(from(s, "203.0.113.7")))
		}
		assert.Equal(t, 1, strings.Count(s.Log.String(), "raise --max-conns-per-addr"))
	}, oneConnPerAddress)
}

func TestARightSetUpGetsNoWarning(t *testing.T) {
	OneMachineScenario(t, CountsPerNode, func(t *testing.T, s *Server) {
		s.Browser().Tab()
		s.Browser().Get("/ws")
		proxied := from(s, "203.0.113.7")
		proxied.Header.Set("X-Forwarded-Proto", "https")
		proxied.Header.Set("Origin", "https://play.test")
		proxied.Tab()
		assert.NotContains(t, s.Log.String(), "WARN")
	}, func(c *hub.Config) { c.PublicURL = "https://play.test" })
}
