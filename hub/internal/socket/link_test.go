package socket

import (
	"crypto/tls"
	"fmt"
	"net"
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gobwas/ws"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// packets notes what each write holds, and when it came.
type packets struct {
	transport
	began time.Time
	sent  chan string
}

func (p packets) tryWrite(data []byte) int {
	p.sent <- fmt.Sprint(len(data), " bytes at ", time.Since(p.began))
	return len(data)
}

func TestFramesThatMayWaitShareAWrite(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := packets{began: time.Now(), sent: make(chan string, 1)}
		l := &link{transport: p}
		send := func(size int, wait time.Duration) {
			l.queue(ws.OpBinary, make([]byte, size-2))
			l.flushWithin(wait)
		}
		send(10, 50*time.Millisecond)
		time.Sleep(30 * time.Millisecond)
		send(10, 50*time.Millisecond)
		assert.Equal(t, "20 bytes at 50ms", <-p.sent, "the first sets the time")

		send(10, 50*time.Millisecond)
		time.Sleep(10 * time.Millisecond)
		send(20, 0)
		assert.Equal(t, "30 bytes at 60ms", <-p.sent, "one that may not wait takes the others along")
		send(10, 50*time.Millisecond)
		assert.Equal(t, "10 bytes at 110ms", <-p.sent, "and the next has its whole time")

		for range 41 {
			send(100, 50*time.Millisecond)
		}
		assert.Equal(t, "4100 bytes at 110ms", <-p.sent, "a client must not seem to lag for what it has not been sent")
	})
}

func TestATLSClientThatDoesNotReadCannotHoldUpAClose(t *testing.T) {
	lender := httptest.NewTLSServer(nil)
	lender.Close()
	synctest.Test(t, func(t *testing.T) {
		near, far := net.Pipe()
		server := tls.Server(near, &tls.Config{Certificates: lender.TLS.Certificates, SessionTicketsDisabled: true})
		go func() { _ = tls.Client(far, &tls.Config{InsecureSkipVerify: true}).Handshake() }() //nolint:gosec // a pipe
		require.NoError(t, server.Handshake())
		l := &link{transport: stream{server}}
		l.idle.L = &l.mu
		l.queue(ws.OpText, []byte("unread"))

		began := time.Now()
		l.close()
		assert.Equal(t, linger, time.Since(began))
	})
}
