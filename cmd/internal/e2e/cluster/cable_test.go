//go:build unix

package cluster_test

import (
	"io"
	"net"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/cmd/internal/localnats"
)

type cableState int

const (
	cableWhole    cableState = iota
	cableSilent              // connections stay open and carry nothing, as when packets are dropped
	cableRefusing            // connections are closed
)

// cable carries one node's connections to every NATS server, and can be cut.
type cable struct {
	url string // for --nats

	mu    sync.Mutex
	state cableState
	conns []net.Conn
}

func newCable(t *testing.T, servers *localnats.Cluster) *cable {
	c := &cable{}
	t.Cleanup(func() { c.set(cableRefusing) })
	var urls []string
	for _, s := range servers.Servers {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		require.NoError(t, err)
		t.Cleanup(func() { _ = listener.Close() })
		urls = append(urls, "nats://"+listener.Addr().String())
		go func() {
			for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
				c.join(near, strings.TrimPrefix(s.URL, "nats://"))
			}
		}()
	}
	c.url = strings.Join(urls, ",")
	return c
}

// set also closes every connection unless the cable falls silent, since one that has lost bytes cannot go on.
func (c *cable) set(state cableState) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.state = state; state != cableSilent {
		for _, conn := range c.conns {
			_ = conn.Close()
		}
		c.conns = nil
	}
}

func (c *cable) join(near net.Conn, addr string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.state != cableRefusing {
		if far, err := net.Dial("tcp", addr); err == nil {
			c.conns = append(c.conns, near, far)
			go c.carry(near, far)
			go c.carry(far, near)
			return
		}
	}
	_ = near.Close()
}

func (c *cable) carry(from, to net.Conn) {
	_, _ = io.Copy(cableEnd{c, to}, from)
	if !c.silent() {
		_ = to.Close()
	}
}

func (c *cable) silent() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.state == cableSilent
}

type cableEnd struct {
	cable *cable
	conn  net.Conn
}

func (e cableEnd) Write(p []byte) (int, error) {
	if e.cable.silent() {
		return len(p), nil
	}
	return e.conn.Write(p)
}
