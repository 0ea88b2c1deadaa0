package client_test

import (
	"context"
	"errors"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/client"
	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/engine/rpsls"
	"github.com/throwdown-games/throwdown/engine/tetris"
)

func TestAGameGoesOnAfterTheServerRestarts(t *testing.T) {
	ctx, s := t.Context(), serve(t)
	c := dial(t, s.url, nil)
	id, room := c.ID(), must(client.Open[rpsls.View](ctx, c, "rpsls"))
	require.NoError(t, room.Act(ctx, "rock", round(1)))

	s.stop()
	awaitOnline(t, c, false)
	require.ErrorIs(t, room.Act(ctx, "paper", round(2)), client.ErrOffline)
	require.Equal(t, 2, must(room.Next(ctx)).State.Round)
	s.start()

	require.Equal(t, 2, must(room.Next(ctx)).State.Round, "a fresh view wakes the feed, and nothing was replayed")
	require.NoError(t, room.Act(ctx, "spock", round(2)))
	require.Equal(t, rpsls.Spock, room.View().State.Last.A)
	require.Equal(t, client.Verified, room.Fairness())
	require.Equal(t, id, c.ID())
}

func TestARoomThatDidNotOutliveTheRestartIsGone(t *testing.T) {
	s := newServer(t.TempDir())
	c := dial(t, s.url, nil)
	room := must(client.Open[rpsls.View](t.Context(), c, "rpsls"))
	must(room.Next(t.Context()))
	s.stop()
	s.dir = t.TempDir()
	s.start()
	defer s.close()
	_, err := room.Next(t.Context())
	require.ErrorIs(t, err, client.ErrGone)
}

func TestASlowCallerGetsOnlyTheNewestView(t *testing.T) {
	ctx, c := t.Context(), dial(t, serve(t).url, nil)
	room := must(client.Open[tetris.View](ctx, c, "tetris"))
	require.NoError(t, room.Start(ctx))
	for range 5 {
		require.NoError(t, room.Act(ctx, "right", nil))
	}
	require.Equal(t, 5, must(room.Next(ctx)).State.Piece.X)
	require.NoError(t, room.Act(ctx, "left", nil))
	require.Equal(t, 4, must(room.Next(ctx)).State.Piece.X)
}

func TestARoomIsWatchedUntilItsLastFeedCloses(t *testing.T) {
	ctx, s := t.Context(), serve(t)
	c := dial(t, s.url, nil)
	room := must(client.Open[tetris.View](ctx, c, "tetris"))
	require.NoError(t, room.Start(ctx))
	top := room.View().State.Piece.Y
	var players sync.WaitGroup
	for range 10 {
		players.Go(func() {
			own := must(client.Watch[tetris.View](ctx, c, room.ID()))
			err := errors.Join(own.Act(ctx, "down", nil), c.Ping(ctx))
			assert.Greater(t, own.View().State.Piece.Y, top)
			own.Close()
			if assert.NoError(t, err) {
				assert.ErrorIs(t, own.Act(ctx, "down", nil), client.ErrClosed)
			}
		})
	}
	players.Wait()
	require.NoError(t, room.Act(ctx, "down", nil))
	require.Equal(t, top+11, room.View().State.Piece.Y)

	spectator := must(client.Watch[tetris.View](ctx, dial(t, s.url, nil), room.ID()))
	room.Close()
	await(t, spectator.Feed, func(b board) bool { return b.Status == wire.Paused })
}

func TestMeShowsARequestsEffectOnceItReturns(t *testing.T) {
	ctx, s := t.Context(), serve(t)
	ann, bo := dial(t, s.url, nil), dial(t, s.url, &client.Options{Bot: true})
	me := ann.Me()
	require.NoError(t, bo.SetName(ctx, "Bo 1"))
	require.Equal(t, "Bo 1", bo.Me().View().Name)
	require.Equal(t, map[string]wire.Player{bo.ID(): {Name: "Bo 1", Bot: true}}, must(ann.Find(ctx, "bo 1")))
	require.NoError(t, ann.Queue(ctx, "rpsls"))
	require.Equal(t, "rpsls", me.View().Queue)
	require.NoError(t, ann.Unqueue(ctx))
	require.Empty(t, me.View().Queue)

	declined := must(ann.Challenge(ctx, bo.ID(), "", map[string]int{"first_to": 7}))
	require.Contains(t, me.View().Challenges, declined)
	require.NoError(t, bo.Decline(ctx, declined))
	terms, status, err := ann.Peek(ctx, declined)
	require.NoError(t, err)
	require.Equal(t, wire.Declined, status)
	require.Equal(t, 7, terms.Options["first_to"])

	id := must(ann.Accept(ctx, must(bo.Invite(ctx, "rpsls", nil))))
	require.Contains(t, me.View().Rooms, id)
	room := must(client.Watch[rpsls.View](ctx, ann, id))
	require.NoError(t, ann.Leave(ctx, id))
	require.Empty(t, me.View().Rooms)
	require.ErrorIs(t, room.Err(), client.ErrGone)
}

func TestErrorsWorkWithErrorsIsAndLeaveTheLinkUp(t *testing.T) {
	ctx, c := t.Context(), dial(t, serve(t).url, nil)
	room := must(client.Open[rpsls.View](ctx, c, "rpsls"))
	require.ErrorIs(t, room.Act(ctx, "dynamite", round(1)), wire.ErrBadMove)
	require.ErrorIs(t, room.Act(ctx, "rock", round(9)), wire.ErrStaleRound)
	require.ErrorIs(t, room.Start(ctx), wire.ErrNotAllowed)
	require.ErrorIs(t, c.SetName(ctx, " "), wire.ErrBadName)
	require.ErrorIs(t, c.SetName(ctx, strings.Repeat("x", 5000)), wire.ErrBadRequest)
	_, err := client.Watch[rpsls.View](ctx, c, "nowhere")
	require.ErrorIs(t, err, wire.ErrNotFound)
	_, err = client.Watch[int](ctx, c, room.ID())
	require.ErrorContains(t, err, "the view is not a")
	ended, cancel := context.WithCancel(ctx)
	cancel()
	require.ErrorIs(t, c.Ping(ended), context.Canceled)
	require.NoError(t, room.Restart(ctx))

	require.NoError(t, c.Close())
	require.ErrorIs(t, c.Ping(ctx), client.ErrClosed)
	_, err = room.Next(ctx)
	require.ErrorIs(t, err, client.ErrClosed)
}

func TestDialingAnotherPageAsksForTheLobby(t *testing.T) {
	s := serve(t)
	for _, page := range []string{"/watch", "/play/tetris", "/join/K3XF7AB2CDQ4MZ6P"} {
		_, err := client.Dial(t.Context(), s.url+page, nil)
		require.ErrorContains(t, err, "the server's lobby", page)
	}
}

func TestTheSDKLinksNoServer(t *testing.T) {
	packages := string(must(exec.CommandContext(t.Context(), "go", "list", "-deps", ".").Output()))
	require.Contains(t, packages, "throwdown/client/wire")
	require.NotRegexp(t, `throwdown/hub|throwdown/web|bbolt|nats-io`, packages)
}
