package drive

import (
	"cmp"
	"io"
	"net"
	"syscall"
	"unsafe"
)

// readAll reads into space until an error. After a read that leaves room it waits at once,
// which spares the second read with which package net finds a socket empty.
func readAll(tcp *net.TCPConn, space func() []byte, received func(n int) error) error {
	raw, err := tcp.SyscallConn()
	if err != nil {
		return err
	}
	ended := raw.Read(func(fd uintptr) bool {
		for {
			buffer := space()
			n, errno := call(syscall.SYS_READ, fd, buffer)
			switch {
			case errno == syscall.EAGAIN:
				return false
			case errno != 0:
				err = errno
			case n == 0:
				err = io.EOF
			default:
				err = received(n)
			}
			if err != nil || n < len(buffer) {
				return err != nil
			}
		}
	})
	return cmp.Or(err, ended)
}

// writer returns a write that never waits: a server that has let a socket's buffers fill has failed.
func writer(tcp *net.TCPConn) func([]byte) error {
	raw, rawErr := tcp.SyscallConn()
	var frame []byte
	var err error
	try := func(fd uintptr) bool {
		if n, errno := call(syscall.SYS_WRITE, fd, frame); errno != 0 {
			err = errno
		} else if n < len(frame) {
			err = io.ErrShortWrite
		}
		return true
	}
	return func(b []byte) error {
		if rawErr != nil {
			return rawErr
		}
		frame = b
		closed := raw.Write(try)
		return cmp.Or(closed, err)
	}
}

// call does not tell the scheduler, since the socket never blocks.
func call(trap, fd uintptr, b []byte) (int, syscall.Errno) {
	n, _, errno := syscall.RawSyscall(trap, fd, uintptr(unsafe.Pointer(&b[0])), uintptr(len(b))) //nolint:gosec // as in package syscall
	return int(n), errno
}
