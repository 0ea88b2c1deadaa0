// Package memnet is a network in memory, for tests. Waiting on it lets the clock of a testing/synctest bubble move.
package memnet

import (
	"bytes"
	"io"
	"math"
	"net"
	"os"
	"sync"
	"time"
)

// pipeCapacity is how much a writer can get ahead of its reader, as with a socket's buffers.
const pipeCapacity = 64 << 10

// stream is one direction of a pipe. It blocks only on a sync.Cond, which lets synctest's clock move.
type stream struct {
	mu       sync.Mutex
	changed  sync.Cond
	data     bytes.Buffer
	capacity int
	stalled  bool
	choked   bool          // takes no writes, as if it were full
	pace     time.Duration // how long each byte takes to read
	reader   side
	writer   side
}

type side struct {
	closed   bool
	deadline time.Time
	alarm    *time.Timer
}

func (s *side) err() error {
	switch {
	case s.closed:
		return net.ErrClosed
	case !s.deadline.IsZero() && !time.Now().Before(s.deadline):
		return os.ErrDeadlineExceeded
	}
	return nil
}

func newStream() *stream {
	s := &stream{capacity: pipeCapacity}
	s.changed.L = &s.mu
	return s
}

func (s *stream) update(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
	s.changed.Broadcast()
}

func (s *stream) read(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for {
		switch err := s.reader.err(); {
		case err != nil:
			return 0, err
		case s.stalled:
		case s.data.Len() > 0:
			s.changed.Broadcast()
			return s.data.Read(p)
		case s.writer.closed:
			return 0, io.EOF
		}
		s.changed.Wait()
	}
}

func (s *stream) write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for written := 0; ; s.changed.Wait() {
		if err := s.writer.err(); err != nil {
			return written, err
		}
		if s.reader.closed {
			return written, io.ErrClosedPipe
		}
		if n := min(len(p)-written, s.capacity-s.data.Len()); n > 0 && !s.choked {
			s.data.Write(p[written : written+n])
			written += n
			s.changed.Broadcast()
		}
		if written == len(p) {
			return written, nil
		}
	}
}

func (s *stream) setDeadline(of *side, deadline time.Time) {
	s.update(func() {
		if of.alarm != nil {
			of.alarm.Stop()
		}
		of.deadline = deadline
		if wait := time.Until(deadline); wait > 0 {
			of.alarm = time.AfterFunc(wait, func() { s.update(func() {}) })
		}
	})
}

// Conn is one end of a pipe. It is a [net.Conn] whose faults a test can choose.
type Conn struct{ in, out *stream }

// Pipe is [net.Pipe] with buffers.
func Pipe() (client, server *Conn) {
	up, down := newStream(), newStream()
	return &Conn{in: down, out: up}, &Conn{in: up, out: down}
}

// Stall holds up this end's reads, or lets them go on.
func (c *Conn) Stall(stalled bool) { c.in.update(func() { c.in.stalled = stalled }) }

// Choke holds up the other end's writes, or lets them go on.
func (c *Conn) Choke(choked bool) { c.in.update(func() { c.in.choked = choked }) }

// Pace sets how long this end takes to read each byte.
func (c *Conn) Pace(perByte time.Duration) { c.in.update(func() { c.in.pace = perByte }) }

// Cut holds up the reads of both ends, or lets them go on.
func (c *Conn) Cut(cut bool) {
	c.Stall(cut)
	c.out.update(func() { c.out.stalled = cut })
}

// Unbound lets this end write any amount without waiting.
func (c *Conn) Unbound() { c.out.update(func() { c.out.capacity = math.MaxInt }) }

func (c *Conn) Read(b []byte) (int, error) {
	c.in.mu.Lock()
	pace := c.in.pace
	c.in.mu.Unlock()
	if pace == 0 {
		return c.in.read(b)
	}
	n, err := c.in.read(b[:min(len(b), 100)])
	time.Sleep(time.Duration(n) * pace)
	return n, err
}

func (c *Conn) Write(b []byte) (int, error) { return c.out.write(b) }
func (*Conn) LocalAddr() net.Addr           { return loopback() }
func (*Conn) RemoteAddr() net.Addr          { return loopback() }

func (c *Conn) Close() error {
	c.in.update(func() { c.in.reader.closed = true })
	c.out.update(func() { c.out.writer.closed = true })
	return nil
}

func (c *Conn) SetDeadline(t time.Time) error {
	_ = c.SetReadDeadline(t)
	return c.SetWriteDeadline(t)
}

func (c *Conn) SetReadDeadline(t time.Time) error {
	c.in.setDeadline(&c.in.reader, t)
	return nil
}

func (c *Conn) SetWriteDeadline(t time.Time) error {
	c.out.setDeadline(&c.out.writer, t)
	return nil
}

func loopback() net.Addr { return &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: 1} }

// Listener is a [net.Listener] that accepts the pipes that Dial makes.
type Listener struct {
	conns  chan net.Conn
	closed chan struct{}
	once   sync.Once
}

// Listen returns a listener, which takes no port.
func Listen() *Listener { return &Listener{conns: make(chan net.Conn), closed: make(chan struct{})} }

// Dial waits until the listener has accepted a new pipe, and returns the client's end.
func (l *Listener) Dial() (*Conn, error) {
	client, server := Pipe()
	select {
	case l.conns <- server:
		return client, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

func (l *Listener) Accept() (net.Conn, error) {
	select {
	case conn := <-l.conns:
		return conn, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

func (l *Listener) Close() error {
	l.once.Do(func() { close(l.closed) })
	return nil
}

func (*Listener) Addr() net.Addr { return loopback() }
