package peers

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strconv"

	"github.com/throwdown-games/throwdown/cmd/bench/internal/drive"
)

// centrifugePing is both the server's ping and the client's answer.
var centrifugePing = []byte("{}")

// centrifuge is the client of a server with no rules, which shows the number of the player's newest move.
type centrifuge struct{}

type centrifugeConn struct {
	*drive.Socket
	observer drive.Observer // an idle connection has none
	plays    bool
	id       string // a player's is also its room
	view     drive.View
	command  []byte
}

func (centrifuge) Play(ctx context.Context, url string, game drive.Game, seats []drive.Observer) (string, []drive.Seat, error) {
	if game != drive.Tetris {
		return "", nil, fmt.Errorf("centrifuge has no %s", game)
	}
	c := &centrifugeConn{observer: seats[0], plays: true}
	if err := c.connect(ctx, url, "player", "", seats[0].Failed); err != nil {
		return "", nil, err
	}
	return c.id, []drive.Seat{c}, nil
}

func (centrifuge) Watch(ctx context.Context, url, room string, spectator drive.Observer) (io.Closer, error) {
	c := &centrifugeConn{observer: spectator}
	if err := c.connect(ctx, url, "spectator", room, spectator.Failed); err != nil {
		return nil, err
	}
	return c, nil
}

func (centrifuge) Idle(ctx context.Context, url string, failed func(error)) (io.Closer, error) {
	c := &centrifugeConn{}
	if err := c.connect(ctx, url, "idler", "", failed); err != nil {
		return nil, err
	}
	return c, nil
}

// connect returns once the server has let it in, and sent a player or spectator the state.
func (c *centrifugeConn) connect(ctx context.Context, url, role, room string, failed func(error)) (err error) {
	c.Socket, err = drive.Dial(ctx, url)
	if err != nil {
		return err
	}
	if err := c.SendText(fmt.Appendf(nil, `{"id":1,"connect":{"name":%q,"data":%q}}`, role, room)); err != nil {
		_ = c.Close()
		return err
	}
	c.view.Boards = make([]drive.Board, 1)
	err = c.Until(ctx, func(frame []byte) (bool, error) {
		err := c.handle(frame)
		return c.id != "" && (c.view.Playing || c.observer == nil), err
	})
	if err == nil {
		c.Listen(c.handle, failed)
	}
	return err
}

// Send numbers its command after the connect command, which is 1.
func (c *centrifugeConn) Send(move drive.Move) error {
	c.command = fmt.Appendf(c.command[:0], `{"id":%d,"rpc":{"data":%d}}`, move.Seq+1, move.Seq)
	return c.SendText(c.command)
}

// handle takes a frame, which batches one message a line.
func (c *centrifugeConn) handle(frame []byte) error {
	for line := range bytes.Lines(frame) {
		if err := c.handleMessage(bytes.TrimSpace(line)); err != nil {
			return err
		}
	}
	if c.view.Playing {
		c.observer.Update(&c.view, len(frame))
	}
	return nil
}

func (c *centrifugeConn) handleMessage(line []byte) error {
	if bytes.Equal(line, centrifugePing) {
		return c.SendText(centrifugePing)
	}
	_, rest, shown := bytes.Cut(line, []byte(`"move":`))
	if c.id == "" {
		var reply struct{ Connect struct{ Client string } }
		if json.Unmarshal(line, &reply) != nil || reply.Connect.Client == "" {
			return fmt.Errorf("centrifuge sent %q", line)
		}
		c.id = reply.Connect.Client
		if !shown {
			return nil
		}
	}
	digits, _, _ := bytes.Cut(rest, []byte("}"))
	move, err := strconv.Atoi(string(digits))
	if err != nil {
		return fmt.Errorf("centrifuge sent %q", line)
	}
	// A tick is queued and an answer is not, so an older tick may come second.
	piece := &c.view.Boards[0].Piece
	c.view.Playing, piece.N = true, max(piece.N, move)
	if c.plays {
		c.view.Ack = piece.N
	}
	return nil
}
