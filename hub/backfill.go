package hub

import (
	"context"
	"errors"
	"time"

	"github.com/throwdown-games/throwdown/hub/internal/loop"
	"github.com/throwdown-games/throwdown/hub/internal/store"
)

// backfillHistories runs beside the games, on the node that leads, until it has succeeded.
func (h *Hub) backfillHistories(ctx context.Context) {
	for wait := time.Duration(0); loop.Pause(ctx, wait) && !h.archive.Backfilled(ctx); wait = 10 * time.Second {
		if !h.backend.Leads() {
			continue
		}
		count, err := h.archive.Backfill(ctx, h.settings.games)
		if count > 0 && err == nil {
			h.settings.Logger.Info("added earlier games to players' histories", "count", count)
		} else if err != nil && ctx.Err() == nil {
			h.settings.Logger.Warn("cannot add earlier games to players' histories", "error", err)
		}
		if err == nil || errors.Is(err, store.ErrDamaged) {
			return
		}
	}
}
