//go:build !linux

package drive

import "net"

func readAll(tcp *net.TCPConn, space func() []byte, received func(n int) error) error {
	for {
		n, err := tcp.Read(space())
		if err == nil {
			err = received(n)
		}
		if err != nil {
			return err
		}
	}
}

func writer(tcp *net.TCPConn) func([]byte) error {
	return func(b []byte) error {
		_, err := tcp.Write(b)
		return err
	}
}
