package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/engine/gametest"
)

func TestTheGameKeepsTheEnginesPromises(t *testing.T) {
	err := gametest.Check(ticTacToe{}, func(_ any, rng *rand.Rand) engine.Input {
		return engine.Input{Move: "mark", Args: fmt.Appendf(nil, `{"cell":%d}`, rng.IntN(11)-1)}
	})
	require.NoError(t, err)
}

func TestALineWinsAndAFullBoardDraws(t *testing.T) {
	for cells, want := range map[string]engine.Result{
		"aaabb....": {Over: true, Winner: "a"},
		"ab.ab..ba": {Over: true, Winner: "b"},
		"bba.a.a..": {Over: true, Winner: "a"},
		"abaabbbaa": {Over: true},
		"abaabbba.": {},
	} {
		var b board
		for i, cell := range strings.Split(cells, "") {
			b.Cells[i] = engine.Seat(strings.Trim(cell, "."))
		}
		assert.Equal(t, want, b.Result(), cells)
	}
}
