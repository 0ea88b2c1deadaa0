package hub

import (
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/throwdown-games/throwdown/hub/internal/store"
)

// Admin returns a handler for /metrics and /backup.
// A backup holds the cookie key, so serve it where only operators can reach it.
func (h *Hub) Admin() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(h.metrics.Registry, promhttp.HandlerOpts{}))
	if bolt, embedded := h.store.Store.(*store.Bolt); embedded {
		mux.HandleFunc("GET /backup", func(w http.ResponseWriter, r *http.Request) { h.serveBackup(w, r, bolt) })
	}
	return mux
}

func (h *Hub) serveBackup(w http.ResponseWriter, r *http.Request, bolt *store.Bolt) {
	backup, err := bolt.Backup()
	if err != nil {
		h.settings.Logger.Error("cannot make a backup", "error", err)
		http.Error(w, "cannot make a backup: "+err.Error(), http.StatusServiceUnavailable)
		return
	}
	defer backup.Discard()
	w.Header().Set("Content-Type", "application/octet-stream")
	w.Header().Set("Content-Disposition", `attachment; filename="`+store.FileName+`"`)
	w.Header().Set("Cache-Control", "no-store")
	http.ServeContent(w, r, "", time.Time{}, backup)
}
