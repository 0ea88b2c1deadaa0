package rpsls_test

import (
	"crypto/sha256"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/engine/internal/rulestest"
	"github.com/throwdown-games/throwdown/engine/rpsls"
)

func solo(game engine.Game) *engine.Session {
	return engine.Start(game, engine.Setup{Seats: 1, Options: engine.Options{"first_to": 3}}, engine.Seed{7})
}

func TestOnlyTheCommitTellsOfTheComputersPick(t *testing.T) {
	s := solo(rpsls.New())
	want := `{"round":1,"scores":{"a":0,"b":0},"ties":0,"picked":{},"commit":"` + view(s, "a").Commit + `"}`
	for _, audience := range []engine.Seat{"a", "b", engine.Spectator} {
		assert.JSONEq(t, want, rulestest.JSON(t, s.View(audience)))
	}
	refused(t, s, move("b", "rock", inRound(1)), engine.NotAllowed)
}

func TestEachRoundOpensTheCommitShownBeforeIt(t *testing.T) {
	s := solo(rpsls.New())
	nonces := map[string]bool{}
	for i := range 100 {
		commit := view(s, "a").Commit
		pick(t, s, "a", shapes[i%len(shapes)])
		last := view(s, "a").Last
		require.Regexp(t, "^[0-9a-f]{32}$", last.Nonce)
		require.Equal(t, commit, fmt.Sprintf("%x", sha256.Sum256([]byte(string(last.B)+":"+last.Nonce))))
		nonces[last.Nonce] = true
	}
	assert.Len(t, nonces, 100)
}

func TestASoloGameNeverEnds(t *testing.T) {
	s := solo(rpsls.Classic())
	for range 400 {
		pick(t, s, "a", "rock")
	}
	got := view(s, "a")
	assert.Greater(t, got.Scores["a"], 99)
	assert.Equal(t, 400, got.Scores["a"]+got.Scores["b"]+got.Ties)
	assert.Equal(t, engine.Result{}, s.Result())
	assert.Empty(t, got.Picked)
	assert.Empty(t, got.Pick)
}

func TestTheComputerPicksUniformly(t *testing.T) {
	const each = 1000
	for count, game := range map[int]engine.Game{5: rpsls.New(), 3: rpsls.Classic()} {
		s := solo(game)
		picks := map[rpsls.Shape]int{}
		for range each * count {
			pick(t, s, "a", "rock")
			picks[view(s, "a").Last.B]++
		}
		assert.Len(t, picks, count)
		for _, shape := range shapes[:count] {
			assert.InDelta(t, each, picks[shape], 110, "about 4 standard deviations: %v", picks)
		}
	}
}

// If this fails, old records no longer replay: raise Info.Version.
func TestASeedsPicksArePinned(t *testing.T) {
	s := solo(rpsls.New())
	var picks []rpsls.Shape
	for range 8 {
		pick(t, s, "a", "rock")
		picks = append(picks, view(s, "a").Last.B)
	}
	assert.Equal(t, "[rock scissors scissors spock spock scissors scissors spock]", fmt.Sprint(picks))
}
