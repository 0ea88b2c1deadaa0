package socket

import (
	"bufio"
	"bytes"
	"net"
	"net/http"
	"time"

	"github.com/coder/websocket"

	"github.com/throwdown-games/throwdown/client/wire"
)

// bufferSize replaces net/http's two 4 KiB buffers, which would be a third of a connection's memory.
// Writing needs room only for a frame's header, since the link gathers the frame.
const (
	bufferSize = 256
	headerSize = 16
)

// Accept upgrades a request whose origin the caller has checked. After an error the response has been written.
func Accept(w http.ResponseWriter, r *http.Request) (*Conn, error) {
	c := &Conn{}
	c.link.idle.L = &c.link.mu
	c.link.onDrained = func() {}
	ws, err := websocket.Accept(hijacker{w, &c.link}, r, &websocket.AcceptOptions{
		Subprotocols: []string{wire.Subprotocol}, InsecureSkipVerify: true,
	})
	if err != nil {
		return nil, err
	}
	// Read holds the limit itself, to close with a full handshake: otherwise a reset can overtake the close frame.
	ws.SetReadLimit(-1)
	c.ws = ws
	return c, nil
}

// hijacker hands the WebSocket library a link in place of the raw connection.
type hijacker struct {
	http.ResponseWriter
	link *link
}

func (h hijacker) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	conn, buffered, err := http.NewResponseController(h.ResponseWriter).Hijack()
	if err != nil {
		return nil, nil, err
	}
	_ = conn.SetDeadline(time.Time{})
	h.link.Conn, h.link.direct = conn, newDirect(conn)
	// The library keeps what is buffered in the reader, and reads the rest from the link.
	early, _ := buffered.Peek(buffered.Reader.Buffered())
	reader := bufio.NewReaderSize(bytes.NewReader(early), max(bufferSize, len(early)))
	_, _ = reader.Peek(len(early))
	return h.link, bufio.NewReadWriter(reader, bufio.NewWriterSize(h.link, headerSize)), nil
}
