package backend

import (
	"context"
	"log/slog"
	"net/http"
	"time"

	"github.com/throwdown-games/throwdown/hub/internal/store"
)

// MountBackup serves a new backup for each request.
func MountBackup(admin *http.ServeMux, log *slog.Logger, take func(context.Context) (store.Temp, error)) {
	admin.HandleFunc("GET /backup", func(w http.ResponseWriter, r *http.Request) {
		// wget would splice a backup that came whole, and takes 416 to mean that it has it all.
		if part := r.Header.Get("Range"); part != "" && part != "bytes=0-" {
			http.Error(w, "a backup cannot be resumed; delete the part that you have, and download it again", http.StatusConflict)
			return
		}
		backup, err := take(r.Context())
		if err != nil {
			log.Error("cannot make a backup", "error", err)
			http.Error(w, "cannot make a backup: "+err.Error(), http.StatusServiceUnavailable)
			return
		}
		defer backup.Discard()
		log.Info("made a backup", "for", r.RemoteAddr)
		w.Header().Set("Content-Type", "application/octet-stream")
		w.Header().Set("Content-Disposition", `attachment; filename="`+store.FileName+`"`)
		w.Header().Set("Cache-Control", "no-store")
		http.ServeContent(w, r, "", time.Time{}, backup)
	})
}
