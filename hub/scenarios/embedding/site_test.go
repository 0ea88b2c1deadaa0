package embedding_test

import (
	"net/http"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/hub"
	. "github.com/throwdown-games/throwdown/hub/internal/rig"
)

func withLogin(c *hub.Config) {
	c.Login = func(r *http.Request) (hub.User, error) { return hub.User{ID: r.Header.Get("User")}, nil }
}

func logIn(s *Server, user string) *Tab {
	browser := s.Browser()
	browser.Header.Set("User", user)
	return browser.Tab()
}

// hubOf returns the hub or, in a cluster, one of its nodes.
func hubOf(s *Server, node int) *hub.Hub {
	if s.Nodes != nil {
		return s.Nodes.Node[node].Hub
	}
	return s.Hub.(*hub.Hub)
}

func final(key string) hub.Match {
	return hub.Match{Key: key, Game: "rpsls", Options: engine.Options{"first_to": 1}, Users: []hub.User{{ID: "ada", Name: "Ada"}, {ID: "bo", Name: "Bo"}}}
}

// startFinal has node 0 start and run a match, which both users then watch.
func startFinal(s *Server, key string) (ada, bo *Tab, room string) {
	started, err := hubOf(s, 0).StartMatch(s.T.Context(), final(key))
	require.NoError(s.T, err)
	ada, bo = logIn(s, "ada"), logIn(s, "bo")
	ada.OK(Watch(started.ID))
	bo.OK(Watch(started.ID))
	Pass(time.Second)
	return ada, bo, started.ID
}
