package drive

import (
	"context"
	"io"
	"strconv"
)

// Floor drives cmd/bench/peers/floor, whose every update is a move's number or a tick.
type Floor struct{}

// Play implements [Driver].
func (Floor) Play(ctx context.Context, url string, on Events) (Player, error) {
	on = on.filled()
	p := &floorPlayer{}
	l, err := dial(ctx, url+"/play", func(_ *link, room []byte) (bool, error) {
		p.room = string(room)
		return true, nil
	})
	if err != nil {
		return nil, err
	}
	p.link = l
	l.listen(on, func(update []byte) error {
		move := number(update)
		if move > 0 {
			on.Answered(move)
		}
		on.Update(len(update), move)
		return nil
	})
	return p, nil
}

// Watch implements [Driver].
func (Floor) Watch(ctx context.Context, url, room string, on Events) (io.Closer, error) {
	return listenToFloor(ctx, url+"/watch/"+room, on.filled(), anyGreeting)
}

// Idle implements [Driver].
func (Floor) Idle(ctx context.Context, url string, on Events) (io.Closer, error) {
	return listenToFloor(ctx, url+"/idle", on.filled(), nil)
}

func anyGreeting(*link, []byte) (bool, error) { return true, nil }

func listenToFloor(ctx context.Context, url string, on Events, greet func(*link, []byte) (bool, error)) (io.Closer, error) {
	l, err := dial(ctx, url, greet)
	if err != nil {
		return nil, err
	}
	l.listen(on, func(update []byte) error {
		on.Update(len(update), number(update))
		return nil
	})
	return l, nil
}

type floorPlayer struct {
	*link
	room string
}

func (p *floorPlayer) Room() string { return p.room }

func (p *floorPlayer) Move(n int) error { return p.write(strconv.AppendInt(nil, int64(n), 10)) }
