package drive

import (
	"context"
	"fmt"
	"io"

	"github.com/throwdown-games/throwdown/client/wire"
)

// Throwdown is the client of this project's server. It sends what the browser client does.
type Throwdown struct {
	// JSON keeps it from offering the compact subprotocol.
	JSON bool
}

// Play implements [Client].
func (t Throwdown) Play(ctx context.Context, url string, game Game, seats []Observer) (string, []Seat, error) {
	var conns []*conn
	var err error
	for i := 0; i < len(seats) && err == nil; i++ {
		var c *conn
		c, err = t.dial(ctx, url, game)
		if err == nil {
			conns = append(conns, c)
		}
	}
	if err == nil {
		err = begin(ctx, game, conns)
	}
	var players []Seat
	for i, c := range conns {
		if err != nil {
			_ = c.Close()
			continue
		}
		c.restarts = i == 0 || game == RPSLS
		c.report(seats[i])
		players = append(players, c)
	}
	if err != nil {
		return "", nil, err
	}
	return conns[0].topic, players, nil
}

func begin(ctx context.Context, game Game, conns []*conn) error {
	host, opening := conns[0], wire.Request{Op: "challenge", Game: string(game)}
	switch game {
	case Tetris:
		opening.Op = "open"
	case Snake:
		opening.Options = map[string]int{"speed": 2, "time": 2}
	case Battle, RPSLS:
	}
	made, err := host.call(ctx, opening)
	if err != nil {
		return err
	}
	topic := made.Topic
	for _, guest := range conns[1:] {
		accepted, err := guest.call(ctx, wire.Request{Op: "accept", Challenge: made.Challenge})
		if err != nil {
			return err
		}
		topic = accepted.Topic
	}
	for _, c := range conns {
		if err := c.watch(ctx, topic); err != nil {
			return err
		}
	}
	if game != RPSLS {
		_, err = host.call(ctx, wire.Request{Op: "start", Topic: topic})
	}
	return err
}

// Watch implements [Client].
func (t Throwdown) Watch(ctx context.Context, url, room string, spectator Observer) (io.Closer, error) {
	c, err := t.dial(ctx, url, Tetris)
	if err == nil {
		err = c.watch(ctx, room)
	}
	if err != nil {
		return nil, err
	}
	c.report(spectator)
	return c, nil
}

// Idle implements [Client].
func (t Throwdown) Idle(ctx context.Context, url string, failed func(error)) (io.Closer, error) {
	c, err := t.dial(ctx, url, "")
	if err != nil {
		return nil, err
	}
	c.Listen(func([]byte) error { return nil }, failed)
	return c, nil
}

// dial returns once the server has greeted it.
func (t Throwdown) dial(ctx context.Context, url string, game Game) (*conn, error) {
	protocols := []string{wire.CompactSubprotocol, wire.Subprotocol}
	if t.JSON {
		protocols = protocols[1:]
	}
	socket, err := Dial(ctx, url+"/ws", protocols...)
	if err == nil {
		err = socket.Until(ctx, func([]byte) (bool, error) { return true, nil })
	}
	if err != nil {
		return nil, fmt.Errorf("no greeting: %w", err)
	}
	c := &conn{Socket: socket, room: room{game: game}}
	c.Boards = make([]Board, map[Game]int{Tetris: 1, Battle: 8}[game])
	return c, nil
}
