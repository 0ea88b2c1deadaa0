package client

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/coder/websocket"

	"github.com/throwdown-games/throwdown/client/wire"
)

const (
	firstPause   = 250 * time.Millisecond
	longestPause = 5 * time.Second

	beat = time.Second
	// A link is pinged after so many silent beats, and given up after so many.
	beatsToPing, beatsToDeath = 3, 8

	// insistTime outlasts the takeover of a dead node's room, and an election in NATS.
	insistTime = 15 * time.Second
)

// stayConnected serves one link after another until the client ends.
func (c *Client) stayConnected(ctx context.Context, l *link) {
	defer close(c.stopped)
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		if l != nil {
			began := time.Now()
			c.serve(ctx, l)
			if time.Since(began) > longestPause {
				pause = firstPause
			}
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause/2 + rand.N(pause/2)): //nolint:gosec // jitter is no secret
		}
		var err error
		l, err = c.dialer.dial(ctx)
		if err == nil {
			c.attach(l)
		} else if errors.Is(err, ErrDenied) {
			c.end(fmt.Errorf("%w: cannot reconnect to %s: %w", ErrClosed, c.dialer.server, err))
		}
	}
}

// attach goes online. The watches are queued before any caller's request can be.
func (c *Client) attach(l *link) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.link = l
	_ = c.update(l.greeting) // dial has checked it
	c.rewatch()
}

func (c *Client) detach(l *link) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.link = nil
	close(l.down)
	for _, t := range c.topics {
		t.live = false
	}
	c.me.wake()
}

// serve returns once the link is down and its goroutines have ended.
func (c *Client) serve(ctx context.Context, l *link) {
	ctx, hangUp := context.WithCancel(ctx)
	var helpers sync.WaitGroup
	helpers.Go(func() { l.write(ctx) })
	helpers.Go(func() {
		c.heartbeat(ctx, l)
		hangUp()
	})
	var err error
	for err == nil {
		var message wire.Message
		message, err = l.read(ctx)
		if err == nil {
			err = c.receive(l, message)
		}
	}
	if code := websocket.CloseStatus(err); code == websocket.StatusPolicyViolation || code == websocket.StatusMessageTooBig {
		c.end(fmt.Errorf("%w by the server: %w", ErrClosed, err))
	} else if errors.Is(err, ErrDenied) {
		c.end(err)
	}
	c.detach(l)
	hangUp()
	_ = l.conn.CloseNow()
	helpers.Wait()
}

// heartbeat returns when the link is dead.
func (c *Client) heartbeat(ctx context.Context, l *link) {
	ticker := time.NewTicker(beat)
	defer ticker.Stop()
	for silent := 0; silent < beatsToDeath; {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		silent++
		heard := l.heard.Swap(false)
		if heard {
			silent = 0
		}
		c.mu.Lock()
		if silent == beatsToPing {
			_ = l.send(wire.Request{Op: "ping"}, nil) // if it cannot be sent, the silence goes on
		}
		c.rewatch()
		c.mu.Unlock()
	}
}

// rewatch asks for each topic that had a view on an earlier link and has none on
// this one. A passing refusal is left for the next beat. The caller holds mu.
func (c *Client) rewatch() {
	for _, t := range c.topics {
		if c.link == nil || t.live || t.view == nil || c.link.awaitsWatch(t.name) {
			continue
		}
		_ = c.link.send(wire.Request{Op: "watch", Topic: t.name}, func(answer wire.Message) {
			if answer.Code == wire.ErrNotFound {
				c.drop(t, ErrGone)
			}
		})
	}
}

// insist makes a request that is safe to repeat, and again each beat while the answer is "unavailable".
func insist(ctx context.Context, ask requester, request wire.Request) (wire.Message, error) {
	for began := time.Now(); ; {
		answer, err := ask(ctx, request)
		if !errors.Is(err, wire.ErrUnavailable) || time.Since(began) >= insistTime {
			return answer, err
		}
		select {
		case <-ctx.Done():
			return answer, fmt.Errorf("%w: %w", ctx.Err(), err)
		case <-time.After(beat):
		}
	}
}
