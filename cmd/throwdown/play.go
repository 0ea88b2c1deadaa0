package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/charmbracelet/x/term"

	"github.com/throwdown-games/throwdown/client"
	"github.com/throwdown-games/throwdown/cmd/throwdown/internal/tui"
)

type playCommand struct {
	URL  string `arg:"" optional:"" help:"The server to play on. Without one you play alone, and need no server."`
	Home string `type:"path" placeholder:"DIR" help:"The folder that keeps your identity and solo games. The default is throwdown in your configuration folder."`
}

func (*playCommand) Help() string {
	return `Examples:

  throwdown play
  throwdown play http://127.0.0.1:8080`
}

func (c *playCommand) Run(ctx context.Context) error {
	if !term.IsTerminal(os.Stdin.Fd()) || !term.IsTerminal(os.Stdout.Fd()) {
		return errors.New("play needs a terminal, but its input or output is a pipe or a file")
	}
	if c.Home == "" {
		config, err := os.UserConfigDir()
		if err != nil {
			return fmt.Errorf("%w; give --home a folder", err)
		}
		c.Home = filepath.Join(config, "throwdown")
	}
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGHUP, syscall.SIGQUIT)
	defer stop()
	if err := c.play(ctx); err != nil && ctx.Err() == nil {
		return errors.New(tui.Plain(err.Error())) // it may quote the server
	}
	return nil
}

func (c *playCommand) play(ctx context.Context) error {
	url := strings.TrimSpace(c.URL)
	if url == "" {
		return withSoloHub(ctx, filepath.Join(c.Home, "solo"), func(player *client.Client, notice string) error {
			return tui.Run(ctx, player, tui.Options{Notice: notice})
		})
	}
	player, err := client.Dial(ctx, url, &client.Options{IdentityFile: filepath.Join(c.Home, "identity.json")})
	if err != nil {
		return err
	}
	return errors.Join(tui.Run(ctx, player, tui.Options{Server: url}), player.Close())
}
