//go:build !linux

package socket

import (
	"io"
	"net"
)

// direct is a short cut that only Linux has.
type direct struct{ io.Reader }

func newDirect(net.Conn) *direct { return nil }

func (*direct) tryWrite([]byte) int { return 0 }
