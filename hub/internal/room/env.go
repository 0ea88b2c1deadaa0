// Package room drives the rooms that are in memory. It loads, saves, sends and keeps
// time for them, and decides nothing: that is for package core.
package room

import (
	"context"
	"log/slog"

	"github.com/throwdown-games/throwdown/hub/internal/backend"
	"github.com/throwdown-games/throwdown/hub/internal/backlog"
	"github.com/throwdown-games/throwdown/hub/internal/loop"
	"github.com/throwdown-games/throwdown/hub/internal/metrics"
	"github.com/throwdown-games/throwdown/hub/internal/players"
	"github.com/throwdown-games/throwdown/hub/internal/record"
	"github.com/throwdown-games/throwdown/hub/internal/room/core"
	"github.com/throwdown-games/throwdown/hub/internal/room/roomstore"
	"github.com/throwdown-games/throwdown/hub/internal/store"
	"github.com/throwdown-games/throwdown/hub/internal/topic"
)

// Env is what all rooms share.
type Env struct {
	// Context ends when saves may no longer be waited for.
	Context context.Context //nolint:containedctx // the server's lifetime
	Config  core.Config
	Games   roomstore.Games
	Store   store.Store
	Archive *record.Archive
	Backlog *backlog.Backlog
	Players *players.Service
	Lease   backend.Lease
	Topics  *topic.Kinds
	// List and Report must not wait.
	Lobby interface {
		List(id string, listing core.Listing)
	}
	Results interface {
		Note(ctx context.Context, id string, game *core.Finished) error
		Report(id string, game *core.Finished)
	}
	Pool    *loop.Pool
	Log     *slog.Logger
	Metrics *metrics.Set

	claims roomstore.Claims
}

// Claim implements [registry.Kind].
func (env *Env) Claim(id string, vacant func(owner string) (bool, error)) (backend.Placement, error) {
	return env.claims.Claim(env.Context, env.Store, env.Games, id, env.Lease, vacant)
}
