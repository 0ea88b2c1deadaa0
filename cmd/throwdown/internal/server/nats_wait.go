package server

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/throwdown-games/throwdown/hub"
	"github.com/throwdown-games/throwdown/hub/cluster"
)

const joinRetryTime = 500 * time.Millisecond

// join starts a hub in a cluster, and tries for as long as NATS is unreachable. The node is listening at url.
func (c *Config) join(ctx context.Context, config hub.Config, url string) (*hub.Hub, error) {
	for first := true; ; first = false {
		h, err := c.newHub(ctx, config)
		switch {
		case err == nil:
			return h, nil
		case !errors.Is(err, cluster.ErrUnreachable):
			return nil, fmt.Errorf("cannot join %s: %w", c.ClusterName, err)
		case first:
			config.Logger.Warn("waiting for NATS", "for", c.ClusterName, "listening", url, "error", err)
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(joinRetryTime):
		}
	}
}

// newHub is OpenHub that is abandoned if ctx ends, for a process that then ends too.
func (c *Config) newHub(ctx context.Context, config hub.Config) (*hub.Hub, error) {
	var h *hub.Hub
	done := make(chan error, 1)
	go func() {
		var err error
		h, err = c.OpenHub(config)
		done <- err
	}()
	select {
	case err := <-done:
		return h, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
