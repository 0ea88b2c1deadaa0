package relay

import (
	"bytes"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/throwdown-games/throwdown/hub/internal/room"
	"github.com/throwdown-games/throwdown/hub/internal/topic"
)

// guest is one node's link to one room, on the owner's side.
type guest struct {
	host       *host
	room, node string
	link       int64
	seats      []string
	visitors   map[string]*visitor // guarded by the host's mutex

	mu            sync.Mutex
	spectatorsSaw []byte
	moved         atomic.Bool
}

// visitor is a player who watches on the guest's node, in any number of tabs.
type visitor struct {
	sub  *topic.Sub
	door atomic.Pointer[room.Door] // set once the room has let them in
}

func (g *guest) send(m *Message) {
	m.Room, m.Link = g.room, g.link
	g.host.relay.send(g.node, m)
}

func (g *guest) sendMoved() {
	if !g.moved.Swap(true) {
		g.send(&Message{Kind: kindMoved})
	}
}

// subscribe returns a subscription that sends a seat's views for its player, and the spectators' once for them all.
func (g *guest) subscribe(player string) *topic.Sub {
	seated := slices.Contains(g.seats, player)
	return topic.Relay(func(view []byte, call int64) {
		switch {
		case view == nil:
			g.sendMoved()
		case seated:
			g.send(&Message{Kind: kindView, Player: player, Call: call, View: view})
		default:
			g.showSpectators(view)
		}
	})
}

func (g *guest) showSpectators(view []byte) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if !bytes.Equal(view, g.spectatorsSaw) {
		g.spectatorsSaw = view
		g.send(&Message{Kind: kindView, View: view})
	}
}

// watch lets a player in, for a call or, if that is 0, as part of attaching.
func (g *guest) watch(player string, call int64) {
	v := g.visitors[player]
	if v == nil {
		v = &visitor{sub: g.subscribe(player)}
		g.visitors[player] = v
	}
	request := &room.Request{Op: room.Watch, Player: player, Sub: v.sub}
	request.Done = func(_ bool, err error) {
		if err == nil {
			v.door.Store(&request.Room)
		}
		if call != 0 {
			g.send(&Message{Kind: kindAnswer, Call: call, Fault: faultOf(err)})
		} else if err != nil {
			g.sendMoved()
		}
	}
	g.host.rooms.Send(g.room, request)
}

func (g *guest) unwatch(player string) {
	if v := g.visitors[player]; v != nil {
		delete(g.visitors, player)
		g.host.rooms.Send(g.room, &room.Request{Op: room.Unwatch, Player: player, Sub: v.sub})
	}
}

func (g *guest) unwatchAll() {
	for player := range g.visitors {
		g.unwatch(player)
	}
}

func (g *guest) request(m *Message) {
	switch m.Op {
	case room.Watch:
		g.watch(m.Player, m.Call)
	case room.Unwatch:
		g.unwatch(m.Player)
	default:
		g.play(m)
	}
}

func (g *guest) play(m *Message) {
	request := &room.Request{Op: m.Op, Player: m.Player, Re: m.Call, Move: m.Move, Args: m.Args}
	answer := &Message{Kind: kindAnswer, Call: m.Call}
	if m.Op == room.Leave { // whose answer holds more than a view can
		request.Re, answer.Summary = 0, &request.Summary
	}
	request.Done = func(answered bool, err error) {
		if answer.Fault = faultOf(err); !answered || request.Re == 0 {
			g.send(answer)
		}
	}
	if v := g.visitors[m.Player]; v != nil && m.Watching {
		request.Sub = v.sub
		if door := v.door.Load(); door != nil {
			(*door).Post(request)
			return
		}
	}
	g.host.rooms.Send(g.room, request)
}
