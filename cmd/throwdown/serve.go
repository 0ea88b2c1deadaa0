package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"runtime/debug"
	"strings"
	"time"

	"github.com/throwdown-games/throwdown/cmd/throwdown/internal/openfiles"
	"github.com/throwdown-games/throwdown/hub"
)

// shutdownTime leaves a margin within the 5 s that operators are promised.
const shutdownTime = 4500 * time.Millisecond

// gcPercent takes an eighth off the memory of a game or a connection, for CPU that the benchmark cannot detect.
const gcPercent = 70

func (c *serveCommand) Run(ctx context.Context) error {
	ctx = untilHangUp(ctx)
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
	config, err := c.config()
	if err != nil {
		return err
	}
	files, err := openfiles.Plan(c.MaxConns)
	if err != nil {
		return err
	}
	config.MaxConns = files.Sockets
	entrance, err := c.openEntrance(ctx, config)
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
	h, err := c.start(ctx, config, entrance.own+c.Prefix, func(public, admin http.Handler) {
		entrance.serve(ctx, underPrefix(c.Prefix, public), files, config.Logger, failed)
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
	c.printBanner(config, files, entrance, adminListener)

	select {
	case err = <-failed:
	case <-ctx.Done():
	}
	config.Logger.Info("shutting down")
	return errors.Join(err, shutDown(h))
}

// start starts the hub and has it served at url. A cluster's node is served first, so that it can say what it waits for.
func (c *serveCommand) start(ctx context.Context, config hub.Config, url string, serve func(public, admin http.Handler)) (*hub.Hub, error) {
	if config.Cluster == nil {
		h, err := openHub(config)
		if err == nil {
			serve(h, h.Admin())
		}
		return h, explainDataFolder(err, config.DataDir)
	}
	public, admin := startupHandler{prefix: c.Prefix}, startupHandler{}
	serve(&public, &admin)
	h, err := join(ctx, config, &c.NATS, url)
	if err == nil {
		admin.setHandler(h.Admin())
		public.setHandler(h)
	}
	return h, err
}

func (c *serveCommand) printBanner(config hub.Config, files openfiles.Budget, e *entrance, adminListener net.Listener) {
	fmt.Printf("Throwdown is running. Play at %s\n", e.own+c.Prefix)
	if c.PublicURL != "" {
		fmt.Printf("Links lead to %s\n", c.PublicURL+c.Prefix)
	} else if e.lan != "" {
		fmt.Printf("Others on your network can play at %s\n%s", e.lan+c.Prefix, textQR(e.lan+c.Prefix))
	}
	if c.onPlatform {
		fmt.Printf("PORT is set, so the server listens on every interface\n")
	}
	if e.plain != nil {
		fmt.Printf("Plain HTTP at %s is redirected to HTTPS\n", c.TLS.RedirectAddr)
	}
	if adminListener != nil {
		fmt.Printf("Admin routes are at %s\n", localURL(adminListener))
	}
	if files.Sockets < c.MaxConns {
		fmt.Printf("The limit on open files (ulimit -n) is %d, so the server takes %d players' connections, not %d\n", files.Limit, files.Sockets, c.MaxConns)
	}
	if strings.TrimSpace(c.RefuseWords) != "" {
		fmt.Printf("Words refused in names and titles: %d\n", len(config.RefusedWords))
	}
	store := config.DataDir
	if config.Cluster != nil {
		store = c.NATS.String()
	}
	fmt.Printf("Games are saved in %s\n", store)
}

func shutDown(h *hub.Hub) error {
	ctx, cancel := context.WithTimeout(context.Background(), shutdownTime)
	defer cancel()
	if err := h.Shutdown(ctx); err != nil {
		return fmt.Errorf("stopped before everything was saved: %w", err)
	}
	return nil
}
