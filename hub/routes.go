package hub

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"

	"github.com/coder/websocket"

	"github.com/throwdown-games/throwdown/hub/internal/gate"
	"github.com/throwdown-games/throwdown/hub/internal/identity"
	"github.com/throwdown-games/throwdown/hub/internal/ids"
	"github.com/throwdown-games/throwdown/hub/internal/record"
	"github.com/throwdown-games/throwdown/hub/internal/session"
	"github.com/throwdown-games/throwdown/hub/internal/site"
	"github.com/throwdown-games/throwdown/hub/internal/socket"
)

// ServeHTTP serves the web client, the WebSocket, the health checks and the records.
func (h *Hub) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("X-Content-Type-Options", "nosniff")
	h.routes.ServeHTTP(w, r)
}

func (h *Hub) newRoutes() http.Handler {
	mux := http.NewServeMux()
	for _, page := range []string{"/{$}", "/play/{game}", "/match/{room}", "/watch", "/watch/{room}", "/join/{challenge}", "/replay/{record}"} {
		mux.HandleFunc("GET "+page, h.servePage)
	}
	mux.HandleFunc("GET /static/{file...}", h.site.ServeFile)
	mux.HandleFunc("GET /api/qr/join/{challenge}", h.serveInviteQR)
	mux.HandleFunc("GET /ws", h.serveSocket)
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprintln(w, "ok") })
	mux.HandleFunc("GET /readyz", h.serveReady)
	(&record.Routes{Archive: h.archive, Games: h.settings.games, Log: h.settings.Logger}).Mount(mux)
	return http.StripPrefix(h.settings.Prefix, mux)
}

func (h *Hub) serveReady(w http.ResponseWriter, _ *http.Request) {
	switch {
	case h.conns.refusing():
		http.Error(w, "shutting down", http.StatusServiceUnavailable)
	case h.node != nil && h.node.Lease().Tenure() == 0:
		http.Error(w, "NATS is unreachable, or has no leader", http.StatusServiceUnavailable)
	case !h.store.Healthy():
		http.Error(w, "the store is not taking writes", http.StatusServiceUnavailable)
	default:
		_, _ = fmt.Fprintln(w, "ok")
	}
}

func (h *Hub) servePage(w http.ResponseWriter, r *http.Request) {
	// Past the cap on new players the page comes without a cookie, and its socket is told why.
	if _, ok := h.identify(w, r); ok {
		h.site.ServePage(w, r)
	}
}

func (h *Hub) serveInviteQR(w http.ResponseWriter, r *http.Request) {
	id, origin := r.PathValue("challenge"), "http://"+r.Host
	if !ids.Valid(id) {
		http.NotFound(w, r)
		return
	}
	if gate.Proxies(h.settings.TrustedProxies).HTTPS(r) {
		origin = "https://" + r.Host
	}
	site.ServeQR(w, cmp.Or(h.settings.PublicURL, origin)+h.settings.Prefix+"/join/"+id)
}

// identify returns who makes a request: a new player if need be, or one with
// no id past the cap on those. If not ok, it has answered the request.
func (h *Hub) identify(w http.ResponseWriter, r *http.Request) (visitor session.Visitor, ok bool) {
	profile, err := identity.Profile(r)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return visitor, false
	}
	if h.settings.Login != nil {
		user, err := h.settings.Login(r)
		if err != nil {
			http.Error(w, "log in first", http.StatusUnauthorized)
			return visitor, false
		}
		if user.ID != "" {
			return session.Visitor{ID: h.cookies.PlayerOf(user.ID), User: user.ID, Name: user.Name}, true
		}
	}
	proxies := gate.Proxies(h.settings.TrustedProxies)
	if visitor.ID = h.cookies.Player(r, profile); visitor.ID != "" || !h.caps.AdmitPlayer(proxies.Client(r)) {
		return visitor, true
	}
	visitor.ID, err = h.cookies.Issue(w, r, profile, proxies.HTTPS(r) || strings.HasPrefix(h.settings.PublicURL, "https:"))
	if err != nil {
		http.Error(w, "cannot make a cookie", http.StatusInternalServerError)
	}
	return visitor, err == nil
}

func (h *Hub) serveSocket(w http.ResponseWriter, r *http.Request) {
	if !h.settings.origins.Allow(r) {
		h.metrics.Refusals.WithLabelValues("origin").Inc()
		h.settings.Logger.Warn("refused a page of another origin; if it is yours, name it with --public-url or --allow-origin",
			"origin", fmt.Sprintf("%.200s", r.Header.Get("Origin")), "host", fmt.Sprintf("%.200s", r.Host))
		http.Error(w, "pages of this origin may not connect; the server's log says how to allow them", http.StatusForbidden)
		return
	}
	visitor, ok := h.identify(w, r)
	if !ok {
		return
	}
	conn, err := socket.Accept(w, r)
	if err != nil {
		return
	}
	client := gate.Proxies(h.settings.TrustedProxies).Client(r)
	refusal := gate.TooManyPlayers
	if visitor.ID != "" {
		refusal = h.caps.AdmitConn(client)
	}
	if refusal != nil {
		h.metrics.Refusals.WithLabelValues(refusal.Cap).Inc()
		conn.Refuse(websocket.StatusTryAgainLater, refusal.Reason)
		return
	}
	visitor.Bot = r.URL.Query().Get("bot") == "1"
	// Returning frees net/http's grown stack and buffers, which are half of a connection's memory.
	go func() {
		defer h.caps.ReleaseConn(client)
		if !h.conns.add(conn) {
			conn.Refuse(websocket.StatusServiceRestart, restarting)
			return
		}
		defer h.conns.remove(conn)
		h.metrics.Connections.Inc()
		defer h.metrics.Connections.Dec()
		session.Run(h.sessions, conn, visitor)
	}()
}
