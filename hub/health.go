package hub

import (
	"fmt"
	"net/http"
)

func (h *Hub) mountHealth(mux *http.ServeMux) {
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	mux.HandleFunc("GET /readyz", func(w http.ResponseWriter, _ *http.Request) {
		if reason := h.unready(); reason != "" {
			http.Error(w, reason, http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintln(w, "ok")
	})
}

// unready returns why the hub cannot take players, or "".
func (h *Hub) unready() string {
	switch {
	case h.conns.refusing():
		return "shutting down"
	case h.backend.Tenure() == 0:
		return "NATS is unreachable, or has no leader"
	case !h.store.Healthy():
		return "the store is not taking writes"
	}
	return ""
}
