package rpsls_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/engine/gametest"
	"github.com/throwdown-games/throwdown/engine/rpsls"
)

func TestBothGamesKeepTheEnginesPromises(t *testing.T) {
	picks := []string{"rock", "paper", "scissors", "lizard", "spock", "well"}
	propose := func(view any, rng *rand.Rand) engine.Input {
		round := view.(rpsls.View).Round - rng.IntN(5)/4 // one in five is stale
		return engine.Input{Move: picks[rng.IntN(len(picks))], Args: fmt.Appendf(nil, `{"round":%d}`, round)}
	}
	for _, game := range []engine.Game{rpsls.New(), rpsls.Classic()} {
		t.Run(game.Info().Name, func(t *testing.T) { assert.NoError(t, gametest.Check(game, propose)) })
	}
}
