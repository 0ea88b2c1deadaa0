package drive

import (
	"bytes"
	"context"
	"sync/atomic"

	"github.com/coder/websocket"
)

// link is a WebSocket that reads into one buffer.
type link struct {
	ws     *websocket.Conn
	buffer bytes.Buffer
	closed atomic.Bool
}

// dial connects, and hands greet each message until it reports that it has seen enough.
func dial(ctx context.Context, url string, greet func(l *link, message []byte) (done bool, err error)) (*link, error) {
	ws, _, err := websocket.Dial(ctx, url, nil)
	if err != nil {
		return nil, err
	}
	l := &link{ws: ws}
	for done := greet == nil; !done; {
		var message []byte
		if message, err = l.read(ctx); err == nil {
			done, err = greet(l, message)
		}
		if err != nil {
			_ = l.Close()
			return nil, err
		}
	}
	return l, nil
}

// read returns a message that is valid until the next read.
func (l *link) read(ctx context.Context) ([]byte, error) {
	_, message, err := l.ws.Reader(ctx)
	if err != nil {
		return nil, err
	}
	l.buffer.Reset()
	_, err = l.buffer.ReadFrom(message)
	return l.buffer.Bytes(), err
}

// listen hands on each message in the background, until the connection ends or handle fails.
func (l *link) listen(on Events, handle func(message []byte) error) {
	go func() {
		var err error
		for err == nil {
			var message []byte
			if message, err = l.read(context.Background()); err == nil {
				err = handle(message)
			}
		}
		if !l.closed.Load() {
			on.Failed(err)
		}
	}()
}

func (l *link) write(message []byte) error {
	return l.ws.Write(context.Background(), websocket.MessageText, message)
}

func (l *link) Close() error {
	l.closed.Store(true)
	return l.ws.CloseNow()
}

// number reads the whole number that text begins with, or 0.
func number(text []byte) int {
	if rest, negative := bytes.CutPrefix(text, []byte("-")); negative {
		return -number(rest)
	}
	n := 0
	for _, digit := range text {
		if digit < '0' || digit > '9' {
			break
		}
		n = 10*n + int(digit-'0')
	}
	return n
}
