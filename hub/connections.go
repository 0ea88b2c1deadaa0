package hub

import (
	"sync"

	"github.com/coder/websocket"

	"github.com/throwdown-games/throwdown/hub/internal/socket"
)

const restarting = "The server is restarting."

// connections is the open sockets, which net/http's own Shutdown knows nothing of.
type connections struct {
	mu       sync.Mutex
	open     map[*socket.Conn]struct{}
	refused  bool
	sessions sync.WaitGroup
}

// add reports false once the hub is shutting down.
func (c *connections) add(conn *socket.Conn) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.refused {
		return false
	}
	if c.open == nil {
		c.open = map[*socket.Conn]struct{}{}
	}
	c.open[conn] = struct{}{}
	c.sessions.Add(1)
	return true
}

func (c *connections) remove(conn *socket.Conn) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.open, conn)
	c.sessions.Done()
}

func (c *connections) refuseNew() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.refused = true
}

func (c *connections) refusing() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.refused
}

func (c *connections) closeAll() { c.closeWith(websocket.StatusServiceRestart, restarting) }

// evict sends the players back to the load balancer, which may have a better node.
func (c *connections) evict() {
	c.closeWith(websocket.StatusTryAgainLater, "The server cannot reach its store at the moment.")
}

func (c *connections) closeWith(code websocket.StatusCode, reason string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for conn := range c.open {
		conn.Close(code, reason)
	}
}

func (c *connections) wait() { c.sessions.Wait() }
