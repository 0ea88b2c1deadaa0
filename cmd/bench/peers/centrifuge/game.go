package main

import (
	"encoding/json"
	"fmt"
	"log"
	"strconv"
	"sync"
	"time"

	"github.com/centrifugal/centrifuge"
)

const (
	width  = 10
	height = 20
)

type server struct {
	node  *centrifuge.Node
	games sync.Map // by room, which is the player's client ID and the spectators' channel
}

// A piece falls once a second, and steps sideways at each move.
type piece struct{ x, y, move int }

type game struct {
	room string

	mu    sync.Mutex
	piece piece
}

// apply changes the piece and hands the new state to send, which sees states in their order.
func (g *game) apply(change func(*piece), send func(state []byte)) {
	g.mu.Lock()
	defer g.mu.Unlock()
	change(&g.piece)
	send(g.piece.encode())
}

func (g *game) state() []byte {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.piece.encode()
}

func (p piece) encode() []byte {
	return fmt.Appendf(nil, `{"x":%d,"y":%d,"move":%d}`, p.x, p.y, p.move)
}

// find returns the game whose room is given as a JSON string.
func (s *server) find(data []byte) (*game, error) {
	var room string
	if err := json.Unmarshal(data, &room); err != nil {
		return nil, centrifuge.ErrorBadRequest
	}
	g, ok := s.games.Load(room)
	if !ok {
		return nil, centrifuge.ErrorUnknownChannel
	}
	return g.(*game), nil
}

// connected starts a game for a player, the only kind of client with a user ID.
func (s *server) connected(client *centrifuge.Client) {
	if client.UserID() == "" {
		return
	}
	g := &game{room: client.ID()}
	s.games.Store(g.room, g)
	client.OnRPC(func(e centrifuge.RPCEvent, answer centrifuge.RPCCallback) {
		move, err := strconv.Atoi(string(e.Data))
		if err != nil {
			answer(centrifuge.RPCReply{}, centrifuge.ErrorBadRequest)
			return
		}
		g.apply(func(p *piece) { p.x, p.move = (p.x+1)%width, move }, func(state []byte) {
			answer(centrifuge.RPCReply{Data: state}, nil)
			s.publish(g, state)
		})
	})
	go s.run(g, client)
}

// run sends the first state, then lets the piece fall until the player leaves.
func (s *server) run(g *game, player *centrifuge.Client) {
	defer s.games.Delete(g.room)
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	for {
		g.apply(func(p *piece) { p.y = (p.y + 1) % height }, func(state []byte) {
			_ = player.Send(state) // a failure closes the client, which ends this loop
			s.publish(g, state)
		})
		select {
		case <-ticker.C:
		case <-player.Context().Done():
			return
		}
	}
}

func (s *server) publish(g *game, state []byte) {
	if _, err := s.node.Publish(g.room, state); err != nil {
		log.Print(err)
	}
}
