package playtest_test

import (
	"fmt"
	"os"
	"runtime"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/client"
	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/engine/battle"
	"github.com/throwdown-games/throwdown/engine/rpsls"
	"github.com/throwdown-games/throwdown/engine/tetris"
	"github.com/throwdown-games/throwdown/hub"
	"github.com/throwdown-games/throwdown/hub/internal/hubtest"
	"github.com/throwdown-games/throwdown/hub/playtest"
)

func TestMain(m *testing.M) { hubtest.Main(m) }

func config() hub.Config {
	return hub.Config{Games: []engine.Game{rpsls.New(), battle.New(time.Second), tetris.New(time.Second)}}
}

func over[S any](view wire.Room[S]) bool { return view.Status == wire.Over }

func TestAMatchOnTheRealClockReachesTheHostAndLeavesNoFile(t *testing.T) {
	results, c := make(chan hub.Result, 1), config()
	c.DataDir, c.Prefix, c.OnResult = t.TempDir(), "/games/", func(result hub.Result) { results <- result }
	server := playtest.Start(t, c)
	seats := playtest.Match[rpsls.View](server, "rpsls", nil, server.Player("Ada"), server.Player("Zoë 100%"))
	for round := 1; !over(seats[1].View()); round++ {
		require.NoError(t, seats[0].Act(t.Context(), "rock", map[string]int{"round": round}))
		require.NoError(t, seats[1].Act(t.Context(), "paper", map[string]int{"round": round}))
	}
	end := playtest.Await(t, seats[0], time.Minute, over)
	assert.Equal(t, "Zoë 100%", end.Seats[end.Winner].Name)
	assert.Equal(t, map[engine.Seat]string{"a": "Ada", "b": "Zoë 100%"}, (<-results).Users)
	files, err := os.ReadDir(c.DataDir)
	require.NoError(t, err)
	assert.Empty(t, files)
}

func TestATickingGameWithAHostRunsOnTheFakeClock(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server, began := playtest.Start(t, config()), time.Now()
		seats := playtest.Match[battle.View](server, "battle", nil, server.Player("Ada"), server.Player("Bo"), server.Player("Cy"))
		for i, seat := range seats {
			assert.EqualValues(t, engine.SeatAt(i), seat.View().You)
			assert.Equal(t, wire.Playing, seat.View().Status)
		}
		assert.Len(t, playtest.Await(t, seats[2], time.Hour, over).Ranks, 3)
		assert.Greater(t, time.Since(began), 20*time.Second)
	})
}

func TestADeadlinePassesOnTheFakeClock(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := playtest.Start(t, config())
		seats := playtest.Match[rpsls.View](server, "rpsls", map[string]int{"clock": 60}, server.Player("Ada"), server.Player("Bo"))
		began := time.Now()
		require.NoError(t, seats[0].Act(t.Context(), "rock", map[string]int{"round": 1}))
		playtest.Await(t, seats[0], time.Hour, func(view wire.Room[rpsls.View]) bool { return view.State.Scores["a"] == 1 })
		assert.Equal(t, time.Minute, time.Since(began))
	})
}

func TestAPlayerComesBackByName(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := playtest.Start(t, config())
		bo := server.Player("Bo")
		ada := playtest.Match[rpsls.View](server, "rpsls", nil, server.Player("Ada"), bo)[0]
		require.NoError(t, bo.Close())
		playtest.Await(t, ada, time.Minute, func(view wire.Room[rpsls.View]) bool { return view.Seats["b"].Away })
		back, err := client.Watch[rpsls.View](t.Context(), server.Player("Bo"), ada.ID())
		require.NoError(t, err)
		assert.Equal(t, "b", back.View().You)
	})
}

// doomed notes why a test would have ended.
type doomed struct {
	testing.TB
	why string
}

func (d *doomed) Fatalf(format string, args ...any) {
	d.why = fmt.Sprintf(format, args...)
	runtime.Goexit()
}

func TestAMistakeEndsTheTestAndSaysWhy(t *testing.T) {
	match := func(game string, options map[string]int, names ...string) func(testing.TB) {
		return func(t testing.TB) {
			server := playtest.Start(t, config())
			var players []*client.Client
			for _, name := range names {
				players = append(players, server.Player(name))
			}
			playtest.Await(t, playtest.Match[rpsls.View](server, game, options, players...)[0], time.Minute, over)
		}
	}
	for want, mistake := range map[string]func(testing.TB){
		"the config has no games":           func(t testing.TB) { playtest.Start(t, hub.Config{}) },
		`no game named "chess"`:             match("chess", nil, "Ada", "Bo"),
		"tetris has no matches":             match("tetris", nil, "Ada"),
		"rpsls takes 2 players, not 0":      match("rpsls", nil),
		`battle takes 2 to \d players`:      match("battle", nil, "Ada"),
		"cannot invite to rpsls.*clock":     match("rpsls", map[string]int{"clock": -1}, "Ada", "Bo"),
		"cannot take a seat":                match("rpsls", nil, "Ada", "Ada"),
		`within 1m0s.*"status":"playing".*`: match("rpsls", nil, "Ada", "Bo"),
	} {
		synctest.Test(t, func(t *testing.T) {
			test := &doomed{TB: t}
			var running sync.WaitGroup
			running.Go(func() { mistake(test) })
			running.Wait()
			assert.Regexp(t, want, test.why)
		})
	}
}
