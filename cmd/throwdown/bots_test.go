package main

import (
	"context"
	"os/exec"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/client"
	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/engine/rpsls"
	"github.com/throwdown-games/throwdown/engine/tetris"
)

func awaitView[T any](t *testing.T, feed *client.Feed[T], wanted func(T) bool) T {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	for view := feed.View(); ; {
		if wanted(view) {
			return view
		}
		var err error
		view, err = feed.Next(ctx)
		require.NoError(t, err)
	}
}

func TestABotPlaysTetrisAgainAndAgainAndTakesChallengesAndRematches(t *testing.T) {
	t.Parallel()
	ctx, s := t.Context(), serve(t, nil, "--tick", "5ms") // too fast for a bot, so its games are short
	process := exec.CommandContext(ctx, binary, "bots", s.url, "--count", "1")
	require.NoError(t, process.Start())
	t.Cleanup(func() { _ = process.Wait() })
	c, err := client.Dial(ctx, s.url, nil)
	require.NoError(t, err)
	defer c.Close()

	lobby, err := c.Lobby(ctx)
	require.NoError(t, err)
	listed := awaitView(t, lobby, func(l wire.Lobby) bool { return len(l.Rooms) == 1 })
	var board *client.Room[tetris.View]
	for id := range listed.Rooms {
		board, err = client.Watch[tetris.View](ctx, c, id)
		require.NoError(t, err)
	}
	bot := awaitView(t, board.Feed, func(r wire.Room[tetris.View]) bool { return r.Status == wire.Over }).Seats["a"].ID
	awaitView(t, board.Feed, func(r wire.Room[tetris.View]) bool { return r.Status == wire.Playing })
	require.Equal(t, wire.Player{Name: "Bolt", Bot: true}, lobby.View().Players[bot])

	_, err = c.Challenge(ctx, bot, "rps", map[string]int{"first_to": 1})
	require.NoError(t, err)
	for id := range awaitView(t, c.Me(), func(me wire.Me) bool { return len(me.Rooms) == 1 }).Rooms {
		match, err := client.Watch[rpsls.View](ctx, c, id)
		require.NoError(t, err)
		for view := match.View(); view.Status != wire.Over; {
			require.NoError(t, match.Act(ctx, "rock", map[string]int{"round": view.State.Round}))
			view = awaitView(t, match.Feed, func(r wire.Room[rpsls.View]) bool { return r.State.Pick == "" })
		}
		require.NoError(t, match.Start(ctx))
		awaitView(t, match.Feed, func(r wire.Room[rpsls.View]) bool { return r.Status == wire.Playing && r.State.Picked["b"] })
	}
}

func TestBotsSayWhatIsWrongWithTheirArguments(t *testing.T) {
	s := serve(t, nil)
	for complaint, args := range map[string][]string{
		"--count must be from 1 to 200": {"bots", s.url, "--count", "0"},
		"is not a server's address":     {"bots", "ftp://"},
		"404 Not Found":                 {"bots", s.url + "/elsewhere"},
	} {
		_, stderr, status := run(t, args...)
		require.Contains(t, stderr, complaint)
		require.NotZero(t, status)
	}
}
