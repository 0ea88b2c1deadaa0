package crash_test

import (
	"errors"
	"math/rand/v2"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/cmd/internal/e2e/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

// THROWDOWN_KILLS and THROWDOWN_SEED choose a longer or another run. The seed
// fixes when the kills come and what players choose, but not the server's draws or the scheduler's.
func TestNothingThatWasSeenIsLostToKill9(t *testing.T) {
	t.Parallel()
	data := t.TempDir()
	crashTest(t, func() (string, func()) {
		s := rig.Serve(t, nil, "--data", data, "--tick", "20ms") // a game of Tetris must well outlast the second that it may lose
		return s.URL, func() {
			require.NoError(t, s.Process.Kill())
			require.EqualError(t, s.Wait(), "signal: killed", "log: %s", &s.Log)
		}
	})
}

func TestNobodyForfeitsForTheTimeThatTheServerWasDown(t *testing.T) {
	data := t.TempDir()
	s := rig.Serve(t, nil, "--data", data, "--grace", "3s")
	a, b := rig.NewTab(t, s.URL), rig.NewTab(t, s.URL)
	room, _ := rig.StartMatch(t, a, b)
	a.Must(t, rig.Picking(room, "rock", 1))
	b.Must(t, rig.InRoom("unwatch", room))
	secondsLeft := func() int { return rig.ViewOf[wire.Room[any]](a, room).Seats["b"].ForfeitIn }
	require.NoError(t, a.Await(func() bool { return secondsLeft() == 2 }))
	require.NoError(t, s.Process.Kill())
	_ = s.Wait()

	s = rig.Serve(t, nil, "--data", data, "--grace", "3s")
	a.Connect(t, s.URL)
	b.Connect(t, s.URL)
	a.Must(t, rig.InRoom("watch", room))
	assert.Equal(t, 3, secondsLeft(), "the clock starts afresh")
	b.Must(t, rig.InRoom("watch", room))
	b.Must(t, rig.Picking(room, "paper", 1))
	assert.Equal(t, "b", rig.ViewOf[wire.Room[any]](b, room).Winner)
}

// crashTest kills servers under play. Start brings one up on the same store, and is the only source of addresses.
func crashTest(t *testing.T, start func() (url string, kill func())) {
	kills, seed := rig.EnvNumber(t, "THROWDOWN_KILLS", "10"), rig.EnvNumber(t, "THROWDOWN_SEED", "1")
	rng := rand.New(rand.NewPCG(seed, 0))
	l := rig.NewLedger(t)
	url, kill := start()
	actors := []rig.Actor{
		rig.NewRenamer(t, url), rig.NewRenamer(t, url), rig.NewStacker(t, url), rig.NewStacker(t, url),
		rig.NewTable(t, url, "rpsls", 1), rig.NewTable(t, url, "rps", 1), rig.NewTable(t, url, "rpsls", 2), rig.NewTable(t, url, "rps", 2),
	}
	for {
		for _, a := range actors {
			a.Resume(l, url)
		}
		l.CheckRecords(url, l.Kills == kills)
		if l.Kills == kills || t.Failed() {
			break
		}
		playUntilKilled(l, actors, rng, kill)
		url, kill = start()
	}
	t.Logf("seed %d: %d kills, %d facts checked, %d lost: %v", seed, l.Kills, l.Total, l.Lost, l.Checked)
	for _, kind := range []string{"name", "solo game", "match", "accepted challenge", "Tetris board", "Tetris pause", "record"} {
		assert.NotZero(t, l.Checked[kind], "no %s was checked", kind)
	}
}

func playUntilKilled(l *rig.Ledger, actors []rig.Actor, rng *rand.Rand, kill func()) {
	var playing sync.WaitGroup
	stepped := make(chan struct{})
	for _, a := range actors {
		own := rand.New(rand.NewPCG(rng.Uint64(), 0))
		playing.Go(func() {
			if refusal, refused := errors.AsType[*wire.Error](rig.PlayOn(a, own, stepped)); refused {
				l.T.Error(refusal)
			}
			a.Settle()
		})
	}
	<-time.After(time.Duration(rng.IntN(1800)) * time.Millisecond)
	if rng.IntN(2) == 0 { // just after an answer, a save that lags behind it has had the least time
		select {
		case <-stepped:
		case <-time.After(rig.Patience):
			l.T.Error("nobody is playing")
		}
	}
	l.Kills, l.KilledAt = l.Kills+1, time.Now()
	kill()
	playing.Wait()
}
