package rig

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/hub/internal/backend"
	"github.com/throwdown-games/throwdown/hub/internal/loop"
	"github.com/throwdown-games/throwdown/hub/internal/metrics"
	"github.com/throwdown-games/throwdown/hub/internal/store"
)

var errDisk = errors.New("no space left on device")

// Fault says what becomes of the writes that start from now on.
type Fault struct {
	Delay time.Duration
	Fail  bool   // the write is refused
	Lie   bool   // the write goes through, and is reported as failed
	Keys  string // if set, only keys with this prefix are affected
	// OnlyReplacing spares a write that makes a new key.
	OnlyReplacing bool
	// ReadDelay is for reads, which are otherwise spared.
	ReadDelay time.Duration
}

// Disk stands between a hub and its store, across restarts. Its Store is the real one.
type Disk struct {
	store.Store
	fault         atomic.Pointer[Fault]
	Writes, Bytes atomic.Int64
}

func (d *Disk) Set(f Fault) { d.fault.Store(&f) }

func (d *Disk) wrap(c backend.Connector) backend.Connector { return faultyConnector{c, d} }

type faultyConnector struct {
	backend.Connector
	disk *Disk
}

func (c faultyConnector) Connect(log *slog.Logger, m *metrics.Set) (backend.Backend, error) {
	b, err := c.Connector.Connect(log, m)
	if err != nil {
		return nil, err
	}
	c.disk.Store = b.Store() // in a cluster, the last node's
	return faultyBackend{b, c.disk}, nil
}

type faultyBackend struct {
	backend.Backend
	disk *Disk
}

func (b faultyBackend) Store() store.Store { return faultyStore{b.Backend.Store(), b.disk} }

type faultyStore struct {
	store.Store
	disk *Disk
}

func (s faultyStore) Get(ctx context.Context, key string) ([]byte, store.Rev, error) {
	if f := s.disk.fault.Load(); f != nil && f.ReadDelay > 0 && strings.HasPrefix(key, f.Keys) && !loop.Pause(ctx, f.ReadDelay) {
		return nil, 0, ctx.Err()
	}
	return s.Store.Get(ctx, key)
}

func (s faultyStore) Put(ctx context.Context, key string, value []byte, rev store.Rev) (store.Rev, error) {
	return s.write(ctx, key, rev, len(value), func() (store.Rev, error) { return s.Store.Put(ctx, key, value, rev) })
}

func (s faultyStore) Append(ctx context.Context, key string, data []byte, rev store.Rev) (store.Rev, error) {
	return s.write(ctx, key, rev, len(data), func() (store.Rev, error) { return s.Store.Append(ctx, key, data, rev) })
}

func (s faultyStore) write(ctx context.Context, key string, was store.Rev, size int, write func() (store.Rev, error)) (store.Rev, error) {
	s.disk.Bytes.Add(int64(size))
	s.disk.Writes.Add(1)
	f := s.disk.fault.Load()
	if f == nil || !strings.HasPrefix(key, f.Keys) || (f.OnlyReplacing && was == 0) {
		f = &Fault{}
	}
	if f.Delay > 0 && !loop.Pause(ctx, f.Delay) {
		return 0, ctx.Err()
	}
	if f.Fail {
		return 0, errDisk
	}
	rev, err := write()
	if f.Lie && err == nil {
		return 0, errDisk
	}
	return rev, err
}

// Metric returns a sample, named as /metrics names it but for the "throwdown_". In a cluster it is the nodes' sum.
func (s *Server) Metric(name string) (sum float64) {
	found := false
	for _, admin := range s.Admins {
		value, has := Sample(s.T, admin, name)
		sum, found = sum+value, found || has
	}
	require.True(s.T, found, "no metric %s", name)
	return sum
}

func Sample(t *testing.T, admin http.Handler, name string) (value float64, found bool) {
	response := httptest.NewRecorder()
	admin.ServeHTTP(response, httptest.NewRequest(http.MethodGet, "/metrics", nil))
	_, rest, found := strings.Cut(response.Body.String(), "\nthrowdown_"+name+" ")
	if !found {
		return 0, false
	}
	value, err := strconv.ParseFloat(strings.Fields(rest)[0], 64)
	require.NoError(t, err)
	return value, true
}
