package gametest_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/engine/gametest"
)

type (
	plainRank  struct{ counter }
	noExpire   struct{ counter }
	botOnState struct{ counter }
	pointerBot struct{ fast }
)

func (*plainRank) Rank(engine.Seat) int     { return 0 }
func (*noExpire) Deadline() engine.Deadline { return engine.Deadline{} }

func (*botOnState) Bot(any, engine.Seat, *rand.Rand) (engine.Input, time.Duration) {
	return engine.Input{}, 0
}

func (*pointerBot) Bot(any, engine.Seat, *rand.Rand) (engine.Input, time.Duration) {
	return engine.Input{}, 0
}

func TestASuiteNamesAnOptionalMethodThatWouldNeverBeCalled(t *testing.T) {
	for want, game := range map[string]engine.Game{
		"Rank func(engine.Seat) engine.Rank": fast(func() engine.State { return &plainRank{} }),
		"Expire func(*rand.Rand)":            fast(func() engine.State { return &noExpire{} }),
		"Bot belongs on the game":            fast(func() engine.State { return &botOnState{} }),
		"pointerBot is no engine.BotPlayer":  pointerBot{func() engine.State { return &counter{} }},
	} {
		t.Run(want, func(t *testing.T) {
			_, err := gametest.Suite{Game: game, Propose: anyMove}.Run()
			require.ErrorContains(t, err, want)
			assert.NoError(t, gametest.Check(game, anyMove), "a game of the first release may have such a method")
		})
	}
}
