package client_test

import (
	"context"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/throwdown-games/throwdown/client"
	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/engine/battle"
	"github.com/throwdown-games/throwdown/engine/rpsls"
	"github.com/throwdown-games/throwdown/engine/tetris"
	"github.com/throwdown-games/throwdown/hub"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type board = wire.Room[tetris.View]

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// server is the real hub under a path prefix, at an address that outlives a restart.
type server struct {
	web      *httptest.Server
	url, dir string
	hub      atomic.Pointer[hub.Hub]
}

func newServer(dir string) *server {
	s := &server{dir: dir}
	s.start()
	s.web = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { s.hub.Load().ServeHTTP(w, r) }))
	s.url = s.web.URL + "/games"
	return s
}

func (s *server) start() {
	s.hub.Store(must(hub.New(hub.Config{
		Games: []engine.Game{rpsls.New(), tetris.New(time.Hour), battle.New(time.Hour)}, DataDir: s.dir, Prefix: "/games", Logger: slog.New(slog.DiscardHandler),
	})))
}

func (s *server) stop() { must(0, s.hub.Load().Shutdown(context.Background())) }

func (s *server) close() {
	s.stop()
	s.web.Close()
}

func serve(t *testing.T) *server {
	s := newServer(t.TempDir())
	t.Cleanup(s.close)
	return s
}

func dial(t *testing.T, url string, opts *client.Options) *client.Client {
	t.Helper()
	c, err := client.Dial(t.Context(), url, opts)
	require.NoError(t, err)
	t.Cleanup(func() { _ = c.Close() })
	return c
}

func await[T any](t *testing.T, feed *client.Feed[T], wanted func(T) bool) T {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	defer cancel()
	for view := feed.View(); ; {
		if wanted(view) {
			return view
		}
		var err error
		view, err = feed.Next(ctx)
		require.NoError(t, err)
	}
}

func awaitOnline(t *testing.T, c *client.Client, online bool) {
	t.Helper()
	await(t, c.Me(), func(wire.Me) bool { return c.Online() == online })
}

func round(n int) map[string]int { return map[string]int{"round": n} }

// serverWithChallenger starts a server whose one player challenges the first bot, and always picks Rock.
func serverWithChallenger() (url string, stop func()) {
	ctx := context.Background()
	s := newServer(must(os.MkdirTemp("", "throwdown")))
	c := must(client.Dial(ctx, s.url, nil))
	lobby := must(c.Lobby(ctx))
	var playing sync.WaitGroup
	playing.Go(func() {
		for bot := ""; bot == ""; {
			for id, player := range must(lobby.Next(ctx)).Players {
				if player.Bot {
					bot = id
					must(c.Challenge(ctx, bot, "", nil))
				}
			}
		}
		for me := range c.Me().All(ctx) {
			for id := range me.Rooms {
				playRock(ctx, must(client.Watch[rpsls.View](ctx, c, id)))
			}
		}
	})
	return s.url, func() {
		_ = c.Close()
		playing.Wait()
		s.close()
		_ = os.RemoveAll(s.dir)
	}
}

func playRock(ctx context.Context, room *client.Room[rpsls.View]) {
	for view := range room.All(ctx) {
		if view.Status == wire.Playing && view.State.Pick == "" {
			_ = room.Act(ctx, "rock", round(view.State.Round)) // the example may end before the answer
		}
	}
}
