package tetris_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/engine/gametest"
	"github.com/throwdown-games/throwdown/engine/tetris"
)

func TestTetrisKeepsTheEnginesPromises(t *testing.T) {
	tries := []engine.Input{{Move: "left"}, {Move: "right"}, {Move: "down"}, {Move: "down", Args: []byte(`{"n":2}`)}, {Move: "up"}}
	assert.NoError(t, gametest.Check(tetris.New(time.Second), func(_ any, rng *rand.Rand) engine.Input {
		return tries[rng.IntN(len(tries))]
	}))
}
