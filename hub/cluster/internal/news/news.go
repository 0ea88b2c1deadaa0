// Package news tells the nodes that a player is connected to of each change to that player.
// They subscribe to a subject for each of their players, so no other node hears of it.
package news

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/throwdown-games/throwdown/hub/internal/directory"
	"github.com/throwdown-games/throwdown/hub/internal/ids"
	"github.com/throwdown-games/throwdown/hub/internal/loop"
	"github.com/throwdown-games/throwdown/hub/internal/players"
	"github.com/throwdown-games/throwdown/hub/internal/store"
)

const (
	backlog = 1 << 14
	askTime = time.Second
)

type change struct {
	Rev    store.Rev       `json:"rev"`
	Player *players.Player `json:"player"`
}

// News is safe for concurrent use.
type News struct {
	conn      *nats.Conn
	subjects  string
	players   *players.Service
	directory *directory.Directory
	incoming  chan *nats.Msg
	missed    chan struct{}

	mu       sync.Mutex
	followed map[string]*following
}

type following struct {
	sub         *nats.Subscription
	connections int
}

// New returns news that reach the directory once Receive and CatchUp run.
func New(conn *nats.Conn, subjects string, p *players.Service, d *directory.Directory) *News {
	return &News{
		conn: conn, subjects: subjects, players: p, directory: d,
		incoming: make(chan *nats.Msg, backlog), missed: make(chan struct{}, 1), followed: map[string]*following{},
	}
}

func (n *News) subject(player string) string { return n.subjects + ".player." + player }

// Follow implements [directory.Peers].
func (n *News) Follow(player string) (undo func()) {
	n.mu.Lock()
	defer n.mu.Unlock()
	f := n.followed[player]
	if f == nil {
		f = &following{}
		f.sub, _ = n.conn.ChanSubscribe(n.subject(player), n.incoming) // which fails only once the node has ended
		n.followed[player] = f
	}
	f.connections++
	return func() {
		n.mu.Lock()
		defer n.mu.Unlock()
		if f.connections--; f.connections == 0 {
			delete(n.followed, player)
			_ = f.sub.Unsubscribe()
		}
	}
}

// Changed tells all of a player's connections of a revision, and returns once those on this node have been sent it.
func (n *News) Changed(id string, player *players.Player, rev store.Rev) {
	data, _ := json.Marshal(change{rev, player}) // plain data
	_ = n.conn.Publish(n.subject(id), data)      // see Missed
	n.directory.Update(id, player, rev)
}

// Connected asks whether another node has a connection of the player.
func (n *News) Connected(ctx context.Context, player string) bool {
	if !ids.Valid(player) {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, askTime)
	defer cancel()
	_, err := n.conn.RequestWithContext(ctx, n.subject(player), nil)
	return err == nil
}

// Receive passes on what other nodes send, until ctx ends.
func (n *News) Receive(ctx context.Context) {
	for {
		select {
		case m := <-n.incoming:
			var c change
			if m.Reply != "" {
				_ = m.Respond(nil)
			} else if json.Unmarshal(m.Data, &c) == nil && c.Player != nil {
				n.directory.Update(strings.TrimPrefix(m.Subject, n.subject("")), c.Player, c.Rev)
			}
		case <-ctx.Done():
			return
		}
	}
}

// Missed says that news may have been lost, or never sent, so that CatchUp reads every followed player again.
func (n *News) Missed() { loop.Signal(n.missed) }

// CatchUp runs until ctx ends.
func (n *News) CatchUp(ctx context.Context) {
	for {
		select {
		case <-n.missed:
		case <-ctx.Done():
			return
		}
		n.mu.Lock()
		unread := slices.Collect(maps.Keys(n.followed))
		n.mu.Unlock()
		for len(unread) > 0 && ctx.Err() == nil {
			player, rev, err := n.players.Get(ctx, unread[0])
			if err == nil {
				n.directory.Update(unread[0], player, rev)
			} else if !errors.Is(err, store.ErrDamaged) {
				loop.Pause(ctx, time.Second)
				continue
			}
			unread = unread[1:]
		}
	}
}
