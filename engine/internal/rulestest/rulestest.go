// Package rulestest holds the checks that the tests of every game share.
package rulestest

import (
	"encoding/json"
	"flag"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/throwdown-games/throwdown/engine"
)

// Check tests a property on the same cases in every run, unless -rapid.seed picks others.
func Check(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		require.NoError(t, flag.Set("rapid.seed", "1"))
	}
	require.NoError(t, flag.Set("rapid.nofailfile", "true"))
	rapid.Check(t, property)
}

// Seed draws a game's seed.
func Seed(t *rapid.T) engine.Seed { return rapid.Make[engine.Seed]().Draw(t, "seed") }

// JSON returns v, encoded.
func JSON(t require.TestingT, v any) string {
	encoded, err := json.Marshal(v)
	require.NoError(t, err)
	return string(encoded)
}

// Save returns the saved session.
func Save(t require.TestingT, s *engine.Session) []byte {
	saved, err := s.Save()
	require.NoError(t, err)
	return saved
}

// SameGame plays inputs twice from one seed. The second game is saved and
// restored at random points, and is spared the inputs that the first refused or
// called unchanged, as a record is. The two must never differ.
func SameGame(t *rapid.T, game engine.Game, setup engine.Setup, inputs []engine.Input) {
	seed := Seed(t)
	first, second := engine.Start(game, setup, seed), engine.Start(game, setup, seed)
	for _, in := range inputs {
		restores := rapid.IntRange(0, 9).Draw(t, "restore at 9") == 9
		if restores {
			var err error
			second, err = engine.Restore(game, Save(t, second))
			require.NoError(t, err)
		}
		if effect, err := first.Step(in); err == nil && effect != engine.Unchanged {
			again, err := second.Step(in)
			require.NoError(t, err)
			require.Equal(t, effect, again)
		}
		require.Equal(t, first.View("a"), second.View("a"))
		require.Equal(t, first.Result(), second.Result())
	}
	require.Equal(t, string(Save(t, first)), string(Save(t, second)))
}
