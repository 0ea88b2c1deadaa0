package client

import (
	"context"
	"encoding/json"
	"fmt"
	"sync/atomic"

	"github.com/coder/websocket"

	"github.com/throwdown-games/throwdown/client/compact"
	"github.com/throwdown-games/throwdown/client/wire"
)

const (
	maxRequest = 4 << 10 // the server closes a connection that sends more
	maxUnsent  = 1024
)

// link is one WebSocket. Its requests end with it.
type link struct {
	conn     *websocket.Conn
	decoder  compact.Decoder
	greeting wire.Message // the first state of "me"
	unsent   chan []byte
	heard    atomic.Bool // something has come since the heartbeat last looked
	down     chan struct{}

	lastID  int64
	pending map[int64]*call
}

// call is a request that awaits its answer.
type call struct {
	wire.Request
	// answered, if set, runs under the client's lock and must not wait.
	answered func(wire.Message)
}

func newLink(conn *websocket.Conn) *link {
	return &link{conn: conn, unsent: make(chan []byte, maxUnsent), down: make(chan struct{}), pending: map[int64]*call{}}
}

// send queues a request without waiting. The caller holds the client's lock, which fixes the order.
func (l *link) send(request wire.Request, answered func(wire.Message)) error {
	l.lastID++
	request.ID = l.lastID
	err := l.enqueue(request)
	if err == nil {
		l.pending[request.ID] = &call{request, answered}
	}
	return err
}

func (l *link) enqueue(request wire.Request) error {
	frame, err := json.Marshal(request)
	if err != nil {
		return err
	}
	if len(frame) > maxRequest {
		return wire.ErrBadRequest.Errorf("A request can be at most %d bytes.", maxRequest)
	}
	select {
	case l.unsent <- frame:
		return nil
	default:
		return wire.ErrRateLimited.Errorf("Too many requests are waiting to be sent.")
	}
}

func (l *link) write(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case frame := <-l.unsent:
			if err := l.conn.Write(ctx, websocket.MessageText, frame); err != nil {
				return // the reader finds out why
			}
		}
	}
}

func (l *link) read(ctx context.Context) (message wire.Message, err error) {
	kind, frame, err := l.conn.Read(ctx)
	if err != nil {
		return message, explainClose(err)
	}
	l.heard.Store(true)
	if kind == websocket.MessageBinary {
		message, err = l.decoder.Binary(frame)
	} else {
		message, err = l.decoder.Text(frame)
	}
	if err != nil {
		return message, fmt.Errorf("unreadable message from the server: %w", err)
	}
	return message, nil
}

// nextOp returns the op of the topic's oldest unanswered request, which is the one that the server is at.
func (l *link) nextOp(topic string) string {
	var oldest wire.Request
	for _, c := range l.pending {
		if c.Topic == topic && (oldest.ID == 0 || c.ID < oldest.ID) {
			oldest = c.Request
		}
	}
	return oldest.Op
}

// awaitsWatch reports whether a watch of the topic is unanswered.
func (l *link) awaitsWatch(topic string) bool {
	for _, c := range l.pending {
		if c.Op == "watch" && c.Topic == topic {
			return true
		}
	}
	return false
}

// requester is [Client.request] or [Client.change].
type requester func(context.Context, wire.Request) (wire.Message, error)

// request sends a request and waits for its answer. If ctx ends first, the request may still take effect.
func (c *Client) request(ctx context.Context, request wire.Request) (wire.Message, error) {
	answers := make(chan wire.Message, 1)
	abandoned := false
	l, err := c.send(ctx, request, func(answer wire.Message) {
		answers <- answer
		if abandoned && (request.Op == "open" || request.Op == "host") && answer.Topic != "" && c.topics[answer.Topic] == nil {
			c.unwatch(answer.Topic) // or the topic would stay watched, with no feed to close
		}
	})
	if err != nil {
		return wire.Message{}, err
	}
	select {
	case answer := <-answers:
		return answer, refusal(answer)
	case <-ctx.Done():
		err = ctx.Err()
	case <-l.down:
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(answers) > 0 {
		answer := <-answers
		return answer, refusal(answer)
	}
	if err == nil {
		return wire.Message{}, c.whyDown()
	}
	abandoned = true
	return wire.Message{}, err
}

func (c *Client) send(ctx context.Context, request wire.Request, answered func(wire.Message)) (*link, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if c.link == nil || c.err != nil {
		return nil, c.whyDown()
	}
	return c.link, c.link.send(request, answered)
}

func (c *Client) whyDown() error {
	if c.err != nil {
		return c.err
	}
	return ErrOffline
}

func refusal(answer wire.Message) error {
	if answer.Type != wire.TypeError {
		return nil
	}
	return &wire.Error{Code: answer.Code, Message: answer.Message}
}
