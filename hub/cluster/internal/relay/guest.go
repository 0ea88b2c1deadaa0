package relay

import (
	"bytes"
	"sync"
	"sync/atomic"

	"github.com/throwdown-games/throwdown/hub/internal/op"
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
	spectatorsSaw topic.Relayed
	moved         atomic.Bool
}

// visitor is a player who watches on the guest's node, in any number of tabs.
type visitor struct {
	sub     *topic.Sub
	handler atomic.Pointer[topic.Handler] // set once the room has let them in
}

func (g *guest) send(m *Message) {
	m.Room, m.Link = g.room, g.link
	g.host.relay.send(g.node, m)
}

func (g *guest) sendMoved() {
	told := g.moved.Swap(true)
	if !told {
		g.send(&Message{Kind: kindMoved})
	}
}

// subscribe returns a subscription that sends a seat's views for its player, and the spectators' once for them all.
// The mirror learns from these who has a seat, which can change at any time.
func (g *guest) subscribe(player string) *topic.Sub {
	spectating := false
	return topic.Relay(func(r topic.Relayed) {
		switch {
		case r.View == nil:
			g.sendMoved()
			return
		case r.Seated:
			g.send(&Message{Kind: kindView, Player: player, Call: r.Re, View: r.View, Events: r.Events})
		case spectating:
			g.showSpectators(r)
		default:
			g.showSpectators(r)
			g.send(&Message{Kind: kindUnseated, Player: player})
		}
		spectating = !r.Seated
	})
}

// showSpectators is called with each view for each spectator in turn.
func (g *guest) showSpectators(r topic.Relayed) {
	g.mu.Lock()
	defer g.mu.Unlock()
	last := g.spectatorsSaw
	newEvents := len(r.Events) > 0 && (len(last.Events) == 0 || &r.Events[0] != &last.Events[0])
	if newEvents || !bytes.Equal(r.View, last.View) {
		g.spectatorsSaw = r
		g.send(&Message{Kind: kindView, View: r.View, Events: r.Events})
	}
}

// watch lets a player in, for a call or, if that is 0, as part of attaching.
func (g *guest) watch(player string, call int64) {
	v := g.visitors[player]
	if v == nil {
		v = &visitor{sub: g.subscribe(player)}
		g.visitors[player] = v
	}
	request := &topic.Request{Op: op.Watch, Player: player, Sub: v.sub}
	request.Done = func(_ bool, err error) {
		if err == nil {
			v.handler.Store(&request.Handler)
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
		g.host.rooms.Send(g.room, &topic.Request{Op: op.Unwatch, Player: player, Sub: v.sub})
	}
}

func (g *guest) unwatchAll() {
	for player := range g.visitors {
		g.unwatch(player)
	}
}

func (g *guest) request(m *Message) {
	switch m.Op {
	case op.Watch:
		g.watch(m.Player, m.Call)
	case op.Unwatch:
		g.unwatch(m.Player)
	default:
		g.play(m)
	}
}

func (g *guest) play(m *Message) {
	request := &topic.Request{Op: m.Op, Player: m.Player, Re: m.Call, Details: m.Details}
	if m.Op == op.Leave || m.Op == op.Join { // whose answer holds more than a view can
		request.Re = 0
	}
	request.Done = func(answered bool, err error) {
		if !answered || request.Re == 0 {
			g.send(&Message{Kind: kindAnswer, Call: m.Call, Fault: faultOf(err), Reply: request.Reply})
		}
	}
	if v := g.visitors[m.Player]; v != nil && m.Watching {
		request.Sub = v.sub
		if handler := v.handler.Load(); handler != nil {
			(*handler).Post(request)
			return
		}
	}
	g.host.rooms.Send(g.room, request)
}
