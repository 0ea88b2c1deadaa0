// Package drive says what a workload needs of a server's client, and holds the
// clients of Throwdown and of the floor.
package drive

import (
	"context"
	"io"
)

// Driver speaks one server's protocol. A url is the server's root, as in
// http://127.0.0.1:8080. A ctx bounds only the call, not the connection.
type Driver interface {
	// Play returns once its own game is ticking once a second.
	Play(ctx context.Context, url string, on Events) (Player, error)
	// Watch returns once it has the room's state.
	Watch(ctx context.Context, url, room string, on Events) (io.Closer, error)
	// Idle returns a connection that does nothing but stay open.
	Idle(ctx context.Context, url string, on Events) (io.Closer, error)
}

// Player is a connection with a game of its own.
type Player interface {
	Room() string
	// Move sends the n-th move, counted from 1. Each one changes the state.
	Move(n int) error
	io.Closer
}

// Events are called on the connection's reader. The workloads here set all of
// them; the drivers of this package also take nil.
type Events struct {
	// Answered tells a player that the update which shows move n, and all before it, has come.
	Answered func(n int)
	// Update gives the size of any update, and the newest move that it shows, or 0 if that cannot be told.
	Update func(bytes, move int)
	// Failed reports an error from the server, or a connection that ended without Close.
	Failed func(error)
}

func (on Events) filled() Events {
	if on.Answered == nil {
		on.Answered = func(int) {}
	}
	if on.Update == nil {
		on.Update = func(int, int) {}
	}
	if on.Failed == nil {
		on.Failed = func(error) {}
	}
	return on
}
