package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/engine/gametest"
	"github.com/throwdown-games/throwdown/hub"
	"github.com/throwdown-games/throwdown/hub/playtest"
)

func TestTheGameKeepsTheEnginesPromises(t *testing.T) {
	err := gametest.Check(ticTacToe{}, func(_ any, rng *rand.Rand) engine.Input {
		return engine.Input{Move: "mark", Args: fmt.Appendf(nil, `{"cell":%d}`, rng.IntN(11)-1)}
	})
	require.NoError(t, err)
}

func TestTheTopRowWinsAMatch(t *testing.T) {
	server := playtest.Start(t, hub.Config{Games: []engine.Game{ticTacToe{}}})
	seats := playtest.Match[board](server, "tictactoe", nil, server.Player("Ada"), server.Player("Bo"))
	first := seats[0].View().State.Turn
	for i, cell := range []int{0, 3, 1, 4, 2} {
		require.NoError(t, seats[(first.Index()+i)%2].Act(t.Context(), "mark", map[string]int{"cell": cell}))
	}
	assert.EqualValues(t, first, seats[first.Index()].View().Winner)
}

func TestWhoeverStaysAwayForfeits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := playtest.Start(t, hub.Config{Games: []engine.Game{ticTacToe{}}})
		seats := playtest.Match[board](server, "tictactoe", nil, server.Player("Ada"), server.Player("Bo"))
		seats[1].Close()
		end := playtest.Await(t, seats[0], time.Minute, func(view wire.Room[board]) bool { return view.Status == wire.Over })
		assert.Equal(t, wire.Forfeit, end.Reason)
		assert.Equal(t, "Ada", end.Seats[end.Winner].Name)
	})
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
