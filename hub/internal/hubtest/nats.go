package hubtest

import (
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats-server/v2/server/ats"
	"github.com/nats-io/nats.go"
	"github.com/stretchr/testify/require"
)

// BubbleForNATS is [synctest.Test] for a test that calls [StartNATS]. A process can run
// only one: NATS pools timers for the whole process, and a timer belongs to its bubble.
func BubbleForNATS(t *testing.T, test func(*testing.T)) {
	// Started inside the bubble, this ticker would wait on a channel from outside, which stops the fake clock.
	ats.Register()
	defer ats.Unregister()
	synctest.Test(t, test)
}

// NATS is a real NATS server with JetStream, on the fake clock. It listens on no port.
type NATS struct {
	t      *testing.T
	server *server.Server
}

// StartNATS runs a server until the test ends, with its streams in dir.
func StartNATS(t *testing.T, dir string) *NATS {
	s, err := server.NewServer(&server.Options{DontListen: true, NoSigs: true, NoLog: true, JetStream: true, StoreDir: dir})
	require.NoError(t, err)
	s.Start()
	t.Cleanup(func() {
		s.Shutdown()
		s.WaitForShutdown()
		Pass(time.Minute) // a bubble may not end while anything sleeps
	})
	require.True(t, s.ReadyForConnections(patience))
	return &NATS{t, s}
}

// Tap overhears what is published.
type Tap struct {
	mu    sync.Mutex
	heard []*nats.Msg
}

// Tap subscribes to a subject, with a client of its own.
func (n *NATS) Tap(subject string) *Tap {
	conn, err := nats.Connect("", nats.InProcessServer(n.Link()), nats.NoReconnect())
	require.NoError(n.t, err)
	n.t.Cleanup(conn.Close)
	tap := &Tap{}
	_, err = conn.Subscribe(subject, func(m *nats.Msg) {
		tap.mu.Lock()
		defer tap.mu.Unlock()
		tap.heard = append(tap.heard, m)
	})
	require.NoError(n.t, err)
	require.NoError(n.t, conn.Flush())
	return tap
}

// During returns what is published from just before do until its effects have settled.
func (tap *Tap) During(do func()) []*nats.Msg {
	before := len(tap.Heard())
	do()
	return tap.Heard()[before:]
}

// Heard returns all that has been published, once it has settled.
func (tap *Tap) Heard() []*nats.Msg {
	Settle()
	tap.mu.Lock()
	defer tap.mu.Unlock()
	return slices.Clone(tap.heard)
}
