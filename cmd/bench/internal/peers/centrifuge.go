package peers

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strconv"

	"github.com/coder/websocket"

	"github.com/throwdown-games/throwdown/cmd/bench/internal/drive"
)

// centrifugePing is both the server's ping and the client's answer.
var centrifugePing = []byte("{}")

type centrifuge struct{}

type centrifugeConn struct {
	*conn
	id string // a player's is also its room
}

// centrifugeMessage holds the parts of a reply or a push that the toy game uses.
type centrifugeMessage struct {
	Connect *struct{ Client string }
	RPC     *centrifugeState
	Push    struct{ Pub, Message *centrifugeState }
}

type centrifugeState struct{}

func (centrifuge) Play(ctx context.Context, url string, on drive.Events) (drive.Player, error) {
	return dialCentrifuge(ctx, url, "player", "", on)
}

func (centrifuge) Watch(ctx context.Context, url, room string, on drive.Events) (io.Closer, error) {
	return dialCentrifuge(ctx, url, "spectator", room, on)
}

func (centrifuge) Idle(ctx context.Context, url string, on drive.Events) (io.Closer, error) {
	return dialCentrifuge(ctx, url, "idler", "", on)
}

func dialCentrifuge(ctx context.Context, url, role, room string, on drive.Events) (drive.Player, error) {
	base, err := dial(ctx, url, websocket.MessageText, on)
	if err != nil {
		return nil, err
	}
	base.plays = role == "player"
	c := &centrifugeConn{conn: base}
	if err := c.send(fmt.Appendf(nil, `{"id":1,"connect":{"name":%q,"data":%q}}`, role, room)); err != nil {
		_ = c.Close()
		return nil, err
	}
	return c, c.start(ctx, c.handle)
}

func (c *centrifugeConn) Room() string { return c.id }

// Move numbers its command after the connect command, which is 1.
func (c *centrifugeConn) Move(n int) error {
	return c.send(fmt.Appendf(nil, `{"id":%d,"rpc":{"data":%d}}`, n+1, n))
}

// handle takes a frame, which batches one message a line.
func (c *centrifugeConn) handle(frame []byte) error {
	for line := range bytes.Lines(frame) {
		if err := c.handleMessage(bytes.TrimSpace(line)); err != nil {
			return err
		}
	}
	return nil
}

func (c *centrifugeConn) handleMessage(line []byte) error {
	if bytes.Equal(line, centrifugePing) {
		return c.send(centrifugePing)
	}
	// Decoding each of a crowd's messages in full would count the load's own time as the server's.
	if _, rest, shown := bytes.Cut(line, []byte(`"move":`)); shown && c.ready {
		digits, _, _ := bytes.Cut(rest, []byte("}"))
		move, err := strconv.Atoi(string(digits))
		// A tick is queued and an answer is not, so an older tick may come second.
		c.updated(len(line), max(c.move, move))
		return err
	}
	var message centrifugeMessage
	if err := json.Unmarshal(line, &message); err != nil {
		return err
	}
	state := cmp.Or(message.Push.Pub, message.Push.Message, message.RPC)
	switch {
	case message.Connect != nil:
		c.id = message.Connect.Client
		c.ready = !c.plays // a player's first state follows once its game runs
	case state == nil:
		return fmt.Errorf("centrifuge sent %q", line)
	default:
		c.ready = true
	}
	return nil
}
