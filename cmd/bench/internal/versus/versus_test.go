package versus

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/cmd/bench/internal/drive"
	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/engine/tetris"
)

func TestAPlayerLandsAPieceAboutEveryFiveSeconds(t *testing.T) {
	const seconds = 60
	rng := rand.New(rand.NewPCG(1, 2))
	state, player := tetris.New(0).New(engine.Setup{}, rng), &stacker{}
	for key := range seconds * keysPerSecond {
		shown := state.View("").(*tetris.View)
		board := drive.Board{Piece: drive.Piece{Kind: shown.Piece.Kind[0], X: shown.Piece.X, Y: shown.Piece.Y, N: shown.Piece.N}}
		for y, row := range shown.Rows {
			board.Rows[y] = drive.Row([]byte(row))
		}
		player.see(&drive.View{Boards: []drive.Board{board}})
		_, err := state.Move(engine.Input{Move: player.next(key + 1).Name}, rng)
		require.NoError(t, err)
		if key%keysPerSecond == keysPerSecond-1 {
			state.(engine.Ticker).Tick(rng)
		}
	}
	assert.False(t, state.Result().Over)
	assert.InDelta(t, seconds/secondsPerPiece, state.View("").(*tetris.View).Piece.N-1, 1)
}

func TestMergingOrDroppingUpdatesHidesNoDelay(t *testing.T) {
	at := func(x int, when time.Duration) step { return step{drive.Piece{X: x}, when} }
	const untimed = 0
	trail := []step{at(1, 10), at(2, untimed), at(3, 30), at(4, 40)}
	assert.Equal(t, []time.Duration{25, 5, 60}, sights{at(3, 35)}.delays(nil, trail, 100))
}

func TestCPUIsHeldAgainstTheCheapestSettingWithThatSettingsDelay(t *testing.T) {
	r := results{samples: map[string][]sample{
		Ours:               {{core: 0.9, bytes: 6, updates: 1}, {core: 0.1, bytes: 6, updates: 1}, {core: 0.2, answerP99: 0.001, bytes: 6, updates: 1}},
		"colyseus":         {{core: 0.5, answerP99: 0.05, bytes: 8, updates: 1}},
		"colyseus-at-once": {{core: 0.8, answerP99: 0.002, bytes: 4, updates: 1}},
		"echo":             {{core: 0.1, bytes: 1, updates: 1}},
	}}
	rows := r.gameRows(load{tables: 1, seats: 1}, answerP99).Rows
	assert.Equal(t, "colyseus", rows[0].Peer)
	assert.InDelta(t, 0.4, rows[0].Ratio, 1e-9, "the median run")
	assert.Equal(t, "50.0 ms", rows[1].Theirs)
	assert.Equal(t, "colyseus-at-once", rows[2].Peer)
	assert.InDelta(t, 1.5, rows[2].Ratio, 1e-9)
}

func TestTheSearchForCapacitySaysWhatGaveOut(t *testing.T) {
	for name, c := range map[string]struct {
		server, load, want int
		open               bool
	}{
		"the server":            {7000, 12000, 7000, false},
		"the server, at once":   {900, 12000, 900, false},
		"the load":              {15000, 9000, 9000, true},
		"nothing":               {30000, 30000, mostPlayers, true},
		"the server, with none": {0, 12000, 0, false},
	} {
		t.Run(name, func(t *testing.T) {
			s := search{most: mostPlayers, cores: 1, precision: 1.05}
			for players := 2000; players > 0; {
				result := sample{core: min(1, float64(players)/float64(c.server)), loadBehind: players > c.load, moves: float64(players * keysPerSecond)}
				if players > min(c.server, c.load) {
					result.answerP99 = 1
				}
				players = s.record(players, result, nil)
			}
			assert.LessOrEqual(t, s.held, c.want)
			assert.InDelta(t, c.want, s.held, 0.05*float64(c.want))
			assert.Equal(t, c.open, s.open)
		})
	}
}

func TestPlayersWhoseGamesStandStillAreNotHeld(t *testing.T) {
	s := search{most: mostPlayers, cores: 1, precision: 1.05}
	s.record(2000, sample{core: 0.5, moves: 1500 * keysPerSecond}, nil)
	assert.Zero(t, s.held)
	assert.Equal(t, 2000, s.failed)
}

func TestCapacityIsNotCalledMetWhileASettingOfColyseusMayHoldMore(t *testing.T) {
	for name, c := range map[string]struct {
		other   search
		partial bool
	}{
		"it gave out":          {search{held: 3000}, false},
		"the load gave out":    {search{held: 3000, open: true}, true},
		"its search was ended": {search{held: 3000, cutShort: true}, true},
	} {
		row := capacityRow(map[string]search{Ours: {held: 9000, cutShort: true}, "colyseus-at-once": {held: 4000}, "colyseus-25ms": c.other}, 1, false)
		assert.Equal(t, c.partial, row.Partial, name)
		assert.Equal(t, "at least 9,000", row.Ours, name)
		assert.False(t, row.Understated, name)
	}
}
