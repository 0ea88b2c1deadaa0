package record

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/hub/internal/store"
)

// Routes serves the archive over HTTP.
type Routes struct {
	Archive *Archive
	Games   map[string]engine.Game
	Log     *slog.Logger
	turn    chan struct{} // replaying a long game takes a core, so one is done at a time
}

// Mount adds the routes to mux.
func (rt *Routes) Mount(mux *http.ServeMux) {
	rt.turn = make(chan struct{}, 1)
	mux.Handle("GET /api/records/{record}", rt.serve(func(record *engine.Record, _ engine.Game) (any, error) { return record, nil }))
	mux.Handle("GET /api/records/{record}/frames", rt.serve(func(record *engine.Record, game engine.Game) (any, error) { return Shoot(record, game) }))
}

type presenter func(*engine.Record, engine.Game) (any, error)

func (rt *Routes) prepare(ctx context.Context, id string, present presenter) (any, error) {
	ctx, cancel := context.WithTimeout(ctx, store.Timeout)
	defer cancel()
	if err := rt.Archive.AwaitFiled(ctx, id); err != nil {
		return nil, err
	}
	select {
	case rt.turn <- struct{}{}:
		defer func() { <-rt.turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	record, err := rt.Archive.Get(ctx, id)
	if err != nil {
		return nil, err
	}
	game, known := rt.Games[record.Game]
	if !known || game.Info().Version != record.RulesVersion {
		return nil, fmt.Errorf("version %d of the game %q is not hosted here", record.RulesVersion, record.Game)
	}
	return present(record, game)
}

func (rt *Routes) serve(present presenter) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, err := rt.prepare(r.Context(), r.PathValue("record"), present)
		w.Header().Set("Content-Type", "application/json")
		switch {
		case errors.Is(err, store.ErrNotFound):
			w.WriteHeader(http.StatusNotFound)
			body = wire.Message{Type: wire.TypeError, Code: wire.ErrNotFound, Message: "There is no such record. It may have expired."}
		case err != nil:
			rt.Log.Warn("cannot serve a record", "error", err)
			w.WriteHeader(http.StatusServiceUnavailable)
			body = wire.Message{Type: wire.TypeError, Code: wire.ErrUnavailable, Message: "This record cannot be read at the moment."}
		}
		_ = json.NewEncoder(w).Encode(body) // fails only if the client has gone
	}
}
