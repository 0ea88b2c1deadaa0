package kv

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// ErrUnreachable is in the error of a request that NATS did not answer.
var ErrUnreachable = errors.New("NATS is unreachable")

// noPeers is JetStream's code while too few of its servers have come up.
const noPeers = 10005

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
	return code == jetstream.JSErrCodeStreamWrongLastSequence || code == jetstream.JSErrCodeStreamWrongLastSequenceConstant
}

// undelivered reports whether a request reached no leader, and so has had no effect.
// A NATS server that has yet to hear of a new bucket answers that there is none.
func undelivered(err error) bool {
	const notAvailable = 10008
	_, code := apiError(err)
	return code == notAvailable || code == jetstream.JSErrCodeStreamNotFound ||
		isAny(err, nats.ErrNoResponders, jetstream.ErrNoStreamResponse, nats.ErrConnectionReconnecting, nats.ErrReconnectBufExceeded)
}

// Unanswered reports whether an error means only that NATS is down, or between leaders.
func Unanswered(err error) bool {
	status, code := apiError(err)
	return undelivered(err) || code == noPeers || status == http.StatusServiceUnavailable ||
		isAny(err, context.DeadlineExceeded, nats.ErrTimeout, nats.ErrDisconnected)
}
