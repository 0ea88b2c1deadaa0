// Package directory is the hub goroutine. It owns who is online here, and the topics "me" and
// "lobby". Moves and ticks never pass through it, and it waits for nothing but its inbox.
package directory

import (
	"context"
	"time"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/hub/internal/backend"
	"github.com/throwdown-games/throwdown/hub/internal/loop"
	"github.com/throwdown-games/throwdown/hub/internal/metrics"
	"github.com/throwdown-games/throwdown/hub/internal/op"
	"github.com/throwdown-games/throwdown/hub/internal/players"
	"github.com/throwdown-games/throwdown/hub/internal/room/roomstore"
	"github.com/throwdown-games/throwdown/hub/internal/topic"
)

// Env is what the directory works with.
type Env struct {
	// Context ends when the store may no longer be waited for.
	Context  context.Context //nolint:containedctx // the server's lifetime
	Presence backend.Presence
	Players  *players.Service
	Games    roomstore.Games
	// Listed names the games whose solo rooms the lobby lists.
	Listed  []string
	Pool    *loop.Pool
	Metrics *metrics.Set
}

// Directory is the hub goroutine's state. Its exported methods may be called from any other goroutine.
type Directory struct {
	env   Env
	inbox *loop.Inbox[func()]
	done  chan struct{}

	members  map[string]*Member
	departed map[string]*Member // until their Requests have refilled, so that reconnecting gains nothing
	queued   map[string]string  // the game that each player waits for
	notice   string
	lobby    lobby
}

// Start returns a directory that has registered its topics.
func Start(env Env, topics *topic.Kinds) *Directory {
	d := &Directory{env: env, done: make(chan struct{}), members: map[string]*Member{}, departed: map[string]*Member{}}
	d.inbox = loop.NewInbox(env.Pool, d.turn, d.end)
	d.tell(d.openLobby)
	d.register(topics, wire.TopicMe, d.watchMe, d.unwatchMe)
	d.register(topics, wire.TopicLobby, d.watchLobby, d.unwatchLobby)
	return d
}

// register adds a topic that can only be watched. Watch answers its request.
func (d *Directory) register(topics *topic.Kinds, name string, watch, unwatch func(*topic.Request)) {
	topics.Register(func(asked string) bool { return asked == name }, topic.SenderFunc(func(_ string, request *topic.Request) {
		switch request.Op {
		case op.Watch:
			d.tell(func() { watch(request) })
		case op.Unwatch:
			d.tell(func() {
				unwatch(request)
				request.Finish(false, nil)
			})
		default:
			request.Refuse(wire.ErrNotAllowed.Errorf("The topic %q is not a room.", name))
		}
	}))
}

func (d *Directory) turn(jobs []func()) {
	for _, job := range jobs {
		job()
	}
}

func (d *Directory) end() {
	d.lobby.alarm.Set(time.Time{})
	close(d.done)
}

// tell runs job on the hub goroutine.
func (d *Directory) tell(job func()) { d.inbox.Post(job) }

// ask runs job on the hub goroutine, and waits for it. No loop may call it.
func (d *Directory) ask(job func()) {
	done := make(chan struct{})
	posted := d.inbox.Post(func() { job(); close(done) })
	if posted {
		<-done
	}
}

// Close ends the hub goroutine, once all members have gone.
func (d *Directory) Close() {
	d.inbox.Close()
	<-d.done
}
