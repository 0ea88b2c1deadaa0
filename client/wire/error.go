package wire

import "fmt"

// Code says why a request was refused. Each is an error, for [errors.Is].
type Code string

// The error codes, in the order that the server checks them.
const (
	ErrRateLimited Code = "rate_limited"
	ErrBadRequest  Code = "bad_request"
	ErrNotFound    Code = "not_found"
	ErrNotAllowed  Code = "not_allowed"
	ErrBadName     Code = "bad_name"
	ErrBadMove     Code = "bad_move"
	ErrStaleRound  Code = "stale_round"
	ErrUnavailable Code = "unavailable"
)

// Error returns the code as it is on the wire.
func (c Code) Error() string { return string(c) }

// Errorf returns an [*Error] with this code and a formatted message.
func (c Code) Errorf(format string, args ...any) error {
	return &Error{Code: c, Message: fmt.Sprintf(format, args...)}
}

// Error is a refused request: a code for programs and a message for people.
type Error struct {
	Code    Code
	Message string
}

// Error returns the message.
func (e *Error) Error() string { return e.Message }

// Unwrap returns the code.
func (e *Error) Unwrap() error { return e.Code }
