package hubtest

import (
	"bytes"
	"io"
	"net"
	"os"
	"sync"
	"time"
)

// pipeCapacity is how much a writer can get ahead of its reader, as with a socket's buffers.
const pipeCapacity = 64 << 10

// stream is one direction of a pipe. It blocks only on a sync.Cond, which lets synctest's clock move.
type stream struct {
	mu      sync.Mutex
	changed sync.Cond
	data    bytes.Buffer
	stalled bool
	choked  bool // takes no writes, as if it were full
	reader  side
	writer  side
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
	s := &stream{}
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
		if n := min(len(p)-written, pipeCapacity-s.data.Len()); n > 0 && !s.choked {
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

// pipe is one end of an in-memory connection. Unlike net.Pipe it is buffered.
type pipe struct{ in, out *stream }

func newPipe() (client, server *pipe) {
	up, down := newStream(), newStream()
	return &pipe{in: down, out: up}, &pipe{in: up, out: down}
}

func (p *pipe) Read(b []byte) (int, error)  { return p.in.read(b) }
func (p *pipe) Write(b []byte) (int, error) { return p.out.write(b) }
func (*pipe) LocalAddr() net.Addr           { return loopback() }
func (*pipe) RemoteAddr() net.Addr          { return loopback() }

func (p *pipe) Close() error {
	p.in.update(func() { p.in.reader.closed = true })
	p.out.update(func() { p.out.writer.closed = true })
	return nil
}

func (p *pipe) SetDeadline(t time.Time) error {
	_ = p.SetReadDeadline(t)
	return p.SetWriteDeadline(t)
}

func (p *pipe) SetReadDeadline(t time.Time) error {
	p.in.setDeadline(&p.in.reader, t)
	return nil
}

func (p *pipe) SetWriteDeadline(t time.Time) error {
	p.out.setDeadline(&p.out.writer, t)
	return nil
}

func loopback() net.Addr { return &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: 1} }

// listener accepts the pipes that dial makes.
type listener struct {
	conns  chan net.Conn
	closed chan struct{}
	once   sync.Once
}

func (l *listener) dial() (*pipe, error) {
	client, server := newPipe()
	select {
	case l.conns <- server:
		return client, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

func (l *listener) Accept() (net.Conn, error) {
	select {
	case conn := <-l.conns:
		return conn, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

func (l *listener) Close() error {
	l.once.Do(func() { close(l.closed) })
	return nil
}

func (*listener) Addr() net.Addr { return loopback() }
