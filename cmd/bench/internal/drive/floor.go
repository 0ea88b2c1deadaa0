package drive

import (
	"context"
	"io"
	"strconv"
)

// Floor is the client of the servers in cmd/bench/peers/floor, whose every message is a move's number or a tick.
type Floor struct{}

// Play implements [Client], for one seat.
func (Floor) Play(ctx context.Context, url string, _ Game, seats []Observer) (string, []Seat, error) {
	room, socket, err := joinFloor(ctx, url+"/play", seats[0])
	if err != nil {
		return "", nil, err
	}
	return room, []Seat{&floorSeat{Socket: socket}}, nil
}

// Watch implements [Client].
func (Floor) Watch(ctx context.Context, url, room string, spectator Observer) (io.Closer, error) {
	_, socket, err := joinFloor(ctx, url+"/watch/"+room, spectator)
	return socket, err
}

// Idle implements [Client].
func (Floor) Idle(ctx context.Context, url string, failed func(error)) (io.Closer, error) {
	socket, err := Dial(ctx, url+"/idle")
	if err == nil {
		socket.Listen(func([]byte) error { return nil }, failed)
	}
	return socket, err
}

func joinFloor(ctx context.Context, url string, observer Observer) (greeting string, socket *Socket, err error) {
	socket, err = Dial(ctx, url)
	if err != nil {
		return "", nil, err
	}
	err = socket.Until(ctx, func(message []byte) (bool, error) {
		greeting = string(message)
		return true, nil
	})
	if err != nil {
		return "", nil, err
	}
	view := &View{Playing: true, Boards: make([]Board, 1)}
	observer.Update(view, len(greeting))
	socket.Listen(func(message []byte) error {
		view.Ack = max(view.Ack, number(message))
		view.Boards[0].Piece.N = view.Ack
		observer.Update(view, len(message))
		return nil
	}, observer.Failed)
	return greeting, socket, nil
}

type floorSeat struct {
	*Socket
	digits [20]byte
}

func (s *floorSeat) Send(move Move) error {
	return s.SendText(strconv.AppendInt(s.digits[:0], int64(move.Seq), 10))
}
