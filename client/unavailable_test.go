package client_test

import (
	"context"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/client"
	"github.com/throwdown-games/throwdown/client/wire"
)

// troubled is a node that refuses its room R so many more times. Each state of R holds a new number.
type troubled struct {
	refusals, states atomic.Int64
}

func (n *troubled) serve(request wire.Request, conn *websocket.Conn) {
	switch {
	case request.Move == "evict":
		_ = conn.Close(websocket.StatusTryAgainLater, "cut off")
	case request.Move == "slow":
		time.AfterFunc(10*time.Second, func() { say(conn, `{"type":"error","re":%d,"code":"unavailable"}`, request.ID) })
	case request.Op == "ping" || request.Op == "unwatch" || request.Topic == wire.TopicMe:
		say(conn, `{"type":"ok","re":%d}`, request.ID)
	case n.refusals.Add(-1) >= 0:
		say(conn, `{"type":"error","re":%d,"code":"unavailable"}`, request.ID)
	default:
		say(conn, `{"type":"state","topic":"R","seq":%[1]d,"data":{"state":%[1]d}}`, n.states.Add(1))
		say(conn, `{"type":"ok","re":%d,"topic":"R"}`, request.ID)
	}
}

func TestOpenAndWatchRideOutAnUnavailableRoomButNotForEver(t *testing.T) {
	for name, enter := range map[string]func(context.Context, *client.Client, string) (*client.Room[int], error){
		"open": client.Open[int], "watch": client.Watch[int],
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var node troubled
				c, began := mock(node.serve).dial(t), time.Now()
				node.refusals.Store(1000)
				_, err := enter(t.Context(), c, "R")
				require.ErrorIs(t, err, wire.ErrUnavailable)
				require.Equal(t, 15*time.Second, time.Since(began))

				hurried, cancel := context.WithTimeout(t.Context(), 1500*time.Millisecond)
				defer cancel()
				_, err = enter(hurried, c, "R")
				require.ErrorIs(t, err, context.DeadlineExceeded)
				require.ErrorIs(t, err, wire.ErrUnavailable)

				node.refusals.Store(10)
				require.Positive(t, must(enter(t.Context(), c, "R")).View().State)
			})
		})
	}
}

func TestAFeedOutlastsAnEvictionAndRefusedWatchesWhileAMoveWaits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var node troubled
		ctx, c := t.Context(), mock(node.serve).dial(t)
		room := must(client.Watch[int](ctx, c, "R"))
		require.Equal(t, 1, must(room.Next(ctx)).State)

		node.refusals.Store(3)
		require.ErrorIs(t, room.Act(ctx, "evict", nil), client.ErrOffline)
		awaitOnline(t, c, true)
		require.ErrorIs(t, room.Act(ctx, "slow", nil), wire.ErrUnavailable)
		require.Equal(t, 2, room.View().State)

		require.NoError(t, room.Act(ctx, "answered by a state", nil))
		require.Equal(t, 3, must(room.Next(ctx)).State)
	})
}
