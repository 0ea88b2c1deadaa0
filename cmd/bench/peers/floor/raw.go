package main

import (
	"io"
	"net"
	"syscall"
	"unsafe"
)

// rawConn makes its system calls without telling the scheduler, and sets no deadlines, as Throwdown does.
type rawConn struct {
	net.Conn
	sys     syscall.RawConn
	in, out call
}

type call struct {
	trap   uintptr
	buffer []byte
	n      int
	try    func(fd uintptr) bool
}

func newRawConn(tcp *net.TCPConn) (*rawConn, error) {
	sys, err := tcp.SyscallConn()
	c := &rawConn{Conn: tcp, sys: sys, in: call{trap: syscall.SYS_READ}, out: call{trap: syscall.SYS_WRITE}}
	c.in.try, c.out.try = c.in.run, c.out.run
	return c, err
}

func (c *call) run(fd uintptr) bool {
	n, _, errno := syscall.RawSyscall(c.trap, fd, uintptr(unsafe.Pointer(&c.buffer[0])), uintptr(len(c.buffer)))
	c.n = int(n)
	return errno != syscall.EAGAIN
}

func (c *rawConn) Read(p []byte) (int, error) {
	c.in.buffer = p
	if err := c.sys.Read(c.in.try); err != nil || c.in.n <= 0 {
		return 0, io.EOF
	}
	return c.in.n, nil
}

// Write gives up on a reader that is so far behind that a few bytes do not fit.
func (c *rawConn) Write(p []byte) (int, error) {
	c.out.buffer = p
	if err := c.sys.Write(c.out.try); err != nil || c.out.n < len(p) {
		return 0, io.ErrShortWrite
	}
	return len(p), nil
}
