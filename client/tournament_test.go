package client_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/client"
	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/engine/rpsls"
)

func TestATournamentIsHostedEnteredPlayedAndFinished(t *testing.T) {
	ctx, url := t.Context(), serve(t).url
	host, ada, bo := dial(t, url, nil), dial(t, url, nil), dial(t, url, nil)
	hosted := must(host.HostTournament(ctx, "rpsls", "Friday", time.Hour, map[string]int{"first_to": 1}))
	require.Equal(t, 3600, hosted.View().Seconds)
	require.True(t, host.Me().View().Tournaments[hosted.ID()].Host)

	adas := must(ada.FindTournament(ctx, " "+strings.ToLower(hosted.View().Code)))
	bos := must(bo.WatchTournament(ctx, hosted.ID()))
	require.Zero(t, bos.View().Players)
	require.NoError(t, adas.Enter(ctx))
	require.Contains(t, ada.Me().View().Tournaments, hosted.ID())
	require.NoError(t, bos.Enter(ctx))
	require.NoError(t, bos.TakeBreak(ctx))
	require.Equal(t, wire.OnBreak, bos.View().Standings[bo.ID()].State)
	require.NoError(t, bos.Enter(ctx))
	require.ErrorIs(t, adas.Start(ctx), wire.ErrNotAllowed)
	require.NoError(t, hosted.Start(ctx))

	match := await(t, adas.Feed, func(v wire.Tournament) bool { return v.Match != "" }).Match
	require.NoError(t, hosted.Finish(ctx))
	require.NoError(t, must(client.Watch[rpsls.View](ctx, ada, match)).Act(ctx, "paper", round(1)))
	require.NoError(t, must(client.Watch[rpsls.View](ctx, bo, match)).Act(ctx, "rock", round(1)))
	over := await(t, hosted.Feed, func(v wire.Tournament) bool { return v.Status == wire.Over })
	require.Equal(t, wire.Standing{Name: ada.Me().View().Name, Points: 2, Place: 1, Played: 1, Wins: 1}, over.Standings[ada.ID()])
}

func TestATournamentsHostResetsANameAndRemovesAPlayer(t *testing.T) {
	ctx, url := t.Context(), serve(t).url
	host, ada := dial(t, url, nil), dial(t, url, nil)
	hosted := must(host.HostTournament(ctx, "rpsls", "Friday", time.Hour, nil))
	generated := ada.Me().View().Name
	require.NoError(t, ada.SetName(ctx, "Rude"))
	adas := must(ada.WatchTournament(ctx, hosted.ID()))
	require.NoError(t, adas.Enter(ctx))
	require.NoError(t, hosted.ResetName(ctx, ada.ID()))
	require.Equal(t, generated, hosted.View().Standings[ada.ID()].Name)
	require.NoError(t, hosted.Kick(ctx, ada.ID()))
	await(t, adas.Feed, func(v wire.Tournament) bool { return v.Removed })
	require.ErrorIs(t, adas.Enter(ctx), wire.ErrNotAllowed)
	adas.Close()
	require.ErrorIs(t, adas.Enter(ctx), client.ErrClosed)
}

func TestOnlyATournamentIsFoundAsOne(t *testing.T) {
	ctx, c := t.Context(), dial(t, serve(t).url, nil)
	for _, id := range []string{wire.TopicMe, wire.TopicLobby, "nothing", must(client.Open[rpsls.View](ctx, c, "rpsls")).ID()} {
		_, err := c.WatchTournament(ctx, id)
		require.ErrorIs(t, err, wire.ErrNotFound, id)
	}
	_, err := c.FindTournament(ctx, "KX7MHC")
	require.ErrorIs(t, err, wire.ErrNotFound)
	require.NoError(t, c.Me().Err())
}
