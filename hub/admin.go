package hub

import (
	"net/http"

	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/throwdown-games/throwdown/hub/internal/backlog"
	"github.com/throwdown-games/throwdown/hub/internal/console"
	"github.com/throwdown-games/throwdown/hub/internal/site"
	"github.com/throwdown-games/throwdown/web"
)

// Admin returns a handler for the operator's console, its JSON routes, /metrics and /backup, behind [GuardAdmin].
// A backup holds the cookie key, so serve it where only operators can reach it, or set [Config.AdminToken].
func (h *Hub) Admin() http.Handler { return h.admin }

// GuardAdmin gives a route of your own the protection that [Hub.Admin] has. It refuses pages of other sites. With a token,
// it refuses whoever lacks that; with none, it refuses host names but localhost over plain http, since another site could point one at it.
func GuardAdmin(token string, next http.Handler) http.Handler { return console.Guard(token, next) }

func (h *Hub) newAdmin(unsaved *backlog.Backlog) (http.Handler, error) {
	page, err := site.Plain(web.Console())
	if err != nil {
		return nil, err
	}
	s, mux := h.settings, http.NewServeMux()
	mux.HandleFunc("GET /{$}", page.ServePage)
	mux.HandleFunc("GET /console/{file}", page.ServeFile)
	mux.HandleFunc("GET /static/{file...}", h.site.ServeFile)
	mux.Handle("GET /metrics", promhttp.HandlerFor(h.metrics.Registry, promhttp.HandlerOpts{}))
	h.mountHealth(mux)
	h.backend.Mount(mux)
	console.Mount(mux, console.Env{
		Backend: h.backend, Background: h.background, Backlog: unsaved, Directory: h.directory, Players: h.players, Moderation: h.moderation,
		Tournaments: h.tournaments, Games: s.games, Metrics: h.metrics, Unready: h.unready, PublicURL: s.PublicURL, Prefix: s.Prefix,
	})
	return GuardAdmin(s.AdminToken, mux), nil
}
