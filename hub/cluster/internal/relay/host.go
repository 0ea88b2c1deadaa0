package relay

import (
	"sync"

	"github.com/throwdown-games/throwdown/hub/internal/backend"
	"github.com/throwdown-games/throwdown/hub/internal/op"
	"github.com/throwdown-games/throwdown/hub/internal/room/core"
	"github.com/throwdown-games/throwdown/hub/internal/topic"
)

// host is the owner's side of the links to this node's rooms.
type host struct {
	relay *Relay
	rooms backend.Rooms

	mu     sync.Mutex
	guests map[string]map[string]*guest // by room and node
}

func (h *host) receive(from string, m *Message) {
	h.mu.Lock()
	defer h.mu.Unlock()
	g := h.guests[m.Room][from]
	switch {
	case m.Kind == kindAttach:
		h.attach(from, m, g)
	case g == nil || g.link != m.Link:
		if m.Call != 0 {
			h.relay.send(from, &Message{Kind: kindAnswer, Room: m.Room, Link: m.Link, Call: m.Call, Fault: faultOf(core.ErrMoved)})
		}
	case m.Kind == kindDetach:
		h.remove(g)
	default:
		g.request(m)
		if m.Op == op.Watch || m.Op == op.Unwatch {
			h.followPlayer(m.Room)
		}
	}
}

// attach lets a node's watchers in before its earlier ones out, so that nobody seems to have left.
func (h *host) attach(from string, m *Message, earlier *guest) {
	g := &guest{host: h, room: m.Room, node: from, link: m.Link, seats: m.Seats, visitors: map[string]*visitor{}}
	if !h.relay.leases.Alive(from) { // nothing would tell of its death
		g.send(&Message{Kind: kindMoved})
		return
	}
	if h.guests[m.Room] == nil {
		h.guests[m.Room] = map[string]*guest{}
	}
	h.guests[m.Room][from] = g
	for _, player := range m.Players {
		g.watch(player, 0)
	}
	if earlier != nil {
		earlier.unwatchAll()
	}
	h.followPlayer(m.Room)
}

func (h *host) remove(g *guest) {
	g.unwatchAll()
	delete(h.guests[g.room], g.node)
	if len(h.guests[g.room]) == 0 {
		delete(h.guests, g.room)
	}
	h.followPlayer(g.room)
}

// dismiss ends all of a node's links, and tells it so.
func (h *host) dismiss(node string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, guests := range h.guests {
		if g := guests[node]; g != nil {
			h.remove(g)
		}
	}
	h.relay.bus.Send(node, &Message{Kind: kindReset})
}

// followPlayer hands a solo room to a node on which its player watches it, unless they do on this one.
func (h *host) followPlayer(roomID string) {
	for node, g := range h.guests[roomID] {
		if len(g.seats) != 1 {
			return
		}
		if node == h.relay.leases.Node() || g.visitors[g.seats[0]] == nil {
			continue
		}
		// Not this node's guest: after a move, another's link may come first, and the room would go back and forth.
		if m := h.relay.mirror(roomID); m == nil || !m.playing.Load() {
			h.rooms.Send(roomID, &topic.Request{Op: op.HandOver, Details: op.Details{Subject: node}})
		}
		return
	}
}
