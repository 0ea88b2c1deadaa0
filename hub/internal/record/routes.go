package record

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/hub/internal/room/roomstore"
	"github.com/throwdown-games/throwdown/hub/internal/store"
)

// A long game's answer is megabytes, held for as long as its client takes to read it. So few are sent at a time.
const (
	largeAnswer     = 256 << 10
	maxLargeAnswers = 8
)

var errBusy = errors.New("too many long records are being sent")

// Routes serves the archive over HTTP.
type Routes struct {
	Archive *Archive
	Games   roomstore.Games
	Log     *slog.Logger
	turn    chan struct{} // replaying a long game takes a core, so one is done at a time
	large   chan struct{} // a place for each large answer on its way
}

// Mount adds the routes to mux.
func (rt *Routes) Mount(mux *http.ServeMux) {
	rt.turn, rt.large = make(chan struct{}, 1), make(chan struct{}, maxLargeAnswers)
	mux.Handle("GET /api/records/{record}", rt.serve(func(record *engine.Record, _ engine.Game) (any, error) { return record, nil }))
	mux.Handle("GET /api/records/{record}/frames", rt.serve(func(record *engine.Record, game engine.Game) (any, error) { return Render(record, game) }))
}

type presenter func(*engine.Record, engine.Game) (any, error)

func (rt *Routes) prepare(ctx context.Context, id string, present presenter) ([]byte, error) {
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
	game, err := rt.Games.Rules(record.Game, record.RulesVersion)
	if err != nil {
		return nil, err
	}
	answer, err := present(record, game)
	if err != nil {
		return nil, err
	}
	return json.Marshal(answer)
}

func (rt *Routes) serve(present presenter) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, err := rt.prepare(r.Context(), r.PathValue("record"), present)
		if len(body) > largeAnswer {
			select {
			case rt.large <- struct{}{}:
				defer func() { <-rt.large }()
			default:
				err = errBusy
			}
		}
		w.Header().Set("Content-Type", "application/json")
		switch {
		case errors.Is(err, store.ErrNotFound):
			refuse(w, http.StatusNotFound, wire.ErrNotFound, "There is no such record. It may have expired.")
		case err != nil:
			rt.Log.Warn("cannot serve a record", "error", err)
			refuse(w, http.StatusServiceUnavailable, wire.ErrUnavailable, "This record cannot be read at the moment.")
		default:
			_, _ = w.Write(append(body, '\n')) //nolint:gosec // it is JSON, and fails only if the client has gone
		}
	}
}

func refuse(w http.ResponseWriter, status int, code wire.Code, message string) {
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(wire.Message{Type: wire.TypeError, Code: code, Message: message})
}
