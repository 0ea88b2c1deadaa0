package console_test

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/hub"
	. "github.com/throwdown-games/throwdown/hub/internal/rig"
)

func TestPlayersAreFoundOnlineOrNotByNameTagOrID(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada, bo, _ := s.Match()
		gone, visitor := s.Player("Adalbert Groß"), s.Browser().Tab()
		gone.Close()
		Pass(s.LobbyTime())

		online := get[list](s, "/api/players")
		assert.Equal(t, 3, online.Count)
		assert.Subset(t, online.Items, []item{{ID: ada.ID, Name: "Ada", Online: true, Busy: true}, {ID: bo.ID, Name: "Bo", Online: true, Busy: true}})
		for query, want := range map[string][]string{
			"+ADA+":                   {"Ada", "Adalbert Groß"},
			"ada&among=online":        {"Ada"},
			"gross":                   {"Adalbert Groß"},
			"%23" + gone.ID[12:]:      {"Adalbert Groß"},
			"%23" + visitor.ID[12:]:   {visitor.Text("me", "name")},
			"%23" + bo.ID[12:]:        {"Bo"},
			strings.ToLower(gone.ID):  {"Adalbert Groß"},
			visitor.ID:                {visitor.Text("me", "name")},
			"nobodyhasanamelikethis":  nil,
			"player.%2A%3E%00%FF%0Ax": nil,
		} {
			assert.Equal(t, want, labels(s, "/api/players?q="+query), query)
		}
		assert.Equal(t, 4, get[list](s, "/api/players?among=all").Count)
		assert.False(t, get[list](s, "/api/players?q=gross").Items[0].Online)
		for _, query := range []string{"among=some", "q=" + strings.Repeat("a", 257)} {
			assert.Equal(t, http.StatusBadRequest, call(s, "GET /api/players?"+query, "").Code)
		}
	})
}

func TestListsAreBoundedAndSearchReachesPastThem(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		const crowd = 104
		for i := range crowd {
			PlayTetris(s.Player(fmt.Sprintf("Al %03d", i)))
		}
		Pass(time.Second)
		s.Player("Al")
		Pass(s.LobbyTime())
		for path, count := range map[string]int{"/api/players": crowd + 1, "/api/players?q=al": crowd + 1, "/api/rooms": crowd} {
			found := get[list](s, path)
			assert.Equal(t, count, found.Count, path)
			assert.Len(t, found.Items, 100, path)
		}
		assert.Equal(t, "Al", labels(s, "/api/players?q=al")[0])
		for i := range crowd {
			assert.Equal(t, []string{fmt.Sprintf("Al %03d", i)}, labels(s, fmt.Sprintf("/api/rooms?q=%%20al+%03d", i)))
		}
	})
}

func TestGamesButPracticeAreListedEvenIfTheLobbyLeavesThemOut(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada, bo, room := s.Match()
		ada.OK(Open("rps"))
		PlayTetris(bo)
		Settle()
		assert.Equal(t, []string{"Ada vs Bo", "Bo"}, labels(s, "/api/rooms"))
		assert.Equal(t, []string{"Ada vs Bo"}, labels(s, "/api/rooms?q="+room))
		ada.OK(Leave(room))
		Settle()
		assert.Equal(t, []string{"Bo"}, labels(s, "/api/rooms"))
	}, func(c *hub.Config) { c.Listed = nil })
}

type health struct {
	Online int
	Nodes  []nodeHealth
}

type nodeHealth struct {
	ID, Problem string
	Connections int
	Unsaved     float64
}

func TestHealthHasEveryNodeAndNamesOneThatIsSilent(t *testing.T) {
	ClusterScenario(t, func(t *testing.T, c *Nodes) {
		c.MatchOn(0)
		problems := func() map[string]string {
			all := map[string]string{}
			for _, node := range get[health](c.Server, "/api/health").Nodes {
				all[node.ID] = node.Problem
			}
			return all
		}
		before := get[health](c.Server, "/api/health")
		require.Len(t, before.Nodes, NodeCount)
		assert.Equal(t, 3, before.Online)
		assert.Equal(t, 3, before.Nodes[0].Connections+before.Nodes[1].Connections+before.Nodes[2].Connections)

		c.Kill(1)
		assert.Equal(t, map[string]string{c.Node[0].Name: "", c.Node[1].Name: "not answering", c.Node[2].Name: ""}, problems())
		rooms := get[list](c.Server, "/api/rooms")
		assert.True(t, rooms.Partial)
		assert.Equal(t, 1, rooms.Count)
		Pass(10 * time.Second)
		assert.Equal(t, map[string]string{c.Node[0].Name: "", c.Node[2].Name: ""}, problems())
	})
}

func TestHealthShowsAFailingStoreAndWhatIsUnsaved(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		PlayTetris(s.Player("Ada"))
		s.Disk.Set(Fault{Fail: true})
		Pass(30 * time.Second)
		nodes := get[health](s, "/api/health").Nodes
		worst := slices.MaxFunc(nodes, func(a, b nodeHealth) int { return cmp.Compare(a.Unsaved, b.Unsaved) })
		assert.Equal(t, "the store is not taking writes", worst.Problem)
		assert.Greater(t, worst.Unsaved, 1.0)

		s.Disk.Set(Fault{})
		Pass(10 * time.Second)
		for _, node := range get[health](s, "/api/health").Nodes {
			assert.Empty(t, node.Problem)
		}
	})
}

func TestTheConsoleIsNotOnThePublicListener(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		for _, path := range []string{"/console/console.js", "/api/players", "/api/health"} {
			do(s, "GET "+path, "")
			assert.Equal(t, http.StatusNotFound, s.Browser().Get(path).Status, path)
		}
		assert.Contains(t, call(s, "GET /", "").Header().Get("Content-Security-Policy"), "frame-ancestors 'none'")
	})
}
