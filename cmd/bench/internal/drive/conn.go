package drive

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"

	"github.com/throwdown-games/throwdown/client/wire"
)

// conn is a connection to Throwdown, in one room. A move's id is its Seq, and no other request is then open.
type conn struct {
	*Socket
	room
	topic    string
	restarts bool // it asks for another game when one is over
	channel  int  // of the room's compact patches
	paths    []path
	json     jsonCursor
	cbor     cborCursor
	request  []byte
}

// call sends a request and waits for its answer, in the time before report.
func (c *conn) call(ctx context.Context, request wire.Request) (answer wire.Message, err error) {
	request.ID = 1
	text, _ := json.Marshal(request) // plain data
	if err := c.SendText(text); err != nil {
		return answer, err
	}
	err = c.Until(ctx, func(message []byte) (bool, error) {
		re, refusal := c.read(message)
		switch {
		case refusal != "":
			return false, fmt.Errorf("%s got %s", request.Op, message)
		case re == 0 || message[0] != '{':
			return re != 0, nil
		}
		return true, json.Unmarshal(message, &answer)
	})
	return answer, err
}

func (c *conn) watch(ctx context.Context, topic string) error {
	if c.topic == topic {
		return nil
	}
	_, err := c.call(ctx, wire.Request{Op: "watch", Topic: topic})
	return err
}

// report tells the observer of the view, and then of every message.
func (c *conn) report(observer Observer) {
	observer.Update(&c.View, 0)
	c.Listen(func(message []byte) error {
		wasOver := c.over
		re, refusal := c.read(message)
		overtaken := refusal == wire.ErrNotAllowed && (c.over || (c.game == Battle && c.Boards[c.Seat].Out))
		if refusal != "" && !overtaken {
			return fmt.Errorf("the server sent %s", message)
		}
		c.Ack = max(c.Ack, re)
		observer.Update(&c.View, len(message))
		if c.over && !wasOver && c.restarts {
			return c.SendText(fmt.Appendf(nil, `{"op":"start","topic":%q}`, c.topic))
		}
		return nil
	}, observer.Failed)
}

// read applies a message, and returns the request that it answers, and the code of an error.
func (c *conn) read(message []byte) (re int, refusal wire.Code) {
	if message[0] != '{' {
		return c.readCompact(message), ""
	}
	c.json.rest = message[1:]
	var topic []byte
	for key := c.json.field(-1); key != nil; key = c.json.field(-1) {
		switch {
		case string(key) == "topic":
			topic = c.json.text()
		case string(key) == "re":
			re = c.json.integer()
		case string(key) == "code":
			refusal = wire.Code(c.json.text())
		case string(topic) == "me":
			c.json.skip()
		case string(key) == "channel":
			c.channel, c.paths = c.json.integer(), []path{{part: whole}, {}}
		case string(key) == "data":
			if c.topic == "" {
				c.topic = string(topic)
			}
			c.merge(&c.json, path{part: whole})
		default:
			c.json.skip()
		}
	}
	return re, refusal
}

func (c *conn) readCompact(message []byte) (re int) {
	items := &c.cbor
	items.rest = message
	channel := items.integer()
	if channel < 0 {
		channel, re = -channel, items.integer()
	}
	for channel == c.channel && len(items.rest) > 0 {
		switch items.major() {
		case cborArray:
			for left := items.head(); items.more(left); left -= 2 {
				c.paths = append(c.paths, c.nextPath().child(items.text()))
			}
		case cborText:
			key := items.text()
			c.merge(items, c.nextPath().child(key))
		default:
			c.merge(items, c.nextPath())
		}
	}
	return re
}

func (c *conn) nextPath() path {
	place := c.cbor.integer()
	if place < 0 {
		place = 23 - place
	}
	return c.paths[place]
}

// Send implements [Seat]. A move in a game that sends frames has a seq, and any other an id.
func (c *conn) Send(move Move) error {
	counter, arg := `{"id":`, `","args":{"n":`
	switch c.game {
	case Snake:
		counter, arg = `{"seq":`, `","args":{"step":`
	case RPSLS:
		arg = `","args":{"round":`
	case Tetris, Battle:
	}
	b := strconv.AppendInt(append(c.request[:0], counter...), int64(move.Seq), 10)
	for _, part := range [...]string{`,"op":"act","topic":"`, c.topic, `","move":"`, move.Name, arg} {
		b = append(b, part...)
	}
	c.request = append(strconv.AppendInt(b, int64(move.Arg), 10), "}}"...)
	return c.SendText(c.request)
}
