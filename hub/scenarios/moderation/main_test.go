// Scenarios of what an operator can do: bans, deletions, names, ending a room and the notice.
package moderation_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/hub"
	"github.com/throwdown-games/throwdown/hub/internal/hubtest"
	. "github.com/throwdown-games/throwdown/hub/internal/rig"
)

func TestMain(m *testing.M) { hubtest.Main(m) }

// try makes a request such as "POST /api/notice" of the last node's admin listener, and returns its status.
func try(s *Server, route, body string) int {
	method, path, _ := strings.Cut(route, " ")
	response := httptest.NewRecorder()
	s.Admins[len(s.Admins)-1].ServeHTTP(response, httptest.NewRequest(method, "http://localhost"+path, strings.NewReader(body)))
	return response.Code
}

func operate(s *Server, route, body string) {
	s.T.Helper()
	require.Equal(s.T, http.StatusOK, try(s, route, body), route)
}

func banOf(player *Tab) string      { return "POST /api/players/" + player.ID + "/ban" }
func unbanOf(player *Tab) string    { return "POST /api/players/" + player.ID + "/unban" }
func renamingOf(player *Tab) string { return "POST /api/players/" + player.ID + "/rename" }
func deletionOf(player *Tab) string { return "DELETE /api/players/" + player.ID }

// refusalOf connects, and returns why the server closes the connection before it has sent anything.
func refusalOf(t *testing.T, browser *hubtest.Browser) string {
	t.Helper()
	tab, _ := browser.Dial("/ws")
	reason := tab.Closed(wire.CloseBarred)
	require.Empty(t, tab.Frames())
	return reason
}

func withLogin(c *hub.Config) {
	c.Login = func(r *http.Request) (hub.User, error) {
		return hub.User{ID: r.Header.Get("User"), Name: "Countess"}, nil
	}
}

// hostArena returns a tournament that the players have entered.
func hostArena(host *Tab, players ...*Tab) string {
	id := host.OK(Request{"op": "host", "game": "rpsls", "title": "Friday", "seconds": 60}).Topic
	for _, player := range players {
		player.OK(Request{"op": "enter", "topic": id})
	}
	return id
}
