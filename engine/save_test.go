package engine_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/engine"
)

func restored(t *testing.T, game engine.Game, s *engine.Session) *engine.Session {
	t.Helper()
	again, err := engine.Restore(game, save(t, s))
	require.NoError(t, err)
	return again
}

func TestTheSeedDecidesTheDraws(t *testing.T) {
	roll := func(seed byte) any {
		s := engine.Start(diceGame, engine.Setup{Seats: 1}, engine.Seed{31: seed})
		play(t, s, move("a", "roll"))
		return s.View("a")
	}
	first := roll(1)
	assert.Equal(t, first, roll(1))
	assert.NotEqual(t, first, roll(2))
}

func TestARestoredGameDrawsWhatTheSavedOneWouldHave(t *testing.T) {
	steady, interrupted := start(diceGame, 2), start(diceGame, 2)
	for range 200 { // past the generator's own buffer and reseeding
		interrupted = restored(t, diceGame, interrupted)
		play(t, steady, move("a", "roll"))
		play(t, interrupted, move("a", "roll"))
	}
	assert.Equal(t, steady.View("a"), interrupted.View("a"))
}

func TestRestoringBringsNothingBackFromTheOpeningPosition(t *testing.T) {
	s := start(diceGame, 2)
	require.NotEmpty(t, s.View("a").(dice).Pot)
	play(t, s, move("a", "roll"))
	assert.Empty(t, restored(t, diceGame, s).View("a").(dice).Pot)
}

func TestForfeitsAndTheResultAreSaved(t *testing.T) {
	s := start(partyGame, 3)
	play(t, s, forfeit("a"))
	s = restored(t, partyGame, s)
	assert.False(t, s.Playing("a"))
	play(t, s, forfeit("c"))
	assert.Equal(t, engine.Result{Over: true, Winner: "b"}, restored(t, partyGame, s).Result())
}

func TestADamagedSaveIsRefusedWithItsCause(t *testing.T) {
	good := string(save(t, start(diceGame, 2)))
	for cause, saved := range map[string]string{
		"unexpected end": good[:len(good)/2],
		"has format 2":   strings.Replace(good, `"version":1`, `"version":2`, 1),
		"has format 0":   `{}`,
		"game's state":   strings.Replace(good, `"coins":3`, `"coins":"3"`, 1),
		"random state":   strings.Replace(good, `"random":"`, `"random":"AAAA`, 1),
	} {
		_, err := engine.Restore(diceGame, []byte(saved))
		assert.ErrorContains(t, err, cause)
	}
}
