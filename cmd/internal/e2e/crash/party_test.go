package crash_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/cmd/internal/e2e/rig"
)

func TestBattleSurvivesKill9(t *testing.T) {
	t.Parallel()
	killParty(t, "battle", func(args ...string) *rig.Server { return rig.Serve(t, nil, args...) })
}

func TestAFastDropInGameSurvivesKill9(t *testing.T) {
	t.Parallel()
	killParty(t, "arena", rig.PartyServer(t))
}

// killParty kills a server by turns in mid-game and the moment that a result is seen.
// Each game that goes on costs a countdown, so it has a third of THROWDOWN_KILLS.
func killParty(t *testing.T, game string, serve func(args ...string) *rig.Server) {
	kills, rng := rig.EnvNumber(t, "THROWDOWN_KILLS", "10")/3, rand.New(rand.NewPCG(rig.EnvNumber(t, "THROWDOWN_SEED", "1"), 0))
	l, args := rig.NewLedger(t), []string{"--data", t.TempDir(), "--tick", "20ms"}
	s := serve(args...)
	p := rig.NewParty(t, game, s.URL)
	playUntil := func(done func() bool) {
		for pace, began := time.Tick(rig.BotPace), time.Now(); !done(); {
			<-pace
			_, err := p.Move(rng)
			require.NoError(t, err)
			require.Less(t, time.Since(began), rig.Patience, "the game is stuck at %s", p.Status())
		}
	}
	for ; l.Kills < max(kills, 2) && !t.Failed(); l.CheckRecords(s.URL, true) {
		if results, steps := p.Results(), 1+rng.IntN(8); l.Kills%2 == 0 {
			playUntil(func() bool { return p.Results() > results })
		} else {
			playUntil(func() bool { steps--; return steps < 0 && p.Status() == wire.Playing })
		}
		l.Kills++
		require.NoError(t, s.Process.Kill())
		require.EqualError(t, s.Wait(), "signal: killed", "log: %s", &s.Log)
		s = serve(args...)
		for _, c := range p.Tabs() {
			_ = c.Drain()
			c.Connect(t, s.URL)
		}
		require.NoError(t, p.Audit(l))
		l.Check("pause", p.Status() != wire.Playing, "a countdown or a result", p.Status())
	}
	t.Logf("%d kills, %d facts checked, %d lost: %v", l.Kills, l.Total, l.Lost, l.Checked)
	for _, kind := range []string{game + " result", game + " seat", "record"} {
		assert.NotZero(t, l.Checked[kind], "no %s was checked", kind)
	}
}
