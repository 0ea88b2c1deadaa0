package socket

import (
	"errors"
	"os"
	"runtime"
	"sync"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	// gather is how long a busy poller lets messages collect. Waking for each would cost more than serving it.
	gather = time.Millisecond
	// batchSize is how many sockets a poller reads before the work that they bring gets a turn.
	batchSize = 256
	// A poller only reads and decodes, which is a small part of a message's cost.
	coresPerPoller = 4
)

// pollers are shared by every hub in the process. Each lasts as long as it has sockets.
var pollers = pollerSet{all: map[int]*poller{}}

type pollerSet struct {
	mu    sync.Mutex
	all   map[int]*poller
	turns int
}

func (s *pollerSet) add(socket *polled) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.turns++
	slot := s.turns % (1 + (runtime.GOMAXPROCS(0)-1)/coresPerPoller)
	if s.all[slot] == nil {
		started, err := startPoller(slot)
		if err != nil {
			return err
		}
		s.all[slot] = started
	}
	socket.poller = s.all[slot]
	err := socket.poller.add(socket)
	if err != nil {
		s.drop(socket)
	}
	return err
}

func (s *pollerSet) remove(socket *polled) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.drop(socket)
}

func (s *pollerSet) drop(socket *polled) {
	if p := socket.poller; p.remove(socket) == 0 {
		delete(s.all, p.slot)
		_ = p.bell.Close()
	}
}

// poller reads many sockets on one goroutine. While they are quiet it sleeps until one has something,
// and while they are busy it looks at them all once a millisecond, as a network card's driver does.
type poller struct {
	slot  int
	epoll int
	// bell is a second epoll, which holds only the first and is known to Go's runtime. It rings once each time that it is armed.
	bell *os.File

	mu      sync.Mutex
	sockets map[int32]*polled
}

func startPoller(slot int) (*poller, error) {
	epoll, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	if err != nil {
		return nil, err
	}
	bell, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	if err != nil {
		return nil, errors.Join(err, unix.Close(epoll))
	}
	err = errors.Join(unix.SetNonblock(bell, true), unix.EpollCtl(bell, unix.EPOLL_CTL_ADD, epoll, &unix.EpollEvent{}))
	p := &poller{slot: slot, epoll: epoll, bell: os.NewFile(uintptr(bell), "epoll"), sockets: map[int32]*polled{}}
	if err := errors.Join(err, p.bell.SetReadDeadline(time.Time{})); err != nil { // the deadline fails if the runtime could not take it
		return nil, errors.Join(err, p.bell.Close(), unix.Close(epoll))
	}
	go p.run()
	return p, nil
}

func (p *poller) add(socket *polled) error {
	event := unix.EpollEvent{Events: unix.EPOLLIN | unix.EPOLLOUT | unix.EPOLLRDHUP | unix.EPOLLET, Fd: int32(socket.fd)} //nolint:gosec // a descriptor
	p.mu.Lock()
	defer p.mu.Unlock()
	p.sockets[event.Fd] = socket
	return unix.EpollCtl(p.epoll, unix.EPOLL_CTL_ADD, socket.fd, &event)
}

func (p *poller) remove(socket *polled) (left int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	_ = unix.EpollCtl(p.epoll, unix.EPOLL_CTL_DEL, socket.fd, nil)
	delete(p.sockets, int32(socket.fd)) //nolint:gosec // a descriptor
	return len(p.sockets)
}

func (p *poller) run() {
	defer func() { _ = unix.Close(p.epoll) }()
	events, buffer := make([]unix.EpollEvent, batchSize), make([]byte, readSize)
	bell, _ := p.bell.SyscallConn() // it fails only for nil
	armed := false
	rang := func(fd uintptr) bool {
		if !armed {
			armed, events[0] = true, unix.EpollEvent{Events: unix.EPOLLIN | unix.EPOLLONESHOT}
			_, _, _ = unix.RawSyscall6(unix.SYS_EPOLL_CTL, fd, unix.EPOLL_CTL_MOD, uintptr(p.epoll), uintptr(unsafe.Pointer(&events[0])), 0, 0) //nolint:gosec // as unix.EpollCtl does
			return false
		}
		armed = len(ready(fd, events)) == 0
		return !armed
	}
	for {
		switch p.serve(events, buffer) {
		case 0:
			if bell.Read(rang) != nil {
				return
			}
		case batchSize:
			runtime.Gosched()
		default:
			time.Sleep(gather)
		}
	}
}

// serve returns how many sockets had something.
func (p *poller) serve(events []unix.EpollEvent, buffer []byte) int {
	events = ready(uintptr(p.epoll), events)
	for _, event := range events {
		p.mu.Lock()
		socket := p.sockets[event.Fd]
		p.mu.Unlock()
		if socket != nil {
			socket.notice(event.Events, buffer)
		}
	}
	return len(events)
}

// ready never waits, and so is a raw system call too.
func ready(epoll uintptr, events []unix.EpollEvent) []unix.EpollEvent {
	n, _, _ := unix.RawSyscall6(unix.SYS_EPOLL_PWAIT, epoll, uintptr(unsafe.Pointer(&events[0])), uintptr(len(events)), 0, 0, 0) //nolint:gosec // as unix.EpollWait does
	return events[:max(int(n), 0)]
}
