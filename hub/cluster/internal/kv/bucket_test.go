package kv

import (
	"context"
	"testing"
	"testing/synctest"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/stretchr/testify/assert"

	"github.com/throwdown-games/throwdown/hub/internal/store"
)

func TestAWriteThatFindsAnotherUnderWayIsNoConflictYet(t *testing.T) {
	underWay := &jetstream.APIError{Code: 400, ErrorCode: jetstream.JSErrCodeStreamWrongLastSequenceConstant}
	stale := &jetstream.APIError{Code: 400, ErrorCode: jetstream.JSErrCodeStreamWrongLastSequence}
	for name, c := range map[string]struct{ then, want error }{
		"the other was its own predecessor": {nil, nil},
		"the other was a rival's":           {stale, store.ErrConflict},
		"the other is never committed":      {underWay, ErrUnreachable},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				b, next := &Bucket{conn: &nats.Conn{}}, error(underWay)
				err := b.try(t.Context(), func(context.Context) (err error) {
					err, next = next, c.then
					return err
				})
				assert.ErrorIs(t, err, c.want)
			})
		})
	}
}
