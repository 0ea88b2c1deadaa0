// Package registry keeps in memory the stored topics that are in use on this node: rooms and tournaments.
package registry

import (
	"sync"

	"github.com/throwdown-games/throwdown/hub/internal/backend"
	"github.com/throwdown-games/throwdown/hub/internal/op"
	"github.com/throwdown-games/throwdown/hub/internal/room/core"
	"github.com/throwdown-games/throwdown/hub/internal/topic"
)

// Kind is one sort of stored topic.
type Kind interface {
	// Open returns a loop that loads the topic for its first request. It must not wait.
	Open(id string, registry *Registry) Loop
	// Claim is that of [backend.Rooms].
	Claim(id string, vacant func(owner string) (bool, error)) (backend.Placement, error)
}

// Loop runs one topic. No method waits. It calls [Registry.Retire] when it is idle, and [Registry.Ended] last of all.
type Loop interface {
	// Take reports false if the loop has been closed.
	Take(request *topic.Request) bool
	// Verify has it find out whether another node has taken the topic, and Wake has it look at the lease.
	Verify()
	Wake()
	// CloseIfEmpty closes the loop unless it has been sent something, and reports whether it did.
	CloseIfEmpty() bool
}

// Registry implements [backend.Rooms]. It is safe for concurrent use, and only Claim, Freeze and Wait wait.
type Registry struct {
	kindOf  func(id string) Kind
	running sync.WaitGroup

	mu     sync.Mutex
	loops  map[string]Loop
	frozen bool
}

// New returns an empty registry.
func New(kindOf func(id string) Kind) *Registry {
	return &Registry{kindOf: kindOf, loops: map[string]Loop{}}
}

// Send hands a request to a topic, which is loaded if it is not in memory.
func (g *Registry) Send(id string, request *topic.Request) {
	g.mu.Lock()
	loop := g.loops[id]
	if loop == nil && !g.frozen {
		loop = g.kindOf(id).Open(id, g)
		g.loops[id] = loop
		g.running.Add(1)
	}
	taken := loop != nil && loop.Take(request) // under the lock, so that the loop cannot retire first
	g.mu.Unlock()
	if !taken {
		request.Refuse(core.ErrStopped)
	}
}

// Retire closes an idle loop, unless it has been sent something meanwhile.
func (g *Registry) Retire(id string, loop Loop) {
	g.mu.Lock()
	defer g.mu.Unlock()
	closed := loop.CloseIfEmpty()
	if closed {
		delete(g.loops, id)
	}
}

// Ended says that a closed loop has done its last work.
func (g *Registry) Ended() { g.running.Done() }

// Claim implements [backend.Rooms].
func (g *Registry) Claim(id string, vacant func(owner string) (bool, error)) (backend.Placement, error) {
	return g.kindOf(id).Claim(id, vacant)
}

// Verify implements [backend.Rooms].
func (g *Registry) Verify(id string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if loop := g.loops[id]; loop != nil {
		loop.Verify()
	}
}

// Wake implements [backend.Rooms].
func (g *Registry) Wake() {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, loop := range g.loops {
		loop.Wake()
	}
}

// Freeze returns once no topic can change any more. Each then saves itself, which Wait waits for.
func (g *Registry) Freeze() {
	var frozen sync.WaitGroup
	g.mu.Lock()
	g.frozen = true
	for _, loop := range g.loops {
		frozen.Add(1)
		loop.Take(&topic.Request{Op: op.Stop, Done: func(bool, error) { frozen.Done() }})
	}
	g.mu.Unlock()
	frozen.Wait()
}

// Wait returns when every topic has left memory.
func (g *Registry) Wait() { g.running.Wait() }
