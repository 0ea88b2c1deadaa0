package hub_test

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/hub/internal/loop"
	"github.com/throwdown-games/throwdown/hub/internal/store"
)

var errDisk = errors.New("no space left on device")

// fault says what becomes of the writes that start from now on.
type fault struct {
	delay time.Duration
	fail  bool   // the write is refused
	lie   bool   // the write goes through, and is reported as failed
	keys  string // if set, only keys with this prefix are affected
}

// disk stands between a hub and its store, across restarts. Its Store is the real one.
type disk struct {
	store.Store
	fault  atomic.Pointer[fault]
	writes atomic.Int64
}

func (d *disk) set(f fault) { d.fault.Store(&f) }

func (d *disk) wrap(s store.Store) store.Store {
	d.Store = s // in a cluster, the last node's
	return faultyStore{s, d}
}

type faultyStore struct {
	store.Store
	disk *disk
}

func (s faultyStore) Put(ctx context.Context, key string, value []byte, rev store.Rev) (store.Rev, error) {
	s.disk.writes.Add(1)
	f := s.disk.fault.Load()
	if f == nil || !strings.HasPrefix(key, f.keys) {
		f = &fault{}
	}
	if f.delay > 0 && !loop.Pause(ctx, f.delay) {
		return 0, ctx.Err()
	}
	if f.fail {
		return 0, errDisk
	}
	rev, err := s.Store.Put(ctx, key, value, rev)
	if f.lie && err == nil {
		return 0, errDisk
	}
	return rev, err
}

// metric returns a sample, named as /metrics names it but for the "throwdown_". In a cluster it is the nodes' sum.
func (s *server) metric(name string) (sum float64) {
	found := false
	for _, admin := range s.admins {
		value, has := sample(s.t, admin, name)
		sum, found = sum+value, found || has
	}
	require.True(s.t, found, "no metric %s", name)
	return sum
}

func sample(t *testing.T, admin http.Handler, name string) (value float64, found bool) {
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
