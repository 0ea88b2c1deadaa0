package socket

import (
	"io"
	"net"
	"syscall"
	"unsafe"
)

// direct reads and writes a TCP socket with raw system calls. The socket never
// blocks, so the scheduler need not be told; telling it wakes the runtime's monitor
// thread after every idle moment, which costs more than the call.
type direct struct {
	raw syscall.RawConn
	in  transfer // the reader's
	out transfer // guarded by the link's mutex
}

// transfer keeps its function, which would otherwise be allocated for each call.
type transfer struct {
	buffer []byte
	n      int
	errno  syscall.Errno
	read   func(fd uintptr) bool
	write  func(fd uintptr)
}

func (t *transfer) call(trap, fd uintptr) {
	for t.errno = syscall.EINTR; t.errno == syscall.EINTR; {
		n, _, errno := syscall.RawSyscall(trap, fd, uintptr(unsafe.Pointer(&t.buffer[0])), uintptr(len(t.buffer))) //nolint:gosec // as syscall.Read does
		t.n, t.errno = max(int(n), 0), errno
	}
}

// newDirect returns nil for any other connection, such as one with TLS.
func newDirect(conn net.Conn) *direct {
	tcp, is := conn.(*net.TCPConn)
	if !is {
		return nil
	}
	raw, err := tcp.SyscallConn()
	if err != nil {
		return nil
	}
	d := &direct{raw: raw}
	d.in.read = func(fd uintptr) bool {
		d.in.call(syscall.SYS_READ, fd)
		return d.in.errno != syscall.EAGAIN
	}
	d.out.write = func(fd uintptr) { d.out.call(syscall.SYS_WRITE, fd) }
	return d
}

func (d *direct) Read(p []byte) (int, error) {
	d.in.buffer = p
	err := d.raw.Read(d.in.read)
	d.in.buffer = nil
	switch {
	case err != nil:
		return 0, err
	case d.in.errno != 0:
		return 0, d.in.errno
	case d.in.n == 0:
		return 0, io.EOF
	}
	return d.in.n, nil
}

// tryWrite returns how much the kernel took at once. An error is left for an ordinary write to meet.
func (d *direct) tryWrite(p []byte) int {
	d.out.buffer, d.out.n = p, 0
	_ = d.raw.Control(d.out.write)
	d.out.buffer = nil
	return d.out.n
}
