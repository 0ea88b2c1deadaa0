package main

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"

	"github.com/throwdown-games/throwdown/client"
	"github.com/throwdown-games/throwdown/cmd/throwdown/internal/server"
	"github.com/throwdown-games/throwdown/hub"
)

// soloURL names the private hub in the identity file, whichever port it gets. It is never looked up.
const soloURL = "http://localhost"

// withSoloHub runs play on a hub of its own, which keeps its games in dir. If dir
// cannot be used, as when another play has it, the games last for this run and play is given a notice.
func withSoloHub(ctx context.Context, dir string, play func(player *client.Client, notice string) error) (err error) {
	config := hub.Config{Games: games(0), DataDir: dir, Logger: slog.New(slog.DiscardHandler)}
	notice := ""
	h, err := hub.New(config)
	if err != nil {
		notice = "Games in this window will not be kept: another play has their folder, or it cannot be used."
		config.DataDir, err = os.MkdirTemp("", "throwdown-")
		if err != nil {
			return err
		}
		defer func() { err = errors.Join(err, os.RemoveAll(config.DataDir)) }()
		h, err = hub.New(config)
		if err != nil {
			return err
		}
	}
	defer func() { err = errors.Join(err, server.ShutDown(h)) }()

	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	httpServer := server.NewHTTP(h, config.Logger)
	go func() { _ = httpServer.Serve(listener) }()
	defer func() { err = errors.Join(err, httpServer.Close()) }()

	transport := &http.Transport{DialContext: func(ctx context.Context, network, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, network, listener.Addr().String())
	}}
	player, err := client.Dial(ctx, soloURL, &client.Options{
		IdentityFile: filepath.Join(config.DataDir, "identity.json"), HTTPClient: &http.Client{Transport: transport},
	})
	if err != nil {
		return err
	}
	return errors.Join(play(player, notice), player.Close())
}
