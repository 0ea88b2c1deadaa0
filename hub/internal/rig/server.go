// Package rig is what the scenarios share: a hub on one machine or on three nodes, its
// faults, and the words that scenarios are written in. They import it with a dot.
package rig

import (
	"context"
	"log/slog"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/engine/rpsls"
	"github.com/throwdown-games/throwdown/engine/tetris"
	"github.com/throwdown-games/throwdown/hub"
	"github.com/throwdown-games/throwdown/hub/internal/backend"
	"github.com/throwdown-games/throwdown/hub/internal/hubtest"
)

const Grace = 40 * time.Second

// Server is a hub, or a cluster of them, on a fake clock, reached over in-memory connections.
type Server struct {
	*hubtest.Server
	T      *testing.T
	Config hub.Config
	Log    LogBuffer
	Disk   Disk
	Hub    interface {
		http.Handler
		Shutdown(ctx context.Context) error
	}
	Admins []http.Handler

	// These are nil on one machine.
	NATS  *hubtest.NATS
	Nodes *Nodes
}

// NewServer is the only place that knows how a server is made.
func NewServer(t *testing.T, changes ...func(*hub.Config)) *Server {
	s := &Server{T: t}
	s.Config = hub.Config{
		Games:       []engine.Game{tetris.New(time.Second), rpsls.New(), rpsls.Classic()},
		DefaultGame: "rpsls",
		Listed:      []string{"tetris"},
		DataDir:     t.TempDir(),
		Grace:       Grace,
		Logger:      slog.New(slog.NewTextHandler(&s.Log, nil)),
	}
	for _, change := range changes {
		change(&s.Config)
	}
	if *onNodes {
		s.NATS = hubtest.StartNATS(t, s.Config.DataDir)
	}
	s.Server = hubtest.Serve(t, http.NotFoundHandler())
	s.Start()
	t.Cleanup(func() {
		s.Stop()
		if t.Failed() {
			t.Log("the server's log:\n", s.Log.String())
		}
	})
	return s
}

func (s *Server) Start() {
	if s.NATS != nil {
		s.Nodes = s.join()
		s.Hub, s.Admins = s.Nodes, s.Nodes.admins()
	} else {
		config := s.Config
		config.Cluster = s.Disk.wrap(backend.Local(config.DataDir))
		h, err := hub.New(config)
		require.NoError(s.T, err)
		s.Hub, s.Admins = h, []http.Handler{h.Admin()}
	}
	s.Swap(s.Hub)
}

func (s *Server) Stop() {
	if s.Hub == nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	running := s.Hub
	s.Hub = nil
	require.NoError(s.T, running.Shutdown(ctx))
}

func (s *Server) Restart() {
	s.Stop()
	s.Start()
}

func WithGame(game engine.Game) func(*hub.Config) {
	return func(c *hub.Config) { c.Games = append(c.Games, game) }
}

type LogBuffer struct {
	mu   sync.Mutex
	text strings.Builder
}

func (l *LogBuffer) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(p)
}

func (l *LogBuffer) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}

func Retention(d time.Duration) func(*hub.Config) { return func(c *hub.Config) { c.Retention = d } }
