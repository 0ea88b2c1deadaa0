package lease

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/throwdown-games/throwdown/hub/internal/loop"
	"github.com/throwdown-games/throwdown/hub/internal/store"
)

const (
	probeEvery = 250 * time.Millisecond
	// missesToEnd probes span more time than a node takes to reconnect to NATS.
	missesToEnd = 3
	// reconnectTime is less than those probes span, so a node stops its games before another may take them.
	reconnectTime = (missesToEnd-1)*probeEvery - 100*time.Millisecond
	// connectionsSubject is where NATS servers tell any account about its own connections.
	connectionsSubject = "$SYS.REQ.ACCOUNT.PING.CONNZ"
)

// socket is a node's connection to NATS. A server has a new ID each time that it starts.
type socket struct {
	Server   string `json:"server"`
	ServerID string `json:"server_id"`
	Client   uint64 `json:"client"`
}

func socketOf(conn *nats.Conn) socket {
	client, _ := conn.GetClientID() // 0 while it reconnects
	return socket{conn.ConnectedServerName(), conn.ConnectedServerId(), client}
}

// holder is a node, as one revision of its lease has it.
type holder struct {
	node   string
	rev    store.Rev
	socket socket
}

// Disconnected lets the lease lapse unless the connection is back soon, since the others may then end it.
func (l *Leases) Disconnected(conn *nats.Conn) {
	time.AfterFunc(reconnectTime, func() {
		if !conn.IsConnected() {
			l.lapse()
		}
	})
}

func (l *Leases) answerProbes() error {
	_, err := l.conn.Subscribe(l.subjects+".probe."+l.self, func(m *nats.Msg) { _ = m.Respond(nil) })
	if err == nil {
		_, err = l.conn.Subscribe(l.subjects+".missing", func(m *nats.Msg) { l.suspect(string(m.Data)) })
	}
	return err
}

func (l *Leases) probe(ctx context.Context, node string) error {
	ctx, cancel := context.WithTimeout(ctx, probeEvery)
	defer cancel()
	_, err := l.conn.RequestWithContext(ctx, l.subjects+".probe."+node, nil)
	return err
}

// keepProbing ends the lease of a node whose process has gone. Each node probes those
// that follow it by name until one answers, so its traffic does not grow with the cluster.
func (l *Leases) keepProbing(ctx context.Context) {
	var misses map[holder]int
	for loop.Pause(ctx, probeEvery) {
		before := misses
		misses = map[holder]int{}
		for _, h := range l.ring() {
			if err := l.probe(ctx, h.node); err == nil {
				break
			} else if errors.Is(err, nats.ErrNoResponders) {
				misses[h] = before[h] + 1
				l.missed(ctx, h, misses[h])
			}
		}
	}
}

// ring returns the live nodes that answer probes, beginning with the one after this.
func (l *Leases) ring() (ring []holder) {
	l.mu.RLock()
	defer l.mu.RUnlock()
	for node, p := range l.peers {
		if !p.dead && p.socket.Client != 0 {
			ring = append(ring, holder{node, p.rev, p.socket})
		}
	}
	byName := func(h holder, node string) int { return strings.Compare(h.node, node) }
	slices.SortFunc(ring, func(a, b holder) int { return byName(a, b.node) })
	next, _ := slices.BinarySearchFunc(ring, l.self, byName)
	return slices.Concat(ring[next:], ring[:next])
}

func (l *Leases) missed(ctx context.Context, h holder, times int) {
	if times == 1 {
		l.suspect(h.node)
		_ = l.conn.Publish(l.subjects+".missing", []byte(h.node)) // or else the others notice its silence
	}
	if times < missesToEnd || !l.closed(ctx, h.socket) {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, renewTime)
	defer cancel()
	// This fails if the node has renewed since, or NATS has no leader. Every node overhears it.
	ended, _ := documents.Encode(&document{Ended: true}) // plain data
	if _, err := l.bucket.Put(ctx, keyPrefix+h.node, ended, h.rev); err == nil {
		l.log.Info("ended the lease of a node whose connection to NATS has closed", "peer", h.node, "server", h.socket.Server)
	}
}

// closed reports whether the very server that had a connection says that it has closed.
// A live node has no responders either while its server is down or has lost its routes, but then that cannot say so.
func (l *Leases) closed(ctx context.Context, s socket) bool {
	ctx, cancel := context.WithTimeout(ctx, probeEvery)
	defer cancel()
	question, _ := json.Marshal(map[string]any{"server_name": s.Server, "exact_match": true, "cid": s.Client}) // plain data
	m, err := l.conn.RequestWithContext(ctx, connectionsSubject, question)
	if err != nil {
		return false
	}
	var answer struct {
		Server struct{ ID string }
		Data   *struct{ Connections []struct{} }
	}
	err = json.Unmarshal(m.Data, &answer)
	return err == nil && answer.Server.ID == s.ServerID && answer.Data != nil && len(answer.Data.Connections) == 0
}
