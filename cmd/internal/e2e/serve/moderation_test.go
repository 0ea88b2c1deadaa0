package serve_test

import (
	"bufio"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/client"
	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/cmd/internal/e2e/rig"
)

func TestBotsTakeGeneratedNamesAndStopOneByOneAsTheyAreBanned(t *testing.T) {
	t.Parallel()
	s, admin := rig.ServeWithAdmin(t, "--generated-names")
	process := rig.Command(t, "bots", s.URL, "--count", "2")
	stderr, err := process.StderrPipe()
	require.NoError(t, err)
	require.NoError(t, process.Start())
	c, err := client.Dial(t.Context(), s.URL, nil)
	require.NoError(t, err)
	defer c.Close()
	lobby, err := c.Lobby(t.Context())
	require.NoError(t, err)

	said := bufio.NewScanner(stderr)
	for id, player := range awaitView(t, lobby, func(l wire.Lobby) bool { return l.Online == 3 && len(l.Rooms) >= 2 }).Players {
		if !player.Bot {
			continue
		}
		response, err := http.Post(admin+"/api/players/"+id+"/ban", "", nil)
		require.NoError(t, err)
		require.NoError(t, response.Body.Close())
		require.True(t, said.Scan())
		assert.Regexp(t, `(Bolt|Cog): You have been banned`, said.Text())
	}
	require.EqualError(t, process.Wait(), "exit status 1")
}
