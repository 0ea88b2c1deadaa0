package peers

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/coder/websocket"

	"github.com/throwdown-games/throwdown/cmd/bench/internal/drive"
)

// The first byte of a Colyseus frame.
const (
	frameJoin  = 10
	frameInput = 13
	frameState = 14
	framePatch = 15
)

// A state or patch is a run of fields: a byte with the field's position, then a number.
const (
	positionMask = 0x3f
	movePosition = 2
)

// The bytes that announce a number above 127: big-endian in an input, little-endian in a state.
const (
	markUint8  = 0xcc
	markUint16 = 0xcd
	markUint32 = 0xce
)

type colyseus struct{}

type colyseusConn struct {
	*conn
	room  string
	idles bool
}

func (colyseus) Play(ctx context.Context, url string, on drive.Events) (drive.Player, error) {
	c, err := dialColyseus(ctx, url, "create/game", on)
	if err != nil {
		return nil, err
	}
	c.plays = true
	return c, c.start(ctx, c.handle)
}

func (colyseus) Watch(ctx context.Context, url, room string, on drive.Events) (io.Closer, error) {
	c, err := dialColyseus(ctx, url, "joinById/"+room, on)
	if err != nil {
		return nil, err
	}
	return c, c.start(ctx, c.handle)
}

func (colyseus) Idle(ctx context.Context, url string, on drive.Events) (io.Closer, error) {
	c, err := dialColyseus(ctx, url, "joinOrCreate/lobby", on)
	if err != nil {
		return nil, err
	}
	c.idles = true
	return c, c.start(ctx, c.handle)
}

// dialColyseus reserves a seat by the matchmaker's route, and connects to it.
func dialColyseus(ctx context.Context, url, route string, on drive.Events) (*colyseusConn, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url+"/matchmake/"+route, strings.NewReader("{}"))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := httpClient.Do(request)
	if err != nil {
		return nil, err
	}
	body, err := io.ReadAll(response.Body)
	if err = errors.Join(err, response.Body.Close()); err != nil {
		return nil, err
	}
	var seat struct{ ProcessID, RoomID, SessionID string }
	if json.Unmarshal(body, &seat) != nil || seat.SessionID == "" {
		return nil, fmt.Errorf("colyseus gave no seat for %s: %q", route, body)
	}
	c, err := dial(ctx, fmt.Sprintf("%s/%s/%s?sessionId=%s", url, seat.ProcessID, seat.RoomID, seat.SessionID), websocket.MessageBinary, on)
	if err != nil {
		return nil, err
	}
	return &colyseusConn{conn: c, room: seat.RoomID}, nil
}

func (c *colyseusConn) Room() string { return c.room }

// Move sends the message's type and then n, both in MessagePack.
func (c *colyseusConn) Move(n int) error {
	input := []byte{frameInput, 0xa4, 'm', 'o', 'v', 'e', markUint32}
	return c.send(binary.BigEndian.AppendUint32(input, uint32(n))) //nolint:gosec // a run has far fewer moves
}

func (c *colyseusConn) handle(frame []byte) (err error) {
	if len(frame) == 0 {
		return errors.New("colyseus sent an empty frame")
	}
	switch frame[0] {
	case frameJoin:
		c.ready = c.idles // the lobby has no state to wait for
		return c.send([]byte{frameJoin})
	case frameState:
		c.ready = true
		c.move, err = shownMove(frame[1:], 0)
		return err
	case framePatch:
		move, err := shownMove(frame[1:], c.move)
		if err == nil {
			c.updated(len(frame), move)
		}
		return err
	default:
		return fmt.Errorf("colyseus sent %q", frame)
	}
}

// shownMove returns the move that the fields set, or the one shown before if they leave it alone.
func shownMove(fields []byte, move int) (int, error) {
	for rest := fields; len(rest) > 0; {
		value, size := number(rest[1:])
		if size == 0 {
			return 0, fmt.Errorf("colyseus sent fields that are not the toy game's: %x", fields)
		}
		if rest[0]&positionMask == movePosition {
			move = value
		}
		rest = rest[1+size:]
	}
	return move, nil
}

// number decodes the whole number at the start of b. Its size is 0 if there is none.
func number(b []byte) (value, size int) {
	switch {
	case len(b) >= 1 && b[0] < 0x80:
		return int(b[0]), 1
	case len(b) >= 2 && b[0] == markUint8:
		return int(b[1]), 2
	case len(b) >= 3 && b[0] == markUint16:
		return int(binary.LittleEndian.Uint16(b[1:])), 3
	case len(b) >= 5 && b[0] == markUint32:
		return int(binary.LittleEndian.Uint32(b[1:])), 5
	}
	return 0, 0
}
