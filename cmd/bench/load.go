package main

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/throwdown-games/throwdown/cmd/bench/internal/alone"
)

func load(ctx context.Context, args []string) error {
	flags := newFlags("bench load URL [flags]")
	players := flags.Int("players", 1000, "how many play Tetris")
	duration := flags.Duration("duration", 30*time.Second, "how long they play")
	remote := flags.Bool("remote", false, "allow a server of yours on another machine")
	_ = flags.Parse(args) // it exits on an error; flags may stand on either side of the URL
	if flags.NArg() == 0 {
		return errors.New("name the server, as in: bench load http://127.0.0.1:8080")
	}
	typed := flags.Arg(0)
	if err := parse(flags, flags.Args()[1:]); err != nil {
		return err
	}
	root, err := serverRoot(typed, *remote)
	if err != nil {
		return err
	}
	return alone.Load(ctx, root, *players, *duration, os.Stdout)
}

// serverRoot turns what was typed into the URL of a server's root.
func serverRoot(typed string, remote bool) (string, error) {
	text := strings.TrimSpace(typed)
	if !strings.Contains(text, "://") {
		text = "http://" + text
	}
	u, err := url.Parse(text)
	if err == nil {
		u.Scheme = strings.Replace(u.Scheme, "ws", "http", 1)
	}
	if err != nil || u.Hostname() == "" || (u.Scheme != "http" && u.Scheme != "https") {
		return "", fmt.Errorf("%q is not a URL such as http://127.0.0.1:8080", typed)
	}
	addr, _ := netip.ParseAddr(u.Hostname())
	if !remote && !addr.IsLoopback() && !strings.EqualFold(u.Hostname(), "localhost") {
		return "", fmt.Errorf("%q is not on loopback; add -remote if that server is yours to load", u.Hostname())
	}
	return u.Scheme + "://" + u.Host + strings.TrimSuffix(strings.TrimSuffix(u.Path, "/"), "/ws"), nil
}
