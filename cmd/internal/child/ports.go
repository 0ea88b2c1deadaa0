package child

import (
	"fmt"
	"math/rand/v2"
	"net"
	"sync/atomic"
)

// Systems lend outgoing connections ports above this range, so none takes the port of a process that is being restarted.
const firstPort, portCount = 12000, 20000

var nextPort atomic.Int64

func init() { nextPort.Store(rand.Int64N(portCount)) } //nolint:gosec // only keeps programs that run side by side apart

// FreeAddr returns a loopback address, as HOST:PORT, where nothing listens and which it has not just returned.
func FreeAddr() (addr string, err error) {
	for range 100 {
		addr = fmt.Sprint("127.0.0.1:", firstPort+nextPort.Add(1)%portCount)
		err = CheckFree(addr)
		if err == nil {
			return addr, nil
		}
	}
	return "", fmt.Errorf("found no free port: %w", err)
}

// CheckFree says why nothing can listen at addr, or returns nil.
func CheckFree(addr string) error {
	listener, err := net.Listen("tcp", addr)
	if err != nil {
		return err
	}
	return listener.Close()
}
