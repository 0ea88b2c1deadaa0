package hub

import (
	"cmp"
	"net/http"

	"github.com/coder/websocket"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/hub/internal/gate"
	"github.com/throwdown-games/throwdown/hub/internal/identity"
	"github.com/throwdown-games/throwdown/hub/internal/ids"
	"github.com/throwdown-games/throwdown/hub/internal/links"
	"github.com/throwdown-games/throwdown/hub/internal/record"
	"github.com/throwdown-games/throwdown/hub/internal/session"
	"github.com/throwdown-games/throwdown/hub/internal/site"
	"github.com/throwdown-games/throwdown/hub/internal/socket"
	"github.com/throwdown-games/throwdown/hub/internal/tournament"
)

// ServeHTTP serves the web client, the WebSocket, the health checks and the records.
func (h *Hub) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("X-Content-Type-Options", "nosniff")
	h.routes.ServeHTTP(explicitOK(w), compressOnce(w, r))
}

// handlers answer a hub's routes.
type handlers struct {
	*Hub
	proxies gate.Proxies
	advisor *gate.Advisor
}

func (h *Hub) newRoutes() http.Handler {
	s := h.settings
	advisor := &gate.Advisor{Log: s.Logger, Proxies: s.TrustedProxies, Origins: s.origins, PublicURL: s.PublicURL}
	// A mux redirects to the clean form of the path that it sees, so the first one must see the prefix.
	prefixed := http.NewServeMux()
	prefixed.Handle(s.Prefix+"/", http.StripPrefix(s.Prefix, handlers{h, s.TrustedProxies, advisor}.mux()))
	return advisor.Share(links.Mend(s.Prefix, prefixed))
}

func (h handlers) mux() *http.ServeMux {
	mux := http.NewServeMux()
	for _, page := range links.Pages {
		mux.HandleFunc("GET "+page, h.servePage)
	}
	mux.HandleFunc("GET /", h.site.ServeNotFound)
	for _, noPage := range []string{"/static", "/api", "/api/"} {
		mux.HandleFunc("GET "+noPage, http.NotFound)
	}
	mux.HandleFunc("GET /static/{file...}", h.site.ServeFile)
	mux.HandleFunc("GET /static/bundle/{release}/{file...}", h.site.ServeBundled)
	mux.HandleFunc("GET /games/{file}", h.site.ServeModule)
	mux.HandleFunc("GET /api/qr/join/{challenge}", h.serveInviteQR)
	mux.HandleFunc("GET /api/qr/t/{code}", h.serveTournamentQR)
	h.tournaments.Mount(mux)
	mux.HandleFunc("GET /ws", h.serveSocket)
	h.mountHealth(mux)
	(&record.Routes{Archive: h.archive, Games: h.settings.games, Log: h.settings.Logger}).Mount(mux)
	h.mountDeviceLinks(mux)
	return mux
}

func (h handlers) servePage(w http.ResponseWriter, r *http.Request) {
	if gate.IsHandshake(r) { // a client that took a page's address for the server's
		http.NotFound(w, r)
		return
	}
	// Past the cap on new players the page comes without a cookie, and its socket is told why.
	// A frame that borrows its login has none to show yet. The page is the same for all, and its socket is checked.
	var err error
	if r.URL.Query().Get("login") == "parent" {
		_, err = identity.Profile(r)
	} else {
		_, err = h.identify(w, r, identity.Offer{})
	}
	if err != nil {
		refuseVisitor(w, err)
		return
	}
	h.site.ServePage(w, r)
}

func (h handlers) serveInviteQR(w http.ResponseWriter, r *http.Request) {
	id := r.PathValue("challenge")
	h.serveQR(w, r, "/join/"+id, ids.Valid(id))
}

// serveTournamentQR does not look the code up, or it would answer guesses.
func (h handlers) serveTournamentQR(w http.ResponseWriter, r *http.Request) {
	code, valid := tournament.CleanCode(r.PathValue("code"))
	h.serveQR(w, r, "/t/"+code, valid)
}

func (h handlers) serveQR(w http.ResponseWriter, r *http.Request, page string, valid bool) {
	if !valid {
		http.NotFound(w, r)
		return
	}
	site.ServeQR(w, h.publicURL(r, page))
}

// publicURL returns the address of one of the hub's paths, for passing on.
func (h handlers) publicURL(r *http.Request, path string) string {
	origin := "http://" + r.Host
	if h.proxies.HTTPS(r) {
		origin = "https://" + r.Host
	}
	return cmp.Or(h.settings.PublicURL, origin) + h.settings.Prefix + path
}

// checkHandshake reports whether a request may be upgraded. If not, it has answered it.
func (h handlers) checkHandshake(w http.ResponseWriter, r *http.Request) bool {
	switch damage := h.advisor.Damage(r); {
	case !h.settings.origins.Allow(r):
		h.refuseOrigin(w, r)
		return false
	case damage != "":
		h.metrics.Refusals.WithLabelValues("handshake").Inc()
		w.Header().Set("Connection", "Upgrade")
		w.Header().Set("Upgrade", "websocket")
		http.Error(w, damage, http.StatusUpgradeRequired)
		return false
	}
	h.advisor.Inspect(r)
	return true
}

// refuseOrigin identifies nobody. To a page a 403 looks like an outage, so the connection module is told by a close code.
func (h handlers) refuseOrigin(w http.ResponseWriter, r *http.Request) {
	h.metrics.Refusals.WithLabelValues("origin").Inc()
	h.advisor.ForeignOrigin(r)
	if _, offer, _ := identity.TakeOffer(r); !offer.Made {
		http.Error(w, "pages of this origin may not connect; the server's log says how to allow them", http.StatusForbidden)
	} else if conn, err := socket.Accept(w, r); err == nil {
		conn.Refuse(websocket.StatusPolicyViolation, "Pages of this origin may not connect. The server's log says how to allow them.")
	}
}

func (h handlers) serveSocket(w http.ResponseWriter, r *http.Request) {
	sound := h.checkHandshake(w, r)
	if !sound {
		return
	}
	visitor, denied, err := h.identifySocket(w, r)
	if err != nil {
		refuseVisitor(w, err)
		return
	}
	conn, err := socket.Accept(w, r)
	if err != nil {
		h.metrics.Refusals.WithLabelValues("handshake").Inc()
		h.advisor.NotUpgraded(err)
		return
	}
	if denied {
		conn.Refuse(wire.CloseDenied, "You are not logged in.")
		return
	}
	client := h.proxies.Client(r)
	refusal := gate.TooManyPlayers
	if visitor.ID != "" {
		refusal = h.caps.AdmitConn(client)
	}
	if refusal != nil {
		h.metrics.Refusals.WithLabelValues(refusal.Cap).Inc()
		h.advisor.Capped(client, refusal)
		conn.Refuse(websocket.StatusTryAgainLater, refusal.Reason)
		return
	}
	visitor.Bot, visitor.Address = r.URL.Query().Get("bot") == "1", client
	go h.startSession(conn, visitor)
}

func (h *Hub) startSession(conn *socket.Conn, visitor session.Visitor) {
	client := visitor.Address
	added := h.conns.add(conn)
	if !added {
		conn.Refuse(websocket.StatusServiceRestart, restarting)
		h.caps.ReleaseConn(client)
		return
	}
	h.metrics.Connections.Inc()
	session.Start(h.sessions, conn, visitor, func() {
		h.metrics.Connections.Dec()
		h.conns.remove(conn)
		h.caps.ReleaseConn(client)
	})
}
