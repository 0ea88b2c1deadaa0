package socket

import (
	"crypto/tls"
	"net"
	"time"
)

// transport carries a connection's bytes. One goroutine writes at a time.
type transport interface {
	// serve feeds c what arrives, from now on, and then tells it that reading has ended.
	serve(c *Conn)
	// tryWrite returns how much went without waiting. An error is left for write to meet.
	tryWrite(p []byte) int
	write(p []byte, deadline time.Time) error
	// Both shutdown and cut end reading and writing, and may be repeated. Only shutdown may wait, to say goodbye.
	shutdown()
	cut()
	// release follows the last read and the last write.
	release()
}

// stream is the transport for any connection, such as one with TLS. It takes a goroutine.
type stream struct{ net.Conn }

func (s stream) serve(c *Conn) {
	go func() {
		defer c.ended()
		buffer := make([]byte, 256)
		for n, err := 0, error(nil); ; n, err = s.Read(buffer) { // frames may have come with the handshake
			if wait := c.feed(buffer[:n]); wait != nil {
				wait()
			}
			if err != nil {
				return
			}
		}
	}()
}

func (stream) tryWrite([]byte) int { return 0 }

func (s stream) write(p []byte, deadline time.Time) error {
	_ = s.SetWriteDeadline(deadline)
	_, err := s.Write(p)
	return err
}

func (s stream) shutdown() { _ = s.Close() }

// cut goes beneath TLS, which would spend 5 s on saying goodbye to a peer that takes no writes.
func (s stream) cut() {
	conn := s.Conn
	if secure, is := conn.(*tls.Conn); is {
		conn = secure.NetConn()
	}
	_ = conn.Close()
}

func (stream) release() {}
