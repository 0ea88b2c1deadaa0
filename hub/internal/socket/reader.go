package socket

import (
	"bytes"
	"errors"
	"io"
	"sync/atomic"

	"github.com/coder/websocket"
	"github.com/gobwas/ws"
)

// maxMessage is the most that a client may send in one message.
const maxMessage = 4 << 10

var errTooLarge = errors.New("message too large")

// reader turns the bytes that arrive into frames. It holds a buffer only while a message is incomplete.
type reader struct {
	receiver Receiver
	// reads is odd while the connection waits for bytes, so the same odd value twice means silence in between.
	reads atomic.Uint32

	unread []byte // the start of a frame, or frames that came after one that has to wait
	// The first frames of a fragmented message, and its kind, which is OpContinuation between messages.
	fragments []byte
	kind      ws.OpCode
	// lost is set after a bad frame. What follows is still read, or a reset could overtake the close frame.
	lost bool

	source bytes.Reader
	header [ws.MaxHeaderSize]byte
}

// silentSince reports whether the connection has been waiting for bytes ever since that count.
func (r *reader) silentSince(reads uint32) bool { return reads%2 == 1 && r.reads.Load() == reads }

// feed takes the next bytes, which it may change, and never waits. If it returns a function, that must run before the next call.
func (c *Conn) feed(data []byte) (wait func()) {
	c.reader.reads.Add(1)
	first := c.takeFrames(data)
	if first == nil {
		c.reader.reads.Add(1)
		return nil
	}
	return func() {
		for next := first; next != nil; next = c.takeFrames(nil) {
			next()
		}
		c.reader.reads.Add(1)
	}
}

func (c *Conn) takeFrames(data []byte) (wait func()) {
	r := &c.reader
	if r.unread != nil {
		r.unread = append(r.unread, data...)
		data = r.unread
	}
	for len(data) > 0 && wait == nil && !r.lost {
		if c.Congested() { // taking nothing more bounds the answers that a client can pile up
			wait = c.link.awaitDrained
			break
		}
		frame, rest, err := r.cutFrame(data)
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			break
		}
		if err != nil {
			c.fail(err)
			break
		}
		data, wait = rest, c.take(frame)
	}
	if len(data) == 0 || r.lost {
		r.unread = nil
	} else {
		r.unread = append(r.unread[:0], data...)
	}
	return wait
}

// cutFrame unmasks the first frame in place. It returns one of io's EOFs if that is incomplete.
func (r *reader) cutFrame(data []byte) (frame ws.Frame, rest []byte, err error) {
	r.source.Reset(data)
	header, err := ws.ReadHeaderBuffer(&r.source, r.header[:])
	rest = data[len(data)-r.source.Len():]
	r.source.Reset(nil)
	if err != nil {
		return frame, nil, err
	}
	state := ws.StateServerSide
	if r.kind != ws.OpContinuation {
		state |= ws.StateFragmented
	}
	switch err := ws.CheckHeader(header, state); {
	case err != nil:
		return frame, nil, err
	case header.OpCode.IsData() && header.Length > int64(maxMessage-len(r.fragments)):
		return frame, nil, errTooLarge
	case header.Length > int64(len(rest)):
		return frame, nil, io.ErrUnexpectedEOF
	}
	ws.Cipher(rest[:header.Length], header.Mask, 0)
	return ws.Frame{Header: header, Payload: rest[:header.Length]}, rest[header.Length:], nil
}

func (c *Conn) fail(err error) {
	c.reader.lost = true
	if errors.Is(err, errTooLarge) {
		c.Close(websocket.StatusMessageTooBig, "A message can have at most 4 KiB.")
	} else {
		c.Close(websocket.StatusProtocolError, err.Error())
	}
}

func (c *Conn) take(frame ws.Frame) (wait func()) {
	switch frame.Header.OpCode {
	case ws.OpPing:
		c.link.queue(ws.OpPong, frame.Payload)
		c.link.flush()
	case ws.OpPong:
		c.ponged(frame.Payload)
	case ws.OpClose:
		return c.takeClose(frame.Payload)
	default:
		message, kind := c.reader.assemble(frame)
		if frame.Header.Fin && !c.link.closing.Load() {
			c.probe.heard()
			return c.reader.receiver.Receive(message, kind == ws.OpText)
		}
	}
	return nil
}

// assemble returns the message that ends with this frame, if one does.
func (r *reader) assemble(frame ws.Frame) (message []byte, kind ws.OpCode) {
	message, kind = frame.Payload, frame.Header.OpCode
	if kind == ws.OpContinuation {
		message, kind = append(r.fragments, message...), r.kind
	} else if !frame.Header.Fin {
		message = bytes.Clone(message)
	}
	r.fragments, r.kind = message, kind
	if frame.Header.Fin {
		r.fragments, r.kind = nil, ws.OpContinuation
	}
	return message, kind
}

// takeClose echoes the client's close frame, unless it was the answer to ours.
func (c *Conn) takeClose(body []byte) (wait func()) {
	c.reader.lost = true
	err := ws.CheckCloseFrameData(ws.ParseCloseFrameData(body))
	if len(body) > 0 && err != nil && !errors.Is(err, ws.ErrProtocolStatusCodeUnknown) { // it knows no code from 1012 on
		c.fail(err)
	}
	c.link.sendClose(body)
	return c.link.hangUp
}
