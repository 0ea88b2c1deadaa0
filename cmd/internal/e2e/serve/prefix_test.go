package serve_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/client"
	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/cmd/internal/e2e/rig"
)

func TestTheBannerTheConsoleAndBotsFollowAPrefix(t *testing.T) {
	t.Parallel()
	s, admin := rig.ServeWithAdmin(t, "--prefix", "games/", "--public-url", "https://a.example")
	root, under := strings.CutSuffix(s.URL, "/games")
	require.True(t, under, s.Banner)
	assert.Contains(t, s.Banner, "Links lead to https://a.example/games\n")
	_, health := rig.Get(t, admin+"/api/health")
	assert.Contains(t, health, `"https://a.example/games"`)
	for _, path := range []string{"/", "/games", "/games/watch", "/games/readyz", "/readyz", "/healthz"} {
		assert.Equal(t, http.StatusOK, rig.StatusOf(t, root+path), path)
	}
	assert.Equal(t, http.StatusNotFound, rig.StatusOf(t, root+"/watch"))

	bots := rig.Command(t, "bots", root, "--count", "1")
	require.NoError(t, bots.Start())
	t.Cleanup(func() { _ = bots.Wait() })
	c, err := client.Dial(t.Context(), s.URL, nil)
	require.NoError(t, err)
	defer c.Close()
	lobby, err := c.Lobby(t.Context())
	require.NoError(t, err)
	awaitView(t, lobby, func(l wire.Lobby) bool { return len(l.Rooms) > 0 })
}
