package versus

import (
	"io"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/cmd/bench/internal/drive"
	"github.com/throwdown-games/throwdown/cmd/bench/internal/proc"
)

func TestEachWorkloadGivesEveryFigureForThrowdown(t *testing.T) {
	for _, w := range Workloads {
		t.Run(w.Name, func(t *testing.T) {
			t.Parallel()
			rows, err := w.Run(t.Context(), Options{
				Contenders: []Contender{{Spec: proc.Throwdown(), Driver: drive.Throwdown{}, Games: true, Crowd: true, Idle: true}},
				Scale:      0.002, Duration: 500 * time.Millisecond, Repeats: 1, Progress: io.Discard,
			})
			require.NoError(t, err)
			require.NotEmpty(t, rows)
			for _, row := range rows {
				assert.Regexp(t, `^-?\d`, row.Values[Ours], row.Figure)
			}
		})
	}
}

func TestEveryMoveIsAnsweredThroughLandingsAndNewGames(t *testing.T) {
	server, err := proc.Start(t.Context(), proc.Throwdown("--tick", "2ms"))
	require.NoError(t, err)
	defer server.Stop()
	answered, failed := make(chan int, 1), make(chan error, 1)
	player, err := drive.Throwdown{}.Play(t.Context(), server.URL, drive.Events{
		Answered: func(n int) { answered <- n },
		Failed:   func(err error) { failed <- err },
	})
	require.NoError(t, err)
	defer player.Close()

	pace := time.Tick(25 * time.Millisecond) // within the server's rate limit, and long enough for several games
	for n := 1; n <= 100; n++ {
		<-pace
		require.NoError(t, player.Move(n))
		select {
		case got := <-answered:
			require.Equal(t, n, got)
		case err := <-failed:
			require.NoError(t, err)
		case <-time.After(30 * time.Second):
			require.FailNow(t, "no answer", "move %d", n)
		}
	}
}
