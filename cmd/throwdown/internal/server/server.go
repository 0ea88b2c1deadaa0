// Package server runs a hub on the network: it opens the listeners, starts the hub behind them, and shuts it down.
package server

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/throwdown-games/throwdown/cmd/throwdown/internal/certs"
	"github.com/throwdown-games/throwdown/cmd/throwdown/internal/openfiles"
	"github.com/throwdown-games/throwdown/hub"
)

// shutdownTime leaves a margin within the 5 s that operators are promised.
const shutdownTime = 4500 * time.Millisecond

// Config is what the flags of throwdown serve come to. Errors name those flags.
type Config struct {
	Hub hub.Config
	// OpenHub makes the hub, from Hub with what the listeners add to it.
	OpenHub func(hub.Config) (*hub.Hub, error)

	Addr       string
	OnPlatform bool // Addr came from PORT

	// Each of these listeners is opened only if it has an address.
	AdminAddr, HealthAddr, RedirectAddr string

	// The certificate is ordered if ACME names a domain, or else read from the files. With neither, the server speaks plain HTTP.
	ACME              certs.Order
	CertFile, KeyFile string

	ClusterName string // names Hub.Cluster in messages, so it must hold no secret
	HasWordList bool   // the banner counts Hub.RefusedWords, even if there are none
}

// Run serves until ctx ends or a listener fails. It leaves the listeners open, so the process must end when it returns.
func Run(ctx context.Context, c Config) error {
	config := c.Hub
	files, err := openfiles.Plan(config.MaxConns)
	if err != nil {
		return err
	}
	config.MaxConns = files.Sockets
	entrance, err := c.openEntrance(ctx)
	if err != nil {
		return err
	}
	adminListener, err := listenForAdmin(ctx, c.AdminAddr, config)
	if err != nil {
		return err
	}
	healthListener, err := listenForHealth(ctx, c.HealthAddr)
	if err != nil {
		return err
	}
	entrance.describeTo(&config)

	// The listeners stay open until the process ends, so that /readyz can say that it is shutting down.
	failed := make(chan error, 4)
	h, err := c.start(ctx, config, entrance.own+config.Prefix, func(public, admin http.Handler) {
		entrance.serve(ctx, underPrefix(config.Prefix, public), files, config.Logger, failed)
		if adminListener != nil {
			go func() { failed <- newAdminServer(admin, config).Serve(adminListener) }()
		}
		if healthListener != nil {
			go func() { failed <- newHealthServer(admin, config.Logger).Serve(healthListener) }()
		}
	})
	if errors.Is(err, context.Canceled) && ctx.Err() != nil {
		return nil //nolint:nilerr // told to stop while it waited for NATS
	} else if err != nil {
		return err
	}
	c.printBanner(files, entrance, adminListener)

	select {
	case err = <-failed:
	case <-ctx.Done():
	}
	config.Logger.Info("shutting down")
	return errors.Join(err, ShutDown(h))
}

// start starts the hub and has it served at url. A cluster's node is served first, so that it can say what it waits for.
func (c *Config) start(ctx context.Context, config hub.Config, url string, serve func(public, admin http.Handler)) (*hub.Hub, error) {
	if config.Cluster == nil {
		h, err := c.OpenHub(config)
		if err == nil {
			serve(h, h.Admin())
		}
		return h, err
	}
	public, admin := startupHandler{prefix: config.Prefix}, startupHandler{}
	serve(&public, &admin)
	h, err := c.join(ctx, config, url)
	if err == nil {
		admin.setHandler(h.Admin())
		public.setHandler(h)
	}
	return h, err
}

// ShutDown stops a hub, and gives it a few seconds to save its games.
func ShutDown(h *hub.Hub) error {
	ctx, cancel := context.WithTimeout(context.Background(), shutdownTime)
	defer cancel()
	if err := h.Shutdown(ctx); err != nil {
		return fmt.Errorf("stopped before everything was saved: %w", err)
	}
	return nil
}
