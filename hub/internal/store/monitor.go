package store

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"sync/atomic"
	"time"

	"github.com/throwdown-games/throwdown/hub/internal/ids"
	"github.com/throwdown-games/throwdown/hub/internal/loop"
	"github.com/throwdown-games/throwdown/hub/internal/metrics"
)

// Monitor is a Store that knows whether it is taking writes. After a failure
// it tries one each second, since a server that is not ready gets no traffic to find out with.
type Monitor struct {
	Store
	Log        *slog.Logger
	Metrics    *metrics.Set
	Background *loop.Group

	failing atomic.Bool
}

var probes = Kind[string]{Name: "probe", Version: 1}

// Healthy reports whether writes succeed.
func (m *Monitor) Healthy() bool { return !m.failing.Load() }

// Put implements [Store].
func (m *Monitor) Put(ctx context.Context, key string, value []byte, rev Rev) (Rev, error) {
	rev, err := m.Store.Put(ctx, key, value, rev)
	m.note(ctx, err)
	return rev, err
}

// Append implements [Store].
func (m *Monitor) Append(ctx context.Context, key string, data []byte, rev Rev) (Rev, error) {
	rev, err := m.Store.Append(ctx, key, data, rev)
	m.note(ctx, err)
	return rev, err
}

func (m *Monitor) note(ctx context.Context, err error) {
	if err == nil || ctx.Err() != nil || errors.Is(err, ErrConflict) || errors.Is(err, ErrDamaged) {
		return
	}
	m.Metrics.StoreErrors.Inc()
	if !m.failing.Swap(true) {
		m.Log.Error("the store is not taking writes", "error", err)
		m.Background.Go(m.probe)
	}
}

func (m *Monitor) probe(ctx context.Context) {
	id := ids.Derive("probe")
	for loop.Pause(ctx, time.Second) {
		_, rev, err := probes.Update(ctx, m.Store, id, func(filler *string) error {
			*filler = strings.Repeat(".", 64<<10) // more than a full disk's spare pages are likely to hold
			return nil
		})
		if err == nil && probes.Delete(ctx, m.Store, id, rev) == nil {
			m.Log.Info("the store is taking writes again")
			m.failing.Store(false)
			return
		}
	}
}
