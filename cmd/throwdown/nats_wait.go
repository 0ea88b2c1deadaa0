package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/throwdown-games/throwdown/hub"
	"github.com/throwdown-games/throwdown/hub/cluster"
)

const joinRetryTime = 500 * time.Millisecond

// join starts a hub in a cluster, and tries for as long as NATS is unreachable. The node is listening at url.
func join(ctx context.Context, config hub.Config, flags *natsFlags, url string) (*hub.Hub, error) {
	for first := true; ; first = false {
		h, err := newHub(ctx, config)
		switch {
		case err == nil:
			return h, nil
		case !errors.Is(err, cluster.ErrUnreachable):
			return nil, fmt.Errorf("cannot join %s: %w", flags, err)
		case first:
			config.Logger.Warn("waiting for NATS", "for", flags.String(), "listening", url, "error", err)
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(joinRetryTime):
		}
	}
}

// newHub is [openHub] that is abandoned if ctx ends, for a process that then ends too.
func newHub(ctx context.Context, config hub.Config) (*hub.Hub, error) {
	var h *hub.Hub
	done := make(chan error, 1)
	go func() {
		var err error
		h, err = openHub(config)
		done <- err
	}()
	select {
	case err := <-done:
		return h, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// startupHandler answers for a hub that has yet to reach NATS, and passes requests on once it has.
type startupHandler struct {
	prefix string
	next   atomic.Pointer[http.Handler]
}

func (s *startupHandler) setHandler(next http.Handler) { s.next.Store(&next) }

func (s *startupHandler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch next := s.next.Load(); {
	case next != nil:
		(*next).ServeHTTP(w, r)
	case r.URL.Path == s.prefix+"/healthz":
		fmt.Fprintln(w, "ok")
	default:
		w.Header().Set("Retry-After", "1")
		http.Error(w, "starting: NATS is unreachable, or has no leader", http.StatusServiceUnavailable)
	}
}
