package hub_test

import (
	"log/slog"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/engine/rpsls"
	"github.com/throwdown-games/throwdown/hub"
)

type oneSeat struct{ engine.Game }

func (g oneSeat) Info() engine.Info {
	info := g.Game.Info()
	info.Seats = 1
	return info
}

func TestABadConfigIsRefusedWithItsCause(t *testing.T) {
	for cause, spoil := range map[string]func(*hub.Config){
		"no games":       func(c *hub.Config) { c.Games = nil },
		"two games":      func(c *hub.Config) { c.Games = append(c.Games, rpsls.New()) },
		`"chess"`:        func(c *hub.Config) { c.DefaultGame = "chess" },
		`"go"`:           func(c *hub.Config) { c.Listed = []string{"go"} },
		"seats":          func(c *hub.Config) { c.Games[0] = oneSeat{c.Games[0]} },
		"negative":       func(c *hub.Config) { c.Grace = -time.Second },
		"public URL":     func(c *hub.Config) { c.PublicURL = "ftp://games.test" },
		"in ASCII":       func(c *hub.Config) { c.AllowOrigins = []string{"https://bücher.example"} },
		"allowed origin": func(c *hub.Config) { c.AllowOrigins = []string{"https://"} },
		"no data folder": func(c *hub.Config) { c.DataDir = "" },
	} {
		config := hub.Config{Games: []engine.Game{rpsls.New()}, DataDir: t.TempDir()}
		spoil(&config)
		_, err := hub.New(config)
		assert.ErrorContains(t, err, cause)
	}
}

func TestTheDataFolderIsMadeAndKeepsPlayersThroughARestart(t *testing.T) {
	// visit starts a hub for one request, and returns the player's cookie as it is afterwards.
	visit := func(dir string, cookies ...*http.Cookie) *http.Cookie {
		h, err := hub.New(hub.Config{Games: []engine.Game{rpsls.New()}, DataDir: dir, Logger: slog.New(slog.DiscardHandler)})
		require.NoError(t, err)
		defer func() { require.NoError(t, h.Shutdown(t.Context())) }()
		request, response := httptest.NewRequest(http.MethodGet, "/", nil), httptest.NewRecorder()
		for _, cookie := range cookies {
			request.AddCookie(cookie)
		}
		h.ServeHTTP(response, request)
		cookie, err := http.ParseSetCookie(response.Header().Get("Set-Cookie"))
		require.NoError(t, err)
		return cookie
	}
	dir := filepath.Join(t.TempDir(), "not", "there")
	first := visit(dir)
	assert.Equal(t, first.Value, visit(dir, first).Value)
	assert.NotEqual(t, first.Value, visit(t.TempDir(), first).Value)
}
