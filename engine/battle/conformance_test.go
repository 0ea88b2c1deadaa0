package battle

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/engine/gametest"
)

func TestBattleKeepsTheEnginesPromises(t *testing.T) {
	assert.NoError(t, gametest.Check(New(0), func(_ any, rng *rand.Rand) engine.Input {
		return engine.Input{Move: []string{"left", "right", "down", "rotate"}[rng.IntN(4)]}
	}))
}
