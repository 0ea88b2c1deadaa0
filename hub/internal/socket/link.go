package socket

import (
	"bytes"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gobwas/ws"
)

const (
	// congestion is how many unsent bytes, beyond what the kernel holds, make a reader slow.
	congestion = 32 << 10
	// stuckAfter is how long a reader may take nothing before it is dropped.
	stuckAfter = 30 * time.Second
	// linger is how long a closing connection has to take its last frames and answer them.
	linger = time.Second
)

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// link sends frames without waiting: what the kernel does not take stays
// in a buffer, which a goroutine drains for as long as there is something in it.
type link struct {
	transport transport
	onDrained func()
	congested atomic.Bool
	closing   atomic.Bool // set under mu, and nothing is queued afterwards

	mu       sync.Mutex
	idle     sync.Cond // signalled when draining ends
	unsent   *bytes.Buffer
	batch    *time.Timer // runs only while batching
	batching bool
	lingers  *time.Timer
	draining bool
	broken   bool
	header   [ws.MaxHeaderSize]byte
}

// queue adds a frame to what the next flush sends.
func (l *link) queue(kind ws.OpCode, payload []byte) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.appendFrame(kind, payload)
}

func (l *link) appendFrame(kind ws.OpCode, payload []byte) {
	if l.broken || l.closing.Load() {
		return
	}
	if l.unsent == nil {
		l.unsent = buffers.Get().(*bytes.Buffer)
	}
	_ = ws.WriteHeaderBuffer(l.unsent, ws.Header{Fin: true, OpCode: kind, Length: int64(len(payload))}, l.header[:]) // nothing fails in memory
	l.unsent.Write(payload)
}

func (l *link) flush() { l.flushWithin(0) }

// flushWithin lets what is queued wait for more, since a system call costs far more than a frame does.
// The first frame to wait sets the time, and any flush ends the wait.
func (l *link) flushWithin(wait time.Duration) {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case wait == 0 || l.unsent == nil || l.unsent.Len() >= receiptEvery:
		l.sendUnsent()
	case l.batch == nil:
		l.batch, l.batching = time.AfterFunc(wait, l.flush), true
	case !l.batching:
		l.batch.Reset(wait)
		l.batching = true
	}
}

// sendUnsent gives the kernel what it takes at once, which is nearly always all, and starts a goroutine only for the rest.
func (l *link) sendUnsent() {
	if l.batching {
		l.batch.Stop()
		l.batching = false
	}
	if l.unsent == nil || l.broken {
		return
	}
	if !l.draining {
		l.unsent.Next(l.transport.tryWrite(l.unsent.Bytes()))
		if l.unsent.Len() == 0 {
			recycle(l.unsent)
			l.unsent = nil
			return
		}
		l.draining = true
		go l.drain()
	}
	if l.unsent.Len() > congestion {
		l.congested.Store(true)
	}
}

func recycle(buffer *bytes.Buffer) {
	buffer.Reset()
	if buffer.Cap() <= congestion {
		buffers.Put(buffer)
	}
}

func (l *link) drain() {
	l.mu.Lock()
	for l.unsent != nil && !l.broken {
		buffer := l.unsent
		l.unsent = nil
		l.mu.Unlock()
		err := l.writeInPieces(buffer.Bytes())
		if err != nil {
			l.transport.cut()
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

// writeInPieces gives each piece its own deadline, so that only a reader who has stopped misses one.
func (l *link) writeInPieces(p []byte) error {
	for piece := range slices.Chunk(p, receiptEvery) {
		if err := l.transport.write(piece, time.Now().Add(stuckAfter)); err != nil {
			return err
		}
	}
	return nil
}

func (l *link) awaitDrained() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for l.draining {
		l.idle.Wait()
	}
}

// sendClose sends the last frame, unless closing has begun.
func (l *link) sendClose(body []byte) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.appendFrame(ws.OpClose, body)
	l.beginClosing()
}

// beginClosing gives all further reads and writes a short time.
func (l *link) beginClosing() {
	if !l.closing.Swap(true) {
		l.lingers = time.AfterFunc(linger, l.transport.cut)
		l.sendUnsent()
	}
}

// hangUp sends what it can, the close frame above all, and then ends reading.
func (l *link) hangUp() {
	l.mu.Lock()
	l.beginClosing()
	l.mu.Unlock()
	l.awaitDrained()
	l.transport.shutdown()
}

// close frees a connection on which reading has ended.
func (l *link) close() {
	l.hangUp()
	l.lingers.Stop()
	l.transport.release()
}
