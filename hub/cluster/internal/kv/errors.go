package kv

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// ErrUnreachable is in the error of a request that NATS did not answer.
var ErrUnreachable = errors.New("NATS is unreachable")

// ErrFull is in the error of a write for which the server, the account or the bucket has no space.
var ErrFull = errors.New("JetStream is full")

var errGap = errors.New("a change was lost on its way")

// JetStream's codes that the client has no name for.
const (
	accountFull  = 10002
	noPeers      = 10005
	notAvailable = 10008
	serverFull   = 10023
	notClustered = 10074
	storeFailed  = 10077
)

func isAny(err error, targets ...error) bool {
	return slices.ContainsFunc(targets, func(target error) bool { return errors.Is(err, target) })
}

func apiError(err error) (status int, code jetstream.ErrorCode) {
	if api, is := errors.AsType[*jetstream.APIError](err); is {
		return api.Code, api.ErrorCode
	}
	if api, is := errors.AsType[*nats.APIError](err); is {
		return api.Code, jetstream.ErrorCode(api.ErrorCode)
	}
	return 0, 0
}

func conflict(err error) bool {
	_, code := apiError(err)
	return code == jetstream.JSErrCodeStreamWrongLastSequence
}

// busy reports whether a write was turned away, with its revision unchecked, because another to its key was under way.
// That can be the same writer's last one, which a leader acknowledges just before it counts it as done.
func busy(err error) bool {
	_, code := apiError(err)
	return code == jetstream.JSErrCodeStreamWrongLastSequenceConstant
}

func full(err error) bool {
	_, code := apiError(err)
	return code == accountFull || code == serverFull || (code == storeFailed && strings.Contains(err.Error(), "maximum"))
}

// undelivered reports whether a request reached no leader, and so has had no effect.
// A NATS server that has yet to hear of a new bucket answers that there is none.
func undelivered(err error) bool {
	_, code := apiError(err)
	return code == notAvailable || code == jetstream.JSErrCodeStreamNotFound ||
		isAny(err, nats.ErrNoResponders, jetstream.ErrNoStreamResponse, nats.ErrConnectionReconnecting, nats.ErrReconnectBufExceeded)
}

// Unanswered reports whether an error means only that NATS is down, or between leaders.
func Unanswered(err error) bool {
	status, _ := apiError(err)
	return undelivered(err) || status == http.StatusServiceUnavailable ||
		isAny(err, context.DeadlineExceeded, nats.ErrTimeout, nats.ErrDisconnected)
}
