// Package console is the JSON routes behind the operator's console, and the guard of the admin listener.
// Any node answers for the whole cluster, and no list is longer than maxListed.
package console

import (
	"net/http"

	"github.com/throwdown-games/throwdown/hub/internal/backend"
	"github.com/throwdown-games/throwdown/hub/internal/backlog"
	"github.com/throwdown-games/throwdown/hub/internal/directory"
	"github.com/throwdown-games/throwdown/hub/internal/loop"
	"github.com/throwdown-games/throwdown/hub/internal/metrics"
	"github.com/throwdown-games/throwdown/hub/internal/moderation"
	"github.com/throwdown-games/throwdown/hub/internal/players"
	"github.com/throwdown-games/throwdown/hub/internal/room/roomstore"
	"github.com/throwdown-games/throwdown/hub/internal/tournament"
)

// Env is what the console works with.
type Env struct {
	Backend     backend.Backend
	Background  *loop.Group
	Backlog     *backlog.Backlog
	Directory   *directory.Directory
	Players     *players.Service
	Moderation  *moderation.Service
	Tournaments *tournament.Service
	Games       roomstore.Games
	Metrics     *metrics.Set
	// Unready returns why this node cannot take players, or "".
	Unready           func() string
	PublicURL, Prefix string
}

type console struct {
	Env
	titles        map[string]string // of the games
	healthOfNodes *survey[node]
	roomsOfNodes  *survey[list[room]]
	// searching is held while the stored players are read.
	searching chan struct{}
}

// Mount adds the routes, and has this node answer the other nodes' consoles, even if it never serves mux.
func Mount(mux *http.ServeMux, env Env) {
	c := &console{Env: env, titles: map[string]string{}, searching: make(chan struct{}, 1)}
	for name, game := range env.Games {
		c.titles[name] = game.Info().Title
	}
	c.healthOfNodes = newSurvey(env, "health", newHealthCheck(env))
	c.roomsOfNodes = newSurvey(env, "rooms", c.roomsHere)
	for pattern, answer := range map[string]route{
		"GET /api/health":                c.health,
		"GET /api/players":               c.players,
		"POST /api/players/{id}/rename":  c.rename,
		"POST /api/players/{id}/ban":     byID(env.Moderation.Ban),
		"POST /api/players/{id}/unban":   byID(env.Moderation.Unban),
		"DELETE /api/players/{id}":       byID(env.Moderation.Delete),
		"GET /api/rooms":                 c.rooms,
		"POST /api/rooms/{id}/end":       byID(env.Moderation.EndRoom),
		"GET /api/tournaments":           c.tournaments,
		"POST /api/tournaments/{id}/end": byID(env.Moderation.EndRoom),
		"GET /api/notice":                c.notice,
		"POST /api/notice":               c.notify,
		"DELETE /api/notice":             c.clearNotice,
	} {
		mux.Handle(pattern, answer)
	}
}
