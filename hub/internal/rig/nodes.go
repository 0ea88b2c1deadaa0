package rig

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
	NodeCount  = 3
	nodeHeader = "X-Node"
	// HandoverTime is enough for a solo room to follow its player to another node.
	HandoverTime = 50 * time.Millisecond
)

// Nodes is a cluster on a real NATS server, behind a balancer that takes its nodes in turn.
type Nodes struct {
	*Server
	Node [NodeCount]*Node
	// Sockets take their turns apart from pages, so that any three in a row are on three nodes.
	sockets, pages atomic.Int64
}

type Node struct {
	*hub.Hub
	*hubtest.Link
	Name string
}

var joinedAs = regexp.MustCompile(`"joined the cluster" node=(\S+)`)

// join starts new nodes on the same NATS.
func (s *Server) join() *Nodes {
	c := &Nodes{Server: s}
	for i := range c.Node {
		c.StartNode(i)
	}
	Settle()
	return c
}

func (c *Nodes) StartNode(i int) {
	n, config := &Node{Link: c.NATS.Link()}, c.Config
	config.Cluster = c.Disk.wrap(cluster.NATS(cluster.Config{URL: "nats://nats.test", Options: []nats.Option{nats.InProcessServer(n.Link)}}))
	var err error
	n.Hub, err = hub.New(config)
	require.NoError(c.T, err)
	joined := joinedAs.FindAllStringSubmatch(c.Log.String(), -1)
	n.Name, c.Node[i] = joined[len(joined)-1][1], n
}

func (c *Nodes) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	turn := &c.pages
	if strings.HasSuffix(r.URL.Path, "/ws") {
		turn = &c.sockets
	}
	next := int(turn.Add(1)-1) % NodeCount
	w.Header().Set(nodeHeader, strconv.Itoa(next))
	c.Node[next].ServeHTTP(w, r)
}

// Shutdown stops all nodes at once.
func (c *Nodes) Shutdown(ctx context.Context) error {
	var errs [NodeCount]error
	var stopping sync.WaitGroup
	for i, n := range c.Node {
		n.Mend()
		stopping.Go(func() { errs[i] = n.Shutdown(ctx) })
	}
	stopping.Wait()
	return errors.Join(errs[:]...)
}

func (c *Nodes) admins() (admins []http.Handler) {
	for _, n := range c.Node {
		admins = append(admins, n.Admin())
	}
	return admins
}

// PlayerOn connects a new player to a node.
func (c *Nodes) PlayerOn(node int, name string) *Tab {
	c.sockets.Store(int64(node))
	return c.Player(name)
}

// TabOn opens another tab of a player on a node, and watches some topics.
func (c *Nodes) TabOn(node int, player *Tab, topics ...string) *Tab {
	c.sockets.Store(int64(node))
	tab := player.NewTab()
	for _, topic := range topics {
		tab.OK(Watch(topic))
	}
	return tab
}

// FreshView returns what a new tab of the same player is sent for a topic. It asks
// any node, except for the lobby, which each node patches at its own moment.
func (s *Server) FreshView(player, fresh *Tab, topic string) string {
	if s.Nodes != nil && topic == "lobby" {
		node, err := strconv.Atoi(player.Handshake.Get(nodeHeader))
		require.NoError(s.T, err)
		fresh = s.Nodes.TabOn(node, player)
		defer fresh.Close()
	}
	fresh.OK(Watch(topic))
	return fresh.View(topic)
}

// SpectatorOn is [Server.Spectator] on a node.
func (c *Nodes) SpectatorOn(node int, topic string) *Tab {
	c.sockets.Store(int64(node))
	return c.Spectator(topic)
}

func (n *Node) Readiness() int {
	response := httptest.NewRecorder()
	n.ServeHTTP(response, httptest.NewRequest(http.MethodGet, "/readyz", nil))
	return response.Code
}

func (c *Nodes) Runs(node int, room string) {
	c.T.Helper()
	require.Contains(c.T, c.Stored("room."+room), `"owner":"`+c.Node[node].Name+`"`, "node %d is not the room's owner", node)
}

// MatchOn is [Server.Match] with Ada on node 0 and Bo on node 1, in a room that a given node runs.
func (c *Nodes) MatchOn(owner int) (ada, bo, spectator *Tab, room string) {
	ada, bo = c.PlayerOn(0, "Ada"), c.PlayerOn(1, "Bo")
	room = Agree(ada, bo)
	spectator = c.SpectatorOn(owner, room)
	ada.OK(Watch(room))
	bo.OK(Watch(room))
	Pass(2 * time.Second)
	c.Runs(owner, room)
	return ada, bo, spectator, room
}

// Kill is what the others notice when a node's machine dies: it falls silent. Its players' sockets end only then.
func (c *Nodes) Kill(node int, itsTabs ...*Tab) {
	Settle()
	c.Node[node].Cut()
	for _, tab := range itsTabs {
		tab.Drop()
	}
}

func (c *Nodes) Takeovers() int { return int(c.Metric("cluster_takeovers_total")) }
