package client

import (
	"errors"

	"github.com/coder/websocket"

	"github.com/throwdown-games/throwdown/client/wire"
)

// barred is the server's reason for shutting out a player who is banned or deleted.
type barred string

func (b barred) Error() string { return string(b) }
func (barred) Unwrap() []error { return []error{ErrDenied, ErrClosed} }

// explainClose returns a close with [wire.CloseBarred] as barred, and any other error as it is.
func explainClose(err error) error {
	if closed, is := errors.AsType[websocket.CloseError](err); is && closed.Code == wire.CloseBarred {
		return barred(closed.Reason)
	}
	return err
}
