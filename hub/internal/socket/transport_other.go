//go:build !linux

package socket

import "net"

func newTransport(conn net.Conn) transport { return stream{conn} }
