package socket

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/coder/websocket"

	"github.com/throwdown-games/throwdown/client/wire"
)

// ErrNoHijack means that middleware keeps the connection from the hub.
var ErrNoHijack = errors.New("cannot be hijacked")

// Accept upgrades a request whose origin the caller has checked. After an error the response has been written.
func Accept(w http.ResponseWriter, r *http.Request) (*Conn, error) {
	c := &Conn{}
	c.link.idle.L = &c.link.mu
	c.link.onDrained = func() {}
	handshake, err := websocket.Accept(hijacker{w, c}, r, &websocket.AcceptOptions{
		Subprotocols: []string{wire.CompactSubprotocol, wire.Subprotocol}, InsecureSkipVerify: true,
	})
	if err != nil {
		return nil, err
	}
	c.compact = handshake.Subprotocol() == wire.CompactSubprotocol
	_ = handshake.CloseNow()
	return c, nil
}

// hijacker keeps the connection from the library, which only checks and answers the handshake: its reads need a goroutine each.
// It sends the 101 itself, once it has the connection: gin and gzip middleware hold a status back until there is a body,
// and a 101 that is out cannot become an error.
type hijacker struct {
	http.ResponseWriter
	conn *Conn
}

func (h hijacker) WriteHeader(status int) {
	if status != http.StatusSwitchingProtocols {
		h.ResponseWriter.WriteHeader(status)
	}
}

func (h hijacker) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	conn, buffered, err := hijack(h.ResponseWriter)
	if err != nil {
		h.Header().Del("Connection")
		h.Header().Del("Upgrade")
		return nil, nil, err
	}
	_ = conn.SetDeadline(time.Time{})
	early, _ := buffered.Peek(buffered.Reader.Buffered())
	h.conn.reader.unread = append([]byte(nil), early...)
	h.conn.link.transport, h.conn.link.unsent = newTransport(conn), switchingProtocols(h.Header())
	h.conn.link.flush()
	return standIn{}, buffered, nil
}

// standIn is a connection that is only ever closed.
type standIn struct{ net.Conn }

func (standIn) Close() error { return nil }

// hijack goes on past a wrapper whose Hijack fails, as gin's and chi's do if the next writer has only Unwrap.
// Its error names the writer that leads no further.
func hijack(w http.ResponseWriter) (net.Conn, *bufio.ReadWriter, error) {
	if hijacker, is := w.(http.Hijacker); is {
		if conn, buffered, err := hijacker.Hijack(); err == nil {
			return conn, buffered, nil
		}
	}
	if wrapper, is := w.(interface{ Unwrap() http.ResponseWriter }); is {
		return hijack(wrapper.Unwrap())
	}
	return nil, nil, fmt.Errorf("%T %w", w, ErrNoHijack)
}

// bodyHeaders are what middleware may have set for a body, which a 101 does not have.
var bodyHeaders = map[string]bool{"Content-Encoding": true, "Content-Length": true, "Transfer-Encoding": true}

func switchingProtocols(header http.Header) *bytes.Buffer {
	response := bytes.NewBufferString("HTTP/1.1 101 Switching Protocols\r\n")
	_ = header.WriteSubset(response, bodyHeaders) // nothing fails in memory
	response.WriteString("\r\n")
	return response
}
