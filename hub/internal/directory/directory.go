// Package directory is the hub goroutine. It owns who is online and which rooms
// are in memory. Moves and ticks never pass through it, and it waits for nothing but its inbox.
package directory

import (
	"container/list"
	"sync"
	"time"

	"github.com/throwdown-games/throwdown/hub/internal/loop"
	"github.com/throwdown-games/throwdown/hub/internal/room"
)

// Directory is the hub goroutine's state. Its exported methods may be called from any other goroutine until Close.
type Directory struct {
	env   *room.Env
	peers Peers // nil on one machine
	inbox *loop.Mailbox[func()]
	done  chan struct{}
	loops sync.WaitGroup

	members  map[string]*Member
	departed map[string]*Member // until their Requests have refilled, so that reconnecting gains nothing
	arrivals list.List          // of *Member, longest online first
	queues   map[string][]*Member
	rooms    map[string]*room.Room
	stopping bool
	lobby    lobby
}

// Start starts the hub goroutine. The lobby lists matches, and solo games of the kinds in listed.
func Start(env *room.Env, listed []string, peers Peers) *Directory {
	d := &Directory{
		env: env, peers: peers, inbox: loop.NewMailbox[func()](), done: make(chan struct{}),
		members: map[string]*Member{}, departed: map[string]*Member{},
		queues: map[string][]*Member{}, rooms: map[string]*room.Room{},
	}
	env.Crew = loop.NewCrew()
	d.openLobby(listed)
	go d.run()
	return d
}

func (d *Directory) run() {
	defer close(d.done)
	for batch := d.inbox.Take(nil); len(batch) > 0; batch = d.inbox.Take(batch) {
		for _, job := range batch {
			job()
		}
	}
	d.lobby.alarm.Set(time.Time{})
}

// tell runs job on the hub goroutine.
func (d *Directory) tell(job func()) { d.inbox.Post(job) }

// ask runs job on the hub goroutine, and waits for it. No loop may call it.
func (d *Directory) ask(job func()) {
	done := make(chan struct{})
	if d.inbox.Post(func() { job(); close(done) }) {
		<-done
	}
}

// Close ends the hub goroutine, once all rooms have stopped and all members have gone.
func (d *Directory) Close() {
	d.inbox.Close()
	<-d.done
	d.env.Crew.Dismiss()
}
