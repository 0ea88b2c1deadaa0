package drive

import (
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"net"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gobwas/ws"
)

// Socket is a WebSocket that costs one system call for each message, and allocates nothing. It answers pings.
type Socket struct {
	// Protocol is the subprotocol that the server chose.
	Protocol string

	tcp    *net.TCPConn
	closed atomic.Bool
	unread []byte // what has come and is not yet handled
	parts  []byte // of a fragmented message

	mu    sync.Mutex
	frame []byte
	write func([]byte) error
}

// Dial connects to an http or ws URL.
func Dial(ctx context.Context, url string, protocols ...string) (*Socket, error) {
	dialer := ws.Dialer{Protocols: protocols, NetDial: (&net.Dialer{KeepAlive: -1}).DialContext}
	conn, early, handshake, err := dialer.Dial(ctx, strings.Replace(url, "http://", "ws://", 1))
	if err != nil {
		return nil, err
	}
	s := &Socket{Protocol: handshake.Protocol, tcp: conn.(*net.TCPConn), unread: make([]byte, 0, 1024)}
	s.write = writer(s.tcp)
	if early != nil {
		buffered, _ := early.Peek(early.Buffered()) // they are there
		s.unread = append(s.unread, buffered...)
		ws.PutReader(early)
	}
	return s, s.tcp.SetLinger(0) // so that closing leaves no port in TIME_WAIT
}

// Until hands each message to handle until that is done, and closes the socket on an error. It is for the time before Listen.
// A message is valid only during the call.
func (s *Socket) Until(ctx context.Context, handle func(message []byte) (done bool, err error)) error {
	defer context.AfterFunc(ctx, func() { _ = s.tcp.SetReadDeadline(time.Now()) })()
	done, err := s.dispatch(handle)
	for !done && err == nil {
		var n int
		n, err = s.tcp.Read(s.space())
		if err == nil {
			s.unread = s.unread[:len(s.unread)+n]
			done, err = s.dispatch(handle)
		}
	}
	if err != nil {
		_ = s.Close()
	}
	return err
}

// Listen hands on each message in the background. If handle fails, or the connection ends without Close, it calls failed.
func (s *Socket) Listen(handle func(message []byte) error, failed func(error)) {
	each := func(message []byte) (bool, error) { return false, handle(message) }
	received := func(n int) error {
		s.unread = s.unread[:len(s.unread)+n]
		_, err := s.dispatch(each)
		return err
	}
	go func() {
		err := received(0)
		if err == nil {
			err = readAll(s.tcp, s.space, received)
		}
		if !s.closed.Load() {
			failed(err)
		}
	}()
}

// space is where the next read goes.
func (s *Socket) space() []byte {
	s.unread = slices.Grow(s.unread, 512)
	return s.unread[len(s.unread):cap(s.unread)]
}

// dispatch handles the whole frames that have come.
func (s *Socket) dispatch(handle func([]byte) (bool, error)) (done bool, err error) {
	rest := s.unread
	for !done && err == nil {
		start, end := payloadOf(rest)
		if end > len(rest) {
			break
		}
		op, final, payload := ws.OpCode(rest[0]&0x0f), rest[0]&0x80 != 0, rest[start:end]
		rest = rest[end:]
		switch {
		case op == ws.OpPing:
			err = s.send(ws.OpPong, payload)
		case op == ws.OpPong:
		case op == ws.OpClose:
			code, reason := ws.ParseCloseFrameData(payload)
			err = fmt.Errorf("the server closed with %d %q: %w", code, reason, io.EOF)
		case !final:
			s.parts = append(s.parts, payload...)
		case op == ws.OpContinuation:
			done, err = handle(append(s.parts, payload...))
			s.parts = nil
		default:
			done, err = handle(payload)
		}
	}
	s.unread = append(s.unread[:0], rest...)
	return done, err
}

// payloadOf says where the first frame's payload is. Its end is beyond b if some of the frame has yet to come.
func payloadOf(b []byte) (start, end int) {
	switch {
	case len(b) >= 2 && b[1] < 126:
		return 2, 2 + int(b[1])
	case len(b) >= 4 && b[1] == 126:
		return 4, 4 + int(binary.BigEndian.Uint16(b[2:]))
	case len(b) >= 10:
		return 10, 10 + int(binary.BigEndian.Uint32(b[6:]))
	}
	return 0, len(b) + 1
}

// SendText sends a message of under 64 KiB. Any goroutine may call it.
func (s *Socket) SendText(message []byte) error { return s.send(ws.OpText, message) }

// SendBinary is like SendText.
func (s *Socket) SendBinary(message []byte) error { return s.send(ws.OpBinary, message) }

// mask is not zero, for which a server could skip its work.
var mask = [4]byte{0x37, 0xfa, 0x21, 0x3d}

func (s *Socket) send(op ws.OpCode, payload []byte) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.frame = append(s.frame[:0], 0x80|byte(op), 0x80|byte(min(len(payload), 126)))
	if len(payload) >= 126 {
		s.frame = binary.BigEndian.AppendUint16(s.frame, uint16(len(payload))) //nolint:gosec // by the contract
	}
	s.frame = append(append(s.frame, mask[:]...), payload...)
	ws.Cipher(s.frame[len(s.frame)-len(payload):], mask, 0)
	return s.write(s.frame)
}

// Close drops the connection, with no handshake.
func (s *Socket) Close() error {
	s.closed.Store(true)
	return s.tcp.Close()
}
