package socket

import (
	"net"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// congestion is how many unsent bytes, beyond what the kernel holds, make a reader slow.
	congestion = 32 << 10
	// stuckAfter is how long a reader may take nothing before it is dropped.
	stuckAfter = 30 * time.Second
	// linger is how long a closing connection has to take its last frames and answer them.
	linger = time.Second
)

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// link is a connection whose writes never wait: what the kernel does not take
// goes to a buffer, which a goroutine drains for as long as there is something in it.
type link struct {
	net.Conn
	direct    *direct // may be nil
	onDrained func()
	// reads is odd during a Read, so the same odd value twice means silence in between.
	reads     atomic.Uint32
	congested atomic.Bool

	mu       sync.Mutex
	idle     sync.Cond // signalled when draining ends
	unsent   *[]byte
	corked   bool // while a frame is being put together
	draining bool
	closing  bool
	broken   bool
}

func (l *link) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.broken {
		return 0, net.ErrClosed
	}
	if l.unsent == nil {
		l.unsent = buffers.Get().(*[]byte)
	}
	*l.unsent = append(*l.unsent, p...)
	if !l.corked {
		l.flush()
	}
	return len(p), nil
}

// cork holds back writes until uncork, so that a frame costs one system call whatever its size.
func (l *link) cork() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.corked = true
}

func (l *link) uncork() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.corked = false
	l.flush()
}

// flush gives the kernel what it takes at once, which is nearly always all, and starts a goroutine only for the rest.
func (l *link) flush() {
	if l.unsent == nil || l.broken {
		return
	}
	if l.direct != nil && !l.draining {
		if *l.unsent = slices.Delete(*l.unsent, 0, l.direct.tryWrite(*l.unsent)); len(*l.unsent) == 0 {
			recycle(l.unsent)
			l.unsent = nil
			return
		}
	}
	if len(*l.unsent) > congestion {
		l.congested.Store(true)
	}
	if !l.draining {
		l.draining = true
		go l.drain()
	}
}

func recycle(buffer *[]byte) {
	if *buffer = (*buffer)[:0]; cap(*buffer) <= congestion {
		buffers.Put(buffer)
	}
}

func (l *link) drain() {
	l.mu.Lock()
	for l.unsent != nil && !l.broken {
		buffer := l.unsent
		l.unsent = nil
		if !l.closing {
			_ = l.SetWriteDeadline(time.Now().Add(stuckAfter))
		}
		l.mu.Unlock()
		_, err := l.Conn.Write(*buffer)
		if err != nil {
			_ = l.Conn.Close()
		}
		recycle(buffer)
		l.mu.Lock()
		l.broken = err != nil
	}
	l.draining = false
	recovered := l.congested.Swap(false) && !l.broken
	l.idle.Broadcast()
	l.mu.Unlock()
	if recovered {
		l.onDrained()
	}
}

// Read takes nothing from a congested client, which bounds the answers that it can pile up.
func (l *link) Read(p []byte) (int, error) {
	if l.congested.Load() {
		l.awaitDrained()
	}
	l.reads.Add(1)
	defer l.reads.Add(1)
	if l.direct != nil {
		return l.direct.Read(p)
	}
	return l.Conn.Read(p)
}

func (l *link) awaitDrained() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for l.draining {
		l.idle.Wait()
	}
}

// beginClosing gives all further reads and writes a short time, and calls first unless it had begun already.
func (l *link) beginClosing(first func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.closing {
		l.closing = true
		_ = l.SetDeadline(time.Now().Add(linger))
		first()
	}
}

// Close sends what it can first, the close frame above all.
func (l *link) Close() error {
	l.beginClosing(func() {})
	l.uncork()
	l.awaitDrained()
	return l.Conn.Close()
}
