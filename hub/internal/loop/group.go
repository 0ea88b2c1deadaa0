package loop

import (
	"context"
	"sync"
	"time"
)

// Group is background work that ends with the server.
type Group struct {
	ctx    context.Context //nolint:containedctx // the group's lifetime
	cancel context.CancelFunc

	mu      sync.Mutex
	running sync.WaitGroup
}

// NewGroup returns a group that takes work until Stop.
func NewGroup() *Group {
	g := &Group{}
	g.ctx, g.cancel = context.WithCancel(context.Background())
	return g
}

// Context ends when the group stops.
func (g *Group) Context() context.Context { return g.ctx }

// Go runs work on a goroutine, unless the group has stopped.
func (g *Group) Go(work func(context.Context)) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.ctx.Err() == nil {
		g.running.Go(func() { work(g.ctx) })
	}
}

// Stop ends the context and waits for all work to return.
func (g *Group) Stop() {
	g.mu.Lock()
	g.cancel()
	g.mu.Unlock()
	g.running.Wait()
}

// Pause waits for d, and reports false if ctx ended first.
func Pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}

// Aside runs work on another goroutine and waits for it. A long-lived goroutine
// uses it for a deep call, such as reading the store, whose stack it would otherwise keep.
func Aside(work func()) {
	var done sync.WaitGroup
	done.Go(work)
	done.Wait()
}
