package loop

import (
	"runtime"
	"slices"
	"sync"
)

// Pool lends goroutines to loops that are mostly asleep, since a new one for each turn would have to grow its stack.
// One worker takes turn after turn. While any wait, another is always on its way, so a slow turn holds up no other.
// It saves a fifth of the CPU in the benchmark's Tetris.
type Pool struct {
	mu      sync.Mutex
	called  sync.Cond
	queue   []func()
	next    int // the first of queue that has not begun
	idle    int
	maxIdle int
	coming  bool // a worker has been called, and has yet to look at the queue
	closed  bool
}

// NewPool returns a pool whose goroutines end at Close.
func NewPool() *Pool {
	p := &Pool{maxIdle: 4 * runtime.GOMAXPROCS(0)}
	p.called.L = &p.mu
	return p
}

// Go runs work without waiting for it. A nil pool starts a goroutine.
func (p *Pool) Go(work func()) {
	if p == nil {
		go work()
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.next > 0 && len(p.queue) == cap(p.queue) {
		p.queue, p.next = slices.Delete(p.queue, 0, p.next), 0
	}
	p.queue = append(p.queue, work)
	p.call()
}

func (p *Pool) call() {
	if p.coming {
		return
	}
	p.coming = true
	if p.idle == 0 || p.closed {
		go p.work()
		return
	}
	p.idle--
	p.called.Signal()
}

func (p *Pool) work() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for {
		p.coming = false
		for p.next < len(p.queue) {
			p.runNext()
		}
		p.queue, p.next = p.queue[:0], 0
		if p.closed || p.idle == p.maxIdle {
			return
		}
		p.idle++
		p.called.Wait()
	}
}

func (p *Pool) runNext() {
	work := p.queue[p.next]
	p.queue[p.next] = nil
	p.next++
	if p.next < len(p.queue) {
		p.call()
	}
	p.mu.Unlock()
	defer p.mu.Lock()
	work()
}

// Close ends the workers, each once there is nothing left to do.
func (p *Pool) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.closed = true
	p.called.Broadcast()
}
