package hub_test

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/hub"
	"github.com/throwdown-games/throwdown/hub/cluster"
	"github.com/throwdown-games/throwdown/hub/internal/hubtest"
)

const (
	nodeCount  = 3
	nodeHeader = "X-Node"
	// handoverTime is enough for a solo room to follow its player to another node.
	handoverTime = 50 * time.Millisecond
)

// nodes is a cluster on a real NATS server, behind a balancer that takes its nodes in turn.
type nodes struct {
	*server
	node [nodeCount]*node
	// Sockets take their turns apart from pages, so that any three in a row are on three nodes.
	sockets, pages atomic.Int64
}

type node struct {
	*hub.Hub
	*hubtest.Link
	name string
}

var joinedAs = regexp.MustCompile(`"joined the cluster" node=(\S+)`)

// join starts new nodes on the same NATS.
func (s *server) join() *nodes {
	c := &nodes{server: s}
	for i := range c.node {
		c.startNode(i)
	}
	settle()
	return c
}

func (c *nodes) startNode(i int) {
	n, config := &node{Link: c.nats.Link()}, c.config
	config.Cluster = cluster.NATS(cluster.Config{URL: "nats://nats.test", Options: []nats.Option{nats.InProcessServer(n.Link)}})
	var err error
	n.Hub, err = hub.NewWrapped(config, c.disk.wrap)
	require.NoError(c.t, err)
	joined := joinedAs.FindAllStringSubmatch(c.log.String(), -1)
	n.name, c.node[i] = joined[len(joined)-1][1], n
}

func (c *nodes) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	turn := &c.pages
	if strings.HasSuffix(r.URL.Path, "/ws") {
		turn = &c.sockets
	}
	next := int(turn.Add(1)-1) % nodeCount
	w.Header().Set(nodeHeader, strconv.Itoa(next))
	c.node[next].ServeHTTP(w, r)
}

// Shutdown stops all nodes at once.
func (c *nodes) Shutdown(ctx context.Context) error {
	var errs [nodeCount]error
	var stopping sync.WaitGroup
	for i, n := range c.node {
		n.Mend()
		stopping.Go(func() { errs[i] = n.Shutdown(ctx) })
	}
	stopping.Wait()
	return errors.Join(errs[:]...)
}

func (c *nodes) admins() (admins []http.Handler) {
	for _, n := range c.node {
		admins = append(admins, n.Admin())
	}
	return admins
}

// playerOn connects a new player to a node.
func (c *nodes) playerOn(node int, name string) *tab {
	c.sockets.Store(int64(node))
	return c.Player(name)
}

// tabOn opens another tab of a player on a node, and watches some topics.
func (c *nodes) tabOn(node int, player *tab, topics ...string) *tab {
	c.sockets.Store(int64(node))
	tab := player.NewTab()
	for _, topic := range topics {
		tab.OK(watch(topic))
	}
	return tab
}

// freshView returns what a new tab of the same player is sent for a topic. It asks
// any node, except for the lobby, which each node patches at its own moment.
func (s *server) freshView(player, fresh *tab, topic string) string {
	if s.nodes != nil && topic == "lobby" {
		node, err := strconv.Atoi(player.Handshake.Get(nodeHeader))
		require.NoError(s.t, err)
		fresh = s.nodes.tabOn(node, player)
		defer fresh.Close()
	}
	fresh.OK(watch(topic))
	return fresh.View(topic)
}

// spectatorOn is [server.spectator] on a node.
func (c *nodes) spectatorOn(node int, topic string) *tab {
	c.sockets.Store(int64(node))
	return c.spectator(topic)
}

func (n *node) readiness() int {
	response := httptest.NewRecorder()
	n.ServeHTTP(response, httptest.NewRequest(http.MethodGet, "/readyz", nil))
	return response.Code
}

func (c *nodes) runs(node int, room string) {
	c.t.Helper()
	require.Contains(c.t, c.stored("room."+room), `"owner":"`+c.node[node].name+`"`, "node %d is not the room's owner", node)
}

// matchOn is [server.match] with Ada on node 0 and Bo on node 1, in a room that a given node runs.
func (c *nodes) matchOn(owner int) (ada, bo, spectator *tab, room string) {
	ada, bo = c.playerOn(0, "Ada"), c.playerOn(1, "Bo")
	room = agree(ada, bo)
	spectator = c.spectatorOn(owner, room)
	ada.OK(watch(room))
	bo.OK(watch(room))
	pass(2 * time.Second)
	c.runs(owner, room)
	return ada, bo, spectator, room
}

// kill is what the others notice of a node's death: it falls silent. Its players' sockets end only then.
func (c *nodes) kill(node int, itsTabs ...*tab) {
	settle()
	c.node[node].Cut()
	for _, tab := range itsTabs {
		tab.Drop()
	}
}

func (c *nodes) takeovers() int { return int(c.metric("cluster_takeovers_total")) }
