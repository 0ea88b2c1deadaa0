package hub

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/throwdown-games/throwdown/hub/internal/loop"
	"github.com/throwdown-games/throwdown/hub/internal/store"
)

// sweepRegularly first waits, so that start-up takes no longer with a larger store.
func (h *Hub) sweepRegularly(ctx context.Context) {
	every := min(time.Hour, max(time.Second, h.settings.Retention/10))
	last, thorough := time.Now().Add(-every), time.Time{}
	for wait := min(time.Minute, every); loop.Pause(ctx, wait); wait = every {
		if !h.backend.Leads() {
			continue
		}
		pass := store.Pass{Last: last, Now: time.Now(), Thorough: time.Since(thorough) >= h.settings.Retention/30}
		if !h.sweep(ctx, pass) {
			continue
		}
		last = pass.Now
		if pass.Thorough {
			thorough = pass.Now
		}
	}
}

// sweep reports whether it saw all that could be read.
func (h *Hub) sweep(ctx context.Context, pass store.Pass) (complete bool) {
	players, playersErr := h.players.Sweep(ctx, pass)
	challenges, challengesErr := h.matchmaking.Sweep(ctx, pass)
	records, recordsErr := h.archive.Sweep(ctx, pass, h.settings.Retention)
	tournaments, tournamentsErr := h.tournaments.Sweep(ctx, pass, h.settings.Retention)
	links, linksErr := h.deviceLinks.Sweep(ctx, pass)
	if removed := players + challenges + records + tournaments + links; removed > 0 {
		h.settings.Logger.Info("removed expired items", "count", removed)
	}
	errs := []error{playersErr, challengesErr, recordsErr, tournamentsErr, linksErr}
	complete = !slices.ContainsFunc(errs, func(err error) bool { return err != nil && !errors.Is(err, store.ErrDamaged) })
	switch err := errors.Join(errs...); {
	case err == nil || ctx.Err() != nil:
	case complete:
		h.settings.Logger.Warn("the store has damaged pages", "error", err)
	default:
		h.settings.Logger.Warn("cannot remove expired items", "error", err)
	}
	return complete
}
