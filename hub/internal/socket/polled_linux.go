package socket

import (
	"net"
	"os"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/throwdown-games/throwdown/hub/internal/loop"
)

// readSize is also the most that one connection gets of a poller's time. More is read on another goroutine.
const readSize = 1 << 10

// polled is the transport for a plain TCP socket. It takes the socket from Go's runtime, and has a poller read it.
type polled struct {
	conn   *Conn
	poller *poller
	// unseen counts the poller's notices that no read has followed. Whoever raises it from 0 reads, until it is 0 again.
	unseen   atomic.Int32
	hungUp   atomic.Bool
	writable chan struct{}

	mu sync.Mutex // keeps cut from a descriptor that has been reused
	fd int
}

// newTransport leaves a socket to the runtime if it cannot have it, as when descriptors run out.
func newTransport(conn net.Conn) transport {
	tcp, is := conn.(*net.TCPConn)
	if !is {
		return stream{conn}
	}
	fd, err := duplicate(tcp)
	if err != nil {
		return stream{conn}
	}
	p := &polled{fd: fd, writable: make(chan struct{}, 1)}
	p.unseen.Store(1) // for serve
	if err := pollers.add(p); err != nil {
		_ = unix.Close(fd)
		return stream{conn}
	}
	_ = tcp.Close()
	return p
}

func duplicate(tcp *net.TCPConn) (copied int, err error) {
	raw, err := tcp.SyscallConn()
	if err != nil {
		return 0, err
	}
	if closed := raw.Control(func(fd uintptr) { copied, err = unix.FcntlInt(fd, unix.F_DUPFD_CLOEXEC, 0) }); closed != nil {
		return 0, closed
	}
	return copied, err
}

func (p *polled) serve(c *Conn) {
	p.conn = c
	go p.readAside(c.feed(nil))
}

// notice is the poller's word that something has happened. It never waits.
func (p *polled) notice(events uint32, buffer []byte) {
	loop.Signal(p.writable)
	if events&(unix.EPOLLRDHUP|unix.EPOLLHUP|unix.EPOLLERR) != 0 {
		p.hungUp.Store(true)
	}
	if p.unseen.Add(1) > 1 {
		return
	}
	// A short read has emptied the socket, which saves the second system call that would say so.
	n, errno := p.transfer(unix.SYS_RECVFROM, buffer)
	var wait func()
	if n > 0 {
		wait = p.conn.feed(buffer[:n])
	}
	if wait != nil || n == len(buffer) || p.hungUp.Load() || (n == 0 && errno != unix.EAGAIN) {
		go p.readAside(wait)
	} else {
		p.unseen.Store(0)
	}
}

var readBuffers = sync.Pool{New: func() any { return new([readSize]byte) }}

// readAside reads on a goroutine that may wait, until the socket is empty or has ended.
func (p *polled) readAside(wait func()) {
	buffer := readBuffers.Get().(*[readSize]byte)
	defer readBuffers.Put(buffer)
	for {
		if wait != nil {
			wait()
		}
		seen := p.unseen.Load()
		switch n, errno := p.transfer(unix.SYS_RECVFROM, buffer[:]); {
		case n > 0:
			wait = p.conn.feed(buffer[:n])
		case errno != unix.EAGAIN:
			p.conn.ended()
			return
		case p.unseen.CompareAndSwap(seen, 0):
			return
		default:
			wait = nil
		}
	}
}

// transfer is a raw system call. The socket never blocks, so the scheduler need not be told;
// telling it wakes the runtime's monitor thread after every idle moment, which costs more than the call.
// In the benchmark, raw calls save 5% of the CPU with Battle or snake. With Tetris it is a quarter at 200 games, and 1% at 1,000.
func (p *polled) transfer(trap uintptr, data []byte) (int, unix.Errno) {
	for {
		n, _, errno := unix.RawSyscall6(trap, uintptr(p.fd), uintptr(unsafe.Pointer(&data[0])), uintptr(len(data)), unix.MSG_NOSIGNAL, 0, 0) //nolint:gosec // as unix.Sendto does
		if errno != unix.EINTR {
			return max(int(n), 0), errno
		}
	}
}

func (p *polled) tryWrite(data []byte) int {
	n, _ := p.transfer(unix.SYS_SENDTO, data)
	return n
}

func (p *polled) write(data []byte, deadline time.Time) error {
	for len(data) > 0 {
		n, errno := p.transfer(unix.SYS_SENDTO, data)
		data = data[n:]
		if errno == unix.EAGAIN {
			select {
			case <-p.writable:
			case <-time.After(time.Until(deadline)):
				return os.ErrDeadlineExceeded
			}
		} else if errno != 0 {
			return errno
		}
	}
	return nil
}

func (p *polled) shutdown() { p.cut() }

func (p *polled) cut() {
	p.mu.Lock()
	defer p.mu.Unlock()
	_ = unix.Shutdown(p.fd, unix.SHUT_RDWR)
}

func (p *polled) release() {
	pollers.remove(p)
	p.mu.Lock()
	defer p.mu.Unlock()
	_ = unix.Close(p.fd)
	p.fd = -1
}
