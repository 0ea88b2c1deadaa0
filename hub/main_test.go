package hub_test

import (
	"context"
	"log/slog"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/engine/rpsls"
	"github.com/throwdown-games/throwdown/engine/tetris"
	"github.com/throwdown-games/throwdown/hub"
	"github.com/throwdown-games/throwdown/hub/internal/hubtest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const grace = 40 * time.Second

// server is a hub, or a cluster of them, on a fake clock, reached over in-memory connections.
type server struct {
	*hubtest.Server
	t      *testing.T
	config hub.Config
	log    logBuffer
	disk   disk
	hub    interface {
		http.Handler
		Shutdown(ctx context.Context) error
	}
	admins []http.Handler

	// These are nil on one machine.
	nats  *hubtest.NATS
	nodes *nodes
}

// newServer is the only place that knows how a server is made.
func newServer(t *testing.T, changes ...func(*hub.Config)) *server {
	s := &server{t: t}
	s.config = hub.Config{
		Games:       []engine.Game{tetris.New(time.Second), rpsls.New(), rpsls.Classic()},
		DefaultGame: "rpsls",
		Listed:      []string{"tetris"},
		DataDir:     t.TempDir(),
		Grace:       grace,
		Logger:      slog.New(slog.NewTextHandler(&s.log, nil)),
	}
	for _, change := range changes {
		change(&s.config)
	}
	if *onNodes {
		s.nats = hubtest.StartNATS(t)
	}
	s.Server = hubtest.Serve(t, http.NotFoundHandler())
	s.start()
	t.Cleanup(func() {
		s.stop()
		if t.Failed() {
			t.Log("the server's log:\n", s.log.String())
		}
	})
	return s
}

func (s *server) start() {
	if s.nats != nil {
		s.nodes = s.join()
		s.hub, s.admins = s.nodes, s.nodes.admins()
	} else {
		h, err := hub.NewWrapped(s.config, s.disk.wrap)
		require.NoError(s.t, err)
		s.hub, s.admins = h, []http.Handler{h.Admin()}
	}
	s.Swap(s.hub)
}

func (s *server) stop() {
	if s.hub == nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	running := s.hub
	s.hub = nil
	require.NoError(s.t, running.Shutdown(ctx))
}

func (s *server) restart() {
	s.stop()
	s.start()
}

func withGame(game engine.Game) func(*hub.Config) {
	return func(c *hub.Config) { c.Games = append(c.Games, game) }
}

type logBuffer struct {
	mu   sync.Mutex
	text strings.Builder
}

func (l *logBuffer) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(p)
}

func (l *logBuffer) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}
