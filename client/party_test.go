package client_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/client"
	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/engine/battle"
)

type boards = wire.Room[battle.View]

func TestAHostFillsARoomStartsItAndRemovesPlayers(t *testing.T) {
	ctx, url := t.Context(), serve(t).url
	ada, bo := dial(t, url, nil), dial(t, url, nil)
	_, _, err := ada.Host(ctx, "rpsls", nil)
	require.ErrorIs(t, err, wire.ErrBadRequest)
	require.Empty(t, ada.Me().View().Challenges)

	id, invite, err := ada.Host(ctx, "battle", nil)
	require.NoError(t, err)
	room := must(client.Watch[battle.View](ctx, ada, id))
	guest := must(client.Watch[battle.View](ctx, bo, must(bo.Accept(ctx, invite))))
	require.ErrorIs(t, guest.AddBot(ctx), wire.ErrNotAllowed)
	require.NoError(t, room.AddBot(ctx))
	require.NoError(t, room.Start(ctx))
	require.Len(t, room.View().State.Boards, 3)

	require.NoError(t, room.Kick(ctx, bo.ID()))
	require.NoError(t, room.Kick(ctx, room.View().Seats["c"].ID))
	over := await(t, guest.Feed, func(v boards) bool { return v.Status == wire.Over })
	require.Equal(t, map[string]int{"a": 1, "b": 3, "c": 2}, over.Ranks)

	history := must(ada.History(ctx, ""))
	require.Len(t, history.Games, 1)
	require.Equal(t, over.Record, history.Games[0].Result.Record)
	_, err = ada.History(ctx, "no such page")
	require.ErrorIs(t, err, wire.ErrBadRequest)
}

func TestSentMovesAreNumberedOnFromTheLastAck(t *testing.T) {
	ctx, c := t.Context(), dial(t, serve(t).url, nil)
	id, _, err := c.Host(ctx, "battle", nil)
	require.NoError(t, err)
	room := must(client.Watch[battle.View](ctx, c, id))
	require.NoError(t, room.AddBot(ctx))
	require.NoError(t, room.Start(ctx))
	x := room.View().State.Boards["a"].Piece.X
	require.EqualValues(t, 1, must(room.Send("right", nil)))
	require.EqualValues(t, 2, must(room.Send("no such move", nil)))
	require.Equal(t, x+1, await(t, room.Feed, func(v boards) bool { return v.Ack == 2 }).State.Boards["a"].Piece.X)

	room.Close()
	_, err = room.Send("right", nil)
	require.ErrorIs(t, err, client.ErrClosed)
	require.EqualValues(t, 3, must(must(client.Watch[battle.View](ctx, c, id)).Send("right", nil)))
}

func TestEventsWakeAFeedAndAreEachGivenOnce(t *testing.T) {
	seq := 1
	c := mock(func(request wire.Request, conn *websocket.Conn) {
		if request.Op == "watch" {
			say(conn, `{"type":"state","topic":"R","seq":%d,"data":{"state":{}}}`, seq)
		} else {
			seq++
			say(conn, `{"type":"patch","topic":"R","seq":%d,"events":[%s],"data":{}}`, seq, request.Move)
		}
		say(conn, `{"type":"ok","re":%d}`, request.ID)
	}).dial(t)
	ctx := t.Context()
	room := must(client.Watch[json.RawMessage](ctx, c, "R"))
	must(room.Next(ctx))
	require.NoError(t, room.Act(ctx, "1,2", nil))
	must(room.Next(ctx))
	late := must(client.Watch[json.RawMessage](ctx, c, "R"))
	require.NoError(t, room.Act(ctx, "3", nil))
	require.Equal(t, "[1 2 3]", fmt.Sprintf("%s", room.Events()))
	require.Equal(t, "[3]", fmt.Sprintf("%s", late.Events()))
	require.Empty(t, room.Events())

	require.NoError(t, room.Act(ctx, "4,"+strings.Repeat("5,", 1023)+"6", nil))
	events := room.Events()
	require.Len(t, events, 1024)
	require.Equal(t, "5 6", fmt.Sprintf("%s %s", events[0], events[1023]))
}
