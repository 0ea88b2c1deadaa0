// Package relay lets a connection on any node use a room on any node.
//
// A node has one mirror for each room that its connections use. The mirror finds
// the room's owner, or makes its own node the owner, and links to it. On the
// owner's side each link is a guest, which stands in the room for all who watch
// on the mirror's node. Rooms on the mirror's own node are reached in the same
// way, without NATS, so connections notice nothing when a room moves.
package relay

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/throwdown-games/throwdown/hub/cluster/internal/bus"
	"github.com/throwdown-games/throwdown/hub/cluster/internal/lease"
	"github.com/throwdown-games/throwdown/hub/internal/backend"
	"github.com/throwdown-games/throwdown/hub/internal/loop"
	"github.com/throwdown-games/throwdown/hub/internal/room/core"
	"github.com/throwdown-games/throwdown/hub/internal/topic"
)

// maxLocating keeps the takeover of a large node within what NATS will queue.
const maxLocating = 256

// Relay is one node's mirrors and guests. It is safe for concurrent use, and only Close waits.
type Relay struct {
	// Takeovers counts the rooms that this node has taken from dead or departed ones.
	Takeovers atomic.Int64

	leases    *lease.Leases
	bus       *bus.Bus[Message]
	host      host
	pool      *loop.Pool
	locating  chan struct{} // a place for each mirror that is reading the store
	locators  *loop.Group
	lastID    atomic.Int64 // of links and calls
	withdrawn atomic.Bool

	mu      sync.Mutex
	mirrors map[string]*mirror // nil once closed
	loops   sync.WaitGroup
}

// New returns a relay, to which the caller passes what the bus receives.
func New(rooms backend.Rooms, leases *lease.Leases, b *bus.Bus[Message]) *Relay {
	r := &Relay{leases: leases, bus: b, pool: loop.NewPool(), locators: loop.NewGroup(), locating: make(chan struct{}, maxLocating), mirrors: map[string]*mirror{}}
	r.host = host{relay: r, rooms: rooms, guests: map[string]map[string]*guest{}}
	return r
}

// Send hands a connection's request to a room.
func (r *Relay) Send(roomID string, request *topic.Request) {
	r.mu.Lock()
	m := r.mirrors[roomID]
	if m == nil && r.mirrors != nil {
		m = newMirror(r, roomID)
		r.mirrors[roomID] = m
		r.loops.Add(1)
	}
	taken := m != nil && m.take(request) // under the lock, so that the mirror cannot retire first
	r.mu.Unlock()
	if !taken {
		request.Refuse(core.ErrStopped)
	}
}

// retire ends a mirror, unless it has been sent something meanwhile.
func (r *Relay) retire(m *mirror) {
	r.mu.Lock()
	defer r.mu.Unlock()
	closed := m.inbox.CloseIfEmpty()
	if closed && r.mirrors[m.id] == m {
		delete(r.mirrors, m.id)
	}
}

func (r *Relay) mirror(roomID string) *mirror {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.mirrors[roomID]
}

func (r *Relay) tellMirrors(job func(*mirror)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, m := range r.mirrors {
		m.inbox.Post(func() { job(m) })
	}
}

func (r *Relay) send(to string, message *Message) {
	if to == r.leases.Node() {
		r.Receive(to, message)
	} else {
		r.bus.Send(to, message)
	}
}

// Receive takes a message from a node.
func (r *Relay) Receive(from string, message *Message) {
	switch message.Kind {
	case kindAttach, kindDetach, kindRequest:
		r.host.receive(from, message)
	case kindTaken:
		r.host.rooms.Verify(message.Room)
	case kindView, kindUnseated, kindAnswer, kindMoved:
		if m := r.mirror(message.Room); m != nil {
			m.inbox.Post(func() { m.receive(message) })
		}
	case kindReset:
		r.relinkFrom(from, (*mirror).cut)
	case kindBye:
		r.leases.Departed(from)
		r.Stall(from, true)
		r.host.dismiss(from)
		r.relinkFrom(from, (*mirror).recall)
	}
}

// Reset ends every link to and from a node that has died, or whose messages were lost. If it lives, they are made again.
func (r *Relay) Reset(node string) {
	r.host.dismiss(node)
	r.relinkFrom(node, (*mirror).cut)
}

func (r *Relay) relinkFrom(node string, unlink func(*mirror)) {
	r.tellMirrors(func(m *mirror) {
		if m.owner == node {
			unlink(m)
		}
	})
}

// Lapsed stops waiting for answers from other nodes, since this one is out of touch.
func (r *Relay) Lapsed() {
	r.tellMirrors(func(m *mirror) {
		if m.owner == r.leases.Node() {
			return
		}
		m.setStalled(true) // until the links are made again, as they are after every lapse
		if len(m.sent) > 0 {
			m.cut()
		}
	})
}

// Withdraw refuses all further requests, and links nothing anew. Those under way have two seconds to get their answers.
func (r *Relay) Withdraw() {
	r.withdrawn.Store(true)
	r.tellMirrors(func(*mirror) {})
	time.AfterFunc(2*time.Second, func() { r.tellMirrors((*mirror).cut) })
}

// SayGoodbye lets the other nodes take this one's rooms, whose loops must have ended.
func (r *Relay) SayGoodbye() {
	for node := range r.leases.Others() {
		r.bus.Send(node, &Message{Kind: kindBye})
	}
}

// Close ends every mirror. No connection may be left.
func (r *Relay) Close() {
	r.mu.Lock()
	for _, m := range r.mirrors {
		m.inbox.Close()
	}
	r.mirrors = nil
	r.mu.Unlock()
	r.locators.Stop()
	r.loops.Wait()
	r.pool.Close()
}
