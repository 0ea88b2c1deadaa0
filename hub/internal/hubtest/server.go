// Package hubtest plays against a server from outside, inside a testing/synctest bubble.
//
// It speaks real HTTP and WebSocket over in-memory pipes and shares no logic with
// the server. Every [Tab] checks the protocol's invariants on all that it receives.
package hubtest

import (
	"net/http"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/throwdown-games/throwdown/hub/internal/memnet"
)

// URL is where every [Server] appears to be. Nothing resolves it.
const URL = "http://games.test"

// patience is how long a test waits for something that is due at once or soon. The slowest is a cluster's lobby, at 3 s.
const patience = 3500 * time.Millisecond

// Server serves a handler until the test ends.
type Server struct {
	t        *testing.T
	listener *memnet.Listener
	handler  atomic.Pointer[http.Handler]
	lastID   atomic.Int64 // shared by all tabs, so that an answer sent to the wrong one is noticed
	browsers atomic.Uint32
}

// Serve starts a server. It must be called inside a bubble.
func Serve(t *testing.T, handler http.Handler) *Server {
	s := &Server{t: t, listener: memnet.Listen()}
	s.Swap(handler)
	server := &http.Server{
		ReadHeaderTimeout: 10 * time.Second,
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			(*s.handler.Load()).ServeHTTP(w, r)
		}),
	}
	go func() { _ = server.Serve(s.listener) }()
	t.Cleanup(func() { _ = server.Close() })
	return s
}

// Swap gives all later requests to another handler.
func (s *Server) Swap(handler http.Handler) { s.handler.Store(&handler) }

// Player connects from a new browser and takes a name.
func (s *Server) Player(name string) *Tab {
	s.t.Helper()
	tab := s.Browser().Tab()
	tab.OK(Request{"op": "name", "name": name})
	return tab
}

// Pass moves the fake clock on, and returns once all that was due has happened.
func Pass(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

// Settle returns once everything sent so far has had its effect. No time passes.
func Settle() { synctest.Wait() }
