// Package playtest runs a hub in memory, with no port and no disk, so that a test can play whole matches.
// Its players are clients of the Go SDK, and speak the real protocol.
//
//	server := playtest.Start(t, hub.Config{Games: []engine.Game{rpsls.New()}})
//	seats := playtest.Match[rpsls.View](server, "rpsls", nil, server.Player("Ada"), server.Player("Bo"))
//	err := seats[0].Act(t.Context(), "spock", map[string]int{"round": 1})
//
// Inside [testing/synctest.Test], ticks, countdowns and deadlines take no real time. That clock stands still while
// there is work to do, so sleep between moves if a player makes more than the 200 that the hub allows in a burst.
//
// Whatever goes wrong here ends the test, so call these functions from the test's own goroutine.
package playtest

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/throwdown-games/throwdown/client"
	"github.com/throwdown-games/throwdown/hub"
	"github.com/throwdown-games/throwdown/hub/internal/backend"
	"github.com/throwdown-games/throwdown/hub/internal/memnet"
)

const userHeader = "Playtest-User"

// Server is a hub that runs until its test ends.
type Server struct {
	// Hub is there for the calls that a host's program makes.
	Hub *hub.Hub

	t      testing.TB
	config hub.Config
	client *http.Client
}

// Start starts a hub. Only config.Games is required, and DataDir, Cluster and Login are ignored.
// Unless config has a Logger, the hub's warnings and errors, such as a game's panic, go to the test's output.
func Start(t testing.TB, config hub.Config) *Server {
	t.Helper()
	config.Cluster, config.Login = backend.Memory{}, login
	if config.Logger == nil {
		config.Logger = slog.New(slog.NewTextHandler(t.Output(), &slog.HandlerOptions{Level: slog.LevelWarn}))
	}
	h, err := hub.New(config)
	check(t, "start the hub", err)

	listener := memnet.Listen()
	web := &http.Server{Handler: h, ReadHeaderTimeout: time.Minute}
	go func() { _ = web.Serve(listener) }()
	t.Cleanup(func() {
		_ = web.Close()
		check(t, "stop the hub", h.Shutdown(context.Background()))
	})
	return &Server{Hub: h, t: t, config: config, client: &http.Client{Transport: &http.Transport{
		DisableKeepAlives: true,
		DialContext:       func(context.Context, string, string) (net.Conn, error) { return listener.Dial() },
	}}}
}

func login(r *http.Request) (hub.User, error) {
	name, err := url.QueryUnescape(r.Header.Get(userHeader))
	return hub.User{ID: name, Name: name}, err
}

// Player connects the [hub.User] whose ID and Name are both name. The client closes when the test ends.
// To have a player go away and come back, close their client and call Player with the same name.
func (s *Server) Player(name string) *client.Client {
	s.t.Helper()
	player, err := client.Dial(s.t.Context(), "http://playtest.invalid"+s.config.Prefix, &client.Options{
		HTTPClient: s.client, Header: http.Header{userHeader: {url.QueryEscape(name)}},
	})
	check(s.t, "connect "+name, err)
	s.t.Cleanup(func() { _ = player.Close() })
	return player
}

func check(t testing.TB, action string, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("playtest: cannot %s: %v", action, err)
	}
}
