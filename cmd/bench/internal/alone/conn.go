package alone

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"

	"github.com/throwdown-games/throwdown/client/wire"
)

// patience is how long a handshake or a request may go unanswered.
const patience = 15 * time.Second

// message is what the workloads need of a frame.
type message struct {
	Type, Topic, Challenge, Code, Message string
	Re                                    int64
	Data                                  struct {
		ID     string
		Status wire.Status
		State  struct {
			Round int
			Piece struct{ N int64 }
		}
	}
}

// answer is a request's result, with the status and round that its connection had last seen by then.
type answer struct {
	topic, challenge string
	status           wire.Status
	round            int
	took             time.Duration
}

// pending is a request that has no answer yet.
type pending struct {
	request wire.Request
	then    func(answer)
}

// conn is a client that keeps no views, so that one core can run 15,000 of them.
type conn struct {
	trial          *trial
	socket         *websocket.Conn
	player, cookie string
	frames         atomic.Int64
	boards         atomic.Int64 // the frames that changed placed cells
	piece          atomic.Int64 // the number of the falling one
	// listener, once set, is given each frame, on the reader.
	listener atomic.Pointer[func(frame []byte)]
	// mayEnd is set before a close that is no failure. Once ended is closed, cause says why.
	mayEnd atomic.Bool
	ended  chan struct{}
	cause  error

	mu      sync.Mutex
	lastID  int64
	waiting map[int64]pending
}

// connect arrives as a new player.
func (t *trial) connect(url string) *conn {
	c, err := t.dial(url, "")
	t.check(err)
	return c
}

// dial returns once the server has greeted it. The conn is never nil.
func (t *trial) dial(url, cookie string) (*conn, error) {
	c := &conn{trial: t, cookie: cookie, ended: make(chan struct{}), waiting: map[int64]pending{}}
	ctx, cancel := context.WithTimeout(t.ctx, patience)
	defer cancel()
	socket, response, err := websocket.Dial(ctx, url, &websocket.DialOptions{ //nolint:bodyclose // Dial closes it
		HTTPHeader: http.Header{"Cookie": {cookie}},
	})
	if err != nil {
		return c, err
	}
	for _, given := range response.Cookies() {
		c.cookie = given.Name + "=" + given.Value
	}
	socket.SetReadLimit(1 << 20)
	var greeting message
	_, frame, err := socket.Read(ctx)
	if err == nil {
		err = json.Unmarshal(frame, &greeting)
	}
	if err != nil {
		_ = socket.CloseNow()
		return c, fmt.Errorf("no greeting from the server: %w", err)
	}
	c.socket, c.player = socket, greeting.Data.ID
	go c.serve()
	return c, nil
}

func (c *conn) serve() {
	defer context.AfterFunc(c.trial.ctx, c.drop)()
	c.cause = c.read()
	if !c.mayEnd.Load() {
		c.trial.fail(fmt.Errorf("a connection ended: %w", c.cause))
	}
	c.drop()
	close(c.ended)
}

// telling marks the frames worth decoding. Ticks and the lobby's patches are only counted.
var telling = [][]byte{[]byte(`"re":`), []byte(`"status":`), []byte(`"round":`), []byte(`"rows":`), []byte(`"error"`), []byte(`"gone"`)}

func (c *conn) read() error {
	var frame bytes.Buffer
	var seen message // frames are decoded over it, so that its Data follows the view
	for {
		_, reader, err := c.socket.Reader(context.Background())
		if err != nil {
			return err
		}
		frame.Reset()
		if _, err := frame.ReadFrom(reader); err != nil {
			return err
		}
		c.frames.Add(1)
		if listen := c.listener.Load(); listen != nil {
			(*listen)(frame.Bytes())
		}
		if bytes.Contains(frame.Bytes(), []byte(`"rows":`)) {
			c.boards.Add(1)
		}
		if slices.ContainsFunc(telling, func(mark []byte) bool { return bytes.Contains(frame.Bytes(), mark) }) {
			seen = message{Data: seen.Data}
			if c.trial.check(json.Unmarshal(frame.Bytes(), &seen)) {
				c.receive(&seen)
			}
		}
	}
}

func (c *conn) receive(m *message) {
	c.mu.Lock()
	asked := c.waiting[m.Re]
	delete(c.waiting, m.Re)
	c.mu.Unlock()
	switch {
	case asked.request.Op == "restart" && wire.Code(m.Code) == wire.ErrUnavailable: // a player would try again
		c.trial.turnedAway.Add(1)
		time.AfterFunc(patience/5, func() { c.write(asked) })
	case m.Type == wire.TypeError || m.Type == wire.TypeGone:
		c.trial.fail(fmt.Errorf("the server sent %s %s: %q", m.Type, m.Code, m.Message))
	default:
		c.piece.Store(m.Data.State.Piece.N)
		if asked.then != nil {
			asked.then(answer{topic: m.Topic, challenge: m.Challenge, status: m.Data.Status, round: m.Data.State.Round})
		}
	}
}

// send does not wait. The answer goes to then, on the reader; a refusal or silence fails the trial.
func (c *conn) send(request wire.Request, then func(answer)) {
	t := c.trial
	if !t.running() {
		return
	}
	t.unanswered.Add(1)
	sent := time.Now()
	overdue := time.AfterFunc(patience, func() { t.fail(fmt.Errorf("no answer to %s within %v", request.Op, patience)) })
	c.write(pending{request, func(a answer) {
		a.took = time.Since(sent)
		overdue.Stop()
		then(a)
		t.unanswered.Add(-1)
	}})
}

func (c *conn) write(p pending) {
	c.mu.Lock()
	c.lastID++
	p.request.ID = c.lastID
	c.waiting[c.lastID] = p
	c.mu.Unlock()
	frame, _ := json.Marshal(p.request) // plain data
	c.trial.check(c.socket.Write(context.Background(), websocket.MessageText, frame))
}

// call sends a request and waits for its answer.
func (c *conn) call(request wire.Request) answer {
	answered := make(chan answer, 1)
	c.send(request, func(a answer) { answered <- a })
	select {
	case a := <-answered:
		return a
	case <-c.trial.ctx.Done():
		return answer{}
	}
}

// drop closes without a word, as a lost link would.
func (c *conn) drop() {
	c.mayEnd.Store(true)
	if c.socket != nil {
		_ = c.socket.CloseNow()
	}
}

// leave closes with a handshake.
func (c *conn) leave() {
	c.mayEnd.Store(true)
	if c.socket != nil {
		c.trial.check(c.socket.Close(websocket.StatusGoingAway, ""))
	}
}
