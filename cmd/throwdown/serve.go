package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"runtime/debug"
	"time"

	"github.com/throwdown-games/throwdown/hub"
)

// shutdownTime leaves a margin within the 5 s that operators are promised.
const shutdownTime = 4500 * time.Millisecond

// gcPercent takes an eighth off the memory of a game or a connection, for CPU that the benchmark cannot detect.
const gcPercent = 70

func (c *serveCommand) Run(ctx context.Context) error {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
	config, err := c.config()
	if err != nil {
		return err
	}
	listener, err := listen(ctx, "--addr", c.Addr)
	if err != nil {
		return err
	}
	var adminListener net.Listener
	if c.AdminAddr != "" {
		if adminListener, err = listen(ctx, "--admin-addr", c.AdminAddr); err != nil {
			return err
		}
	}
	lan := lanURL(*listener.Addr().(*net.TCPAddr), ownAddresses())
	config.PublicURL = cmp.Or(config.PublicURL, lan)

	// The listeners stay open until the process ends, so that /readyz can say that it is shutting down.
	failed := make(chan error, 2)
	h, err := c.start(ctx, config, localURL(listener), func(public, admin http.Handler) {
		go func() { failed <- newServer(public, config.Logger).Serve(windingDown{listener, ctx.Done()}) }()
		if adminListener != nil {
			go func() { failed <- newAdminServer(admin, config.Logger).Serve(adminListener) }()
		}
	})
	if errors.Is(err, context.Canceled) && ctx.Err() != nil {
		return nil //nolint:nilerr // told to stop while it waited for NATS
	} else if err != nil {
		return err
	}
	c.printBanner(config, listener, adminListener, lan)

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
		h, err := hub.New(config)
		if err == nil {
			serve(h, h.Admin())
		}
		return h, err
	}
	var public, admin standIn
	serve(&public, &admin)
	h, err := join(ctx, config, &c.NATS, url)
	if err == nil {
		admin.passTo(h.Admin())
		public.passTo(h)
	}
	return h, err
}

func (c *serveCommand) printBanner(config hub.Config, listener, adminListener net.Listener, lan string) {
	fmt.Printf("Throwdown is running. Play at %s\n", localURL(listener))
	if c.PublicURL != "" {
		fmt.Printf("Links lead to %s\n", c.PublicURL)
	} else if lan != "" {
		fmt.Printf("Others on your network can play at %s\n%s", lan, textQR(lan))
	}
	if adminListener != nil {
		fmt.Printf("Admin routes are at %s\n", localURL(adminListener))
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
