package serve_test

import (
	"context"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/client"
	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/cmd/internal/e2e/rig"
	"github.com/throwdown-games/throwdown/engine/battle"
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
	ctx, s := t.Context(), rig.Serve(t, nil, "--tick", "5ms") // too fast for a bot, so its games are short
	process := rig.Command(t, "bots", s.URL, "--count", "1")
	require.NoError(t, process.Start())
	t.Cleanup(func() { _ = process.Wait() })
	c, err := client.Dial(ctx, s.URL, nil)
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

func TestBotsPlayBattleTogetherAndWithWhoeverChallengesOrQueues(t *testing.T) {
	t.Parallel()
	ctx, s := t.Context(), rig.Serve(t, nil, "--tick", "100ms")
	process := rig.Command(t, "bots", s.URL, "--count", "2")
	require.NoError(t, process.Start())
	t.Cleanup(func() { _ = process.Wait() })
	c, err := client.Dial(ctx, s.URL, nil)
	require.NoError(t, err)
	defer c.Close()
	// steers returns the first player in a room who is seen to have moved a piece sideways.
	steers := func(id string) (player wire.Seat) {
		room, err := client.Watch[battle.View](ctx, c, id)
		require.NoError(t, err)
		awaitView(t, room.Feed, func(r wire.Room[battle.View]) bool {
			for seat, board := range r.State.Boards {
				if board.Piece.X != 0 {
					player = r.Seats[string(seat)]
				}
			}
			return player.ID != ""
		})
		return player
	}
	nextMatch := func() string {
		return slices.Collect(maps.Keys(awaitView(t, c.Me(), func(me wire.Me) bool { return len(me.Rooms) == 1 }).Rooms))[0]
	}

	lobby, err := c.Lobby(ctx)
	require.NoError(t, err)
	var table string
	awaitView(t, lobby, func(l wire.Lobby) bool {
		for id, listing := range l.Rooms {
			if listing.Game == "battle" {
				table = id
			}
		}
		return table != ""
	})
	bot := steers(table).ID
	_, err = c.Challenge(ctx, bot, "battle", nil)
	require.NoError(t, err)
	match := nextMatch()
	require.Equal(t, bot, steers(match).ID)
	require.NoError(t, c.Leave(ctx, match))
	require.NoError(t, c.Queue(ctx, "battle"))
	opponent := steers(nextMatch())
	require.Equal(t, wire.Seat{ID: opponent.ID, Name: "Bolt"}, opponent, "it is no bot of the server's")
}

func TestBotsPlayATournamentAcrossAKillAndStopWhenItIsOver(t *testing.T) {
	t.Parallel()
	ctx, data := t.Context(), t.TempDir()
	s := rig.Serve(t, nil, "--data", data)
	c, err := client.Dial(ctx, s.URL, nil)
	require.NoError(t, err)
	defer c.Close()
	hosted, err := c.HostTournament(ctx, "rps", "Rehearsal", time.Hour, map[string]int{"first_to": 1})
	require.NoError(t, err)
	process := rig.Command(t, "bots", s.URL, "--count", "3", "--enter", strings.ToLower(hosted.View().Code))
	require.NoError(t, process.Start())
	for id := range awaitView(t, hosted.Feed, func(v wire.Tournament) bool { return v.Players == 3 }).Standings {
		require.NoError(t, hosted.Kick(ctx, id), "the others play on")
		break
	}
	require.NoError(t, hosted.Start(ctx))
	awaitWins := func(wanted int) {
		awaitView(t, hosted.Feed, func(v wire.Tournament) bool {
			wins := 0
			for _, standing := range v.Standings {
				wins += standing.Wins
			}
			return wins >= wanted
		})
	}
	awaitWins(1)

	require.NoError(t, s.Process.Kill())
	require.Error(t, s.Wait())
	rig.Serve(t, nil, "--data", data, "--addr", strings.TrimPrefix(s.URL, "http://"))
	awaitWins(3)
	require.NoError(t, hosted.Finish(ctx))
	require.NoError(t, process.Wait())
	awaitView(t, hosted.Feed, func(v wire.Tournament) bool { return v.Status == wire.Over })
}

func TestBotsSayWhatIsWrongWithTheirArguments(t *testing.T) {
	s := rig.Serve(t, nil)
	for complaint, args := range map[string][]string{
		"--count must be from 1 to 200": {"bots", s.URL, "--count", "0"},
		"is not a server's address":     {"bots", "ftp://"},
		`cannot enter "KX7 MHC"`:        {"bots", s.URL, "--enter", "KX7 MHC"},
		"404 Not Found":                 {"bots", s.URL + "/elsewhere"},
	} {
		_, stderr, status := rig.Run(t, args...)
		require.Contains(t, stderr, complaint)
		require.NotZero(t, status)
	}
}
