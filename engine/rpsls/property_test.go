package rpsls_test

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/engine/internal/rulestest"
	"github.com/throwdown-games/throwdown/engine/rpsls"
)

func TestTheSameSeedAndInputsGiveTheSameGame(t *testing.T) {
	rulestest.Check(t, func(t *rapid.T) {
		game := rapid.SampledFrom([]engine.Game{rpsls.New(), rpsls.Classic()}).Draw(t, "game")
		setup := engine.Setup{
			Seats:   rapid.IntRange(1, 2).Draw(t, "seats"),
			Options: engine.Options{"first_to": rapid.IntRange(1, 6).Draw(t, "first to")},
		}
		// Each round gets a few picks from each seat, so some are refused.
		picks := rapid.SliceOfN(rapid.SampledFrom(shapes), 4, 6)
		var inputs []engine.Input
		for round := range 10 {
			for i, shape := range picks.Draw(t, "picks") {
				inputs = append(inputs, move(engine.SeatAt((round+i)%2), shape, inRound(round+1)))
			}
		}
		rulestest.SameGame(t, game, setup, inputs)
	})
}
