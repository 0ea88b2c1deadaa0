package socket_test

import (
	"bufio"
	"bytes"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/gobwas/ws"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/throwdown-games/throwdown/hub/internal/socket"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// wrapped hides that a connection is plain TCP, as TLS and some listeners do.
type wrapped struct{ net.Listener }

func (w wrapped) Accept() (net.Conn, error) {
	conn, err := w.Listener.Accept()
	return struct{ net.Conn }{conn}, err
}

// server hands over each connection that it accepts, unserved.
type server struct {
	addr     string
	accepted chan *socket.Conn
}

func onBothTransports(t *testing.T, test func(*testing.T, *server)) {
	t.Helper()
	for _, name := range []string{"tcp", "wrapped"} {
		t.Run(name, func(t *testing.T) {
			s := &server{accepted: make(chan *socket.Conn)}
			web := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				conn, _ := socket.Accept(w, r)
				s.accepted <- conn
			}))
			if name == "wrapped" {
				web.Listener = wrapped{web.Listener}
			}
			web.Start()
			t.Cleanup(web.Close)
			s.addr = web.Listener.Addr().String()
			test(t, s)
		})
	}
}

// peer is a client that writes whatever bytes it is given, and the server's end of its connection, which echoes.
type peer struct {
	*net.TCPConn
	t      *testing.T
	frames *bufio.Reader
	far    *socket.Conn
	// resume ends the wait that the message "wait" begins.
	resume, closed chan struct{}
}

func (s *server) dial(t *testing.T, early ...ws.Frame) *peer {
	t.Helper()
	conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", s.addr)
	require.NoError(t, err)
	require.NoError(t, conn.SetDeadline(time.Now().Add(time.Minute)))
	p := &peer{TCPConn: conn.(*net.TCPConn), t: t, frames: bufio.NewReader(conn), resume: make(chan struct{}), closed: make(chan struct{})}
	p.write(append([]byte("GET / HTTP/1.1\r\nHost: x\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"+
		"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"), masked(early...)...))
	p.far = <-s.accepted
	require.NotNil(t, p.far)
	p.far.Serve(p)
	t.Cleanup(func() {
		_ = p.Close()
		<-p.closed
	})
	response, err := http.ReadResponse(p.frames, nil)
	require.NoError(t, err)
	require.NoError(t, response.Body.Close())
	require.Equal(t, http.StatusSwitchingProtocols, response.StatusCode)
	return p
}

func (p *peer) Receive(message []byte, isText bool) func() {
	if !isText {
		message = append([]byte("binary "), message...)
	}
	p.far.Send(message)
	if string(message) == "wait" {
		return func() { <-p.resume }
	}
	return nil
}

func (p *peer) Closed() { close(p.closed) }

func text(message string) ws.Frame { return ws.NewTextFrame([]byte(message)) }

func masked(frames ...ws.Frame) []byte {
	var all bytes.Buffer
	for _, frame := range frames {
		ws.MustWriteFrame(&all, ws.MaskFrameWith(frame, [4]byte{1, 2, 3, 4}))
	}
	return all.Bytes()
}

func (p *peer) write(data []byte) {
	p.t.Helper()
	_, err := p.Write(data)
	require.NoError(p.t, err)
}

// next skips pings.
func (p *peer) next() ws.Frame {
	p.t.Helper()
	for {
		frame, err := ws.ReadFrame(p.frames) //nolint:staticcheck // its risk is a peer that lies about a length
		require.NoError(p.t, err)
		if frame.Header.OpCode != ws.OpPing {
			return frame
		}
	}
}

func (p *peer) expect(payloads ...string) {
	p.t.Helper()
	for _, payload := range payloads {
		require.Equal(p.t, payload, string(p.next().Payload))
	}
}

func (p *peer) expectClose(want ws.StatusCode) {
	p.t.Helper()
	frame := p.next()
	code, _ := ws.ParseCloseFrameData(frame.Payload)
	require.Equal(p.t, ws.OpClose, frame.Header.OpCode)
	require.Equal(p.t, want, code)
}
