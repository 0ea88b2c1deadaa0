package peers

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/throwdown-games/throwdown/cmd/bench/internal/drive"
)

// The first byte of a Colyseus frame.
const (
	frameJoin  = 10
	frameState = 14
	framePatch = 15
	frameBytes = 17
)

// The types of message in cmd/bench/peers/colyseus/room.js.
const (
	messageMove = iota
	messageAgain
	messageUnchanged
)

// httpClient reuses its connections, so that a crowd's joins do not use up the local ports,
// and drops them before Node.js would, so that no request meets a closing one.
var httpClient = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 256, IdleConnTimeout: 2 * time.Second}}

type colyseus struct{}

// Play seats the players one after another, since the room gives out its seats in order.
func (colyseus) Play(ctx context.Context, url string, name drive.Game, seats []drive.Observer) (room string, players []drive.Seat, err error) {
	game, route := colyseusGames[name], "create/"+string(name)
	for i, observer := range seats {
		c := &colyseusConn{mirror: newMirror(game, i, true), moves: game.moves, observer: observer}
		room, err = c.join(ctx, url, route, game.options)
		if err != nil {
			for _, player := range players {
				_ = player.Close()
			}
			return "", nil, err
		}
		players, route = append(players, c), "joinById/"+room
	}
	return room, players, nil
}

func (colyseus) Watch(ctx context.Context, url, room string, spectator drive.Observer) (io.Closer, error) {
	c := &colyseusConn{mirror: newMirror(colyseusGames[drive.Tetris], 0, false), observer: spectator}
	if _, err := c.join(ctx, url, "joinById/"+room, "{}"); err != nil {
		return nil, err
	}
	return c, nil
}

func (colyseus) Idle(ctx context.Context, url string, failed func(error)) (io.Closer, error) {
	socket, _, err := dialColyseus(ctx, url, "joinOrCreate/lobby", "{}")
	if err != nil {
		return nil, err
	}
	socket.Listen(unexpected, failed)
	return socket, nil
}

// dialColyseus reserves a seat by the matchmaker's route, connects to it, and confirms the join.
// Like an SDK that has the schema, it asks not to be sent that.
func dialColyseus(ctx context.Context, url, route, options string) (_ *drive.Socket, room string, _ error) {
	seat, err := reserve(ctx, url+"/matchmake/"+route, options)
	if err != nil {
		return nil, "", err
	}
	socket, err := drive.Dial(ctx, fmt.Sprintf("%s/%s/%s?sessionId=%s&skipHandshake=1", url, seat.ProcessID, seat.RoomID, seat.SessionID))
	if err != nil {
		return nil, "", err
	}
	return socket, seat.RoomID, socket.Until(ctx, func(frame []byte) (bool, error) {
		if len(frame) == 0 || frame[0] != frameJoin {
			return false, unexpected(frame)
		}
		return true, socket.SendBinary([]byte{frameJoin})
	})
}

type reservation struct{ ProcessID, RoomID, SessionID string }

func reserve(ctx context.Context, url, options string) (seat reservation, _ error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, strings.NewReader(options))
	if err != nil {
		return seat, err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := httpClient.Do(request)
	if err != nil {
		return seat, err
	}
	body, err := io.ReadAll(response.Body)
	if err := errors.Join(err, response.Body.Close()); err != nil {
		return seat, err
	}
	if json.Unmarshal(body, &seat) != nil || seat.SessionID == "" {
		return seat, fmt.Errorf("colyseus gave no seat at %s: %q", url, body)
	}
	return seat, nil
}

func unexpected(frame []byte) error { return fmt.Errorf("colyseus sent %q", frame) }

// colyseusConn is a player's or a spectator's connection.
type colyseusConn struct {
	*drive.Socket
	mirror
	moves    []string
	observer drive.Observer
	move     [6]byte
}

// join returns once it has the state.
func (c *colyseusConn) join(ctx context.Context, url, route, options string) (room string, err error) {
	c.Socket, room, err = dialColyseus(ctx, url, route, options)
	if err != nil {
		return "", err
	}
	if err := c.Until(ctx, func(frame []byte) (bool, error) { return true, c.handle(frame) }); err != nil {
		return "", err
	}
	c.Listen(c.handle, c.observer.Failed)
	return room, nil
}

func (c *colyseusConn) Send(move drive.Move) error {
	number := slices.Index(c.moves, move.Name)
	if number < 0 {
		return fmt.Errorf("the game has no move %q", move.Name)
	}
	frame := append(c.move[:0], frameBytes, messageMove, byte(number), byte(move.Seq)) //nolint:gosec // only the low byte of Seq is sent
	return c.SendBinary(binary.LittleEndian.AppendUint16(frame, uint16(move.Arg)))     //nolint:gosec // no game counts that far
}

func (c *colyseusConn) handle(frame []byte) (err error) {
	before := c.status
	switch {
	case len(frame) > 0 && (frame[0] == framePatch || frame[0] == frameState):
		err = c.apply(frame[1:])
	case len(frame) == 3 && frame[0] == frameBytes && frame[1] == messageUnchanged:
		c.changedNothing(frame[2])
	default:
		err = unexpected(frame)
	}
	if err != nil {
		return err
	}
	c.observer.Update(&c.view, len(frame))
	if c.plays && c.status == over && before != over {
		return c.SendBinary([]byte{frameBytes, messageAgain})
	}
	return nil
}
