package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/throwdown-games/throwdown/hub"
)

// shutdownTime leaves a margin within the 5 s that operators are promised.
const shutdownTime = 4500 * time.Millisecond

type serveCommand struct {
	Addr        string        `default:"127.0.0.1:8080" help:"Where to listen; :8080 opens it to the network."`
	Data        string        `default:"./data" help:"Folder of the store, made on first start."`
	PublicURL   string        `placeholder:"URL" help:"The address that players use, behind a proxy."`
	AllowOrigin []string      `placeholder:"URL" help:"Further page origins that may connect."`
	Tick        time.Duration `default:"1s" help:"The Tetris tick; other values are for tests and load."`
	Grace       time.Duration `default:"40s" help:"How long a player may be away from a match."`
}

func (*serveCommand) Help() string {
	return "Example:\n\n  throwdown serve --addr :8080 --data /var/lib/throwdown"
}

func (c *serveCommand) Validate() error {
	switch {
	case c.Tick < time.Millisecond:
		return errors.New("--tick must be at least 1ms")
	case c.Grace <= 0:
		return errors.New("--grace must be more than 0")
	}
	return nil
}

func (c *serveCommand) Run(ctx context.Context) error {
	log := slog.New(slog.NewTextHandler(os.Stderr, nil))
	data, err := filepath.Abs(c.Data)
	if err != nil {
		return err
	}
	listener, err := listen(ctx, "--addr", c.Addr)
	if err != nil {
		return err
	}
	h, err := hub.New(hub.Config{
		Games: games(c.Tick), DefaultGame: "rpsls", Listed: []string{"tetris"},
		DataDir: data, Grace: c.Grace, PublicURL: c.PublicURL, AllowOrigins: c.AllowOrigin, Logger: log,
	})
	if err != nil {
		return err
	}
	server := newServer(h, log)
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	fmt.Printf("Throwdown is running. Play at %s\nGames are saved in %s\n", localURL(listener), data)

	select {
	case err = <-failed:
	case <-ctx.Done():
	}
	log.Info("shutting down")
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownTime)
	defer cancel()
	return errors.Join(err, h.Shutdown(ctx), server.Close())
}

func listen(ctx context.Context, flag, addr string) (net.Listener, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", strings.TrimSpace(addr))
	if err != nil {
		return nil, fmt.Errorf("%w; give %s a free address, as HOST:PORT or :PORT", err, flag)
	}
	return listener, nil
}

func newServer(handler http.Handler, log *slog.Logger) *http.Server {
	return &http.Server{
		Handler: handler, ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelWarn), MaxHeaderBytes: 32 << 10,
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: 15 * time.Second, WriteTimeout: time.Minute, IdleTimeout: time.Minute,
	}
}

// localURL returns the address at which this machine reaches the listener.
func localURL(listener net.Listener) string {
	addr := *listener.Addr().(*net.TCPAddr)
	if addr.IP.IsUnspecified() {
		addr.IP = net.IPv4(127, 0, 0, 1)
	}
	return "http://" + addr.String()
}
