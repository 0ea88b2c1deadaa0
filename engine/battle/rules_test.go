package battle

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/engine/internal/blocks"
	"github.com/throwdown-games/throwdown/engine/internal/rulestest"
	"github.com/throwdown-games/throwdown/engine/tetris"
)

// table is a game whose boards a test sets up.
type table struct {
	*engine.Session
	*visible
	t *testing.T
}

func newTable(t *testing.T, seats int) table {
	s := engine.Start(New(0), engine.Setup{Seats: seats}, engine.Seed{7})
	return table{s, s.View(engine.Spectator).(*View), t}
}

func (g table) step(in engine.Input, times int) {
	for range times {
		_, err := g.Step(in)
		require.NoError(g.t, err)
	}
}

func (g table) tick(times int) { g.step(engine.Input{Kind: engine.Tick}, times) }

// drawn reads a drawing of a board's bottom rows.
func drawn(drawing string) Rows {
	rows, lines := blocks.Empty(), strings.Fields(drawing)
	copy(rows[tetris.Height-len(lines):], lines)
	return rows
}

// stack is so many rows that no piece completes.
func stack(rows int) Rows { return drawn(strings.Repeat("O.OOOOOO.O ", rows)) }

// poise rests an I in the last column, so many rows deep in the drawing, so that it lands at the next tick.
func (g table) poise(seat engine.Seat, drawing string, depth int) {
	b := g.Boards[seat]
	b.Rows = drawn(drawing)
	b.Piece = tetris.Piece{Kind: tetris.I, X: 9, Y: tetris.Height - len(strings.Fields(drawing)) - 4 + depth, N: 1}
}

func (g table) doom(seat engine.Seat) { g.Boards[seat].Rows = stack(tetris.Height) }

func greyRows(b *Board) int {
	return strings.Count(strings.Join(b.Rows[:], ""), "#") / (tetris.Width - 1)
}

func TestAClearAttacksTheOpponentWithMostRoomAfterAWarning(t *testing.T) {
	g := newTable(t, 4)
	g.poise("a", "LLLLLLLLL. JJJJJJJJJ.", 2)
	g.Boards["b"].Rows, g.Boards["c"].Rows = stack(3), stack(2)
	g.Boards["d"].Incoming = []Volley{{Rows: 4, At: 99}}
	g.tick(1)
	assert.Equal(t, []engine.Event{{Value: Attack{From: "a", To: "c", Rows: 4}}}, g.Events())
	assert.Equal(t, []Volley{{Rows: 4, At: 6}}, g.Boards["c"].Incoming)
	assert.Equal(t, 2, g.Boards["a"].Cleared)

	g.tick(4)
	assert.Equal(t, stack(2), g.Boards["c"].Rows)
	g.tick(1)
	grey := g.Boards["c"].Rows[19]
	assert.Regexp(t, `^#*\.#*$`, grey)
	assert.Equal(t, drawn("O.OOOOOO.O O.OOOOOO.O "+strings.Repeat(grey+" ", 4)), g.Boards["c"].Rows)
	assert.Empty(t, g.Boards["c"].Incoming)
}

func TestAClearCancelsIncomingRowsAndThenSinksGreyOnes(t *testing.T) {
	for name, c := range map[string]struct {
		incoming, left []Volley
		blocked, sunk  int
	}{
		"nothing incoming": {sunk: 2},
		"due at that tick": {incoming: []Volley{{1, 1}}, blocked: 1, sunk: 1},
		"earliest first":   {incoming: []Volley{{1, 2}, {4, 3}}, left: []Volley{{3, 3}}, blocked: 2},
	} {
		t.Run(name, func(t *testing.T) {
			g := newTable(t, 2)
			g.poise("a", "LLLLLLLLL. .######### .######### .#########", 1)
			g.Boards["a"].Incoming = c.incoming
			g.tick(1)
			assert.Equal(t, Attack{From: "a", To: "b", Rows: 2, Blocked: c.blocked, Sunk: c.sunk}, g.Events()[0].Value)
			assert.ElementsMatch(t, c.left, g.Boards["a"].Incoming)
			assert.Equal(t, drawn(strings.Repeat(".........I ", 3)+strings.Repeat(".######### ", 3-c.sunk)), g.Boards["a"].Rows)
		})
	}
}

func TestTheFloorRisesUnderThoseWhoClearNothing(t *testing.T) {
	g := newTable(t, 2)
	g.tick(9)
	g.poise("a", "#########.", 1)
	g.tick(1)
	g.Boards["b"].Incoming = nil
	g.tick(9)
	assert.Zero(t, greyRows(g.Boards["b"]))
	g.tick(1)
	assert.Equal(t, 1, greyRows(g.Boards["b"]))
	assert.Equal(t, 39, g.Boards["b"].FloorAt)
	assert.Zero(t, greyRows(g.Boards["a"]))
	assert.Equal(t, 30, g.Boards["a"].FloorAt)
}

func TestRisingRowsLiftOnlyAPieceThatIsInTheirWay(t *testing.T) {
	g := newTable(t, 2)
	for seat, y := range map[engine.Seat]int{"a": 5, "b": 16} {
		g.Boards[seat].Piece, g.Boards[seat].Incoming = tetris.Piece{Kind: tetris.O, Y: y, N: 1}, []Volley{{3, 1}}
	}
	g.tick(1)
	assert.Equal(t, 6, g.Boards["a"].Piece.Y)
	assert.Equal(t, 15, g.Boards["b"].Piece.Y)
}

func TestAStackWithNoRoomToRiseIsOut(t *testing.T) {
	g := newTable(t, 3)
	for seat, rows := range map[engine.Seat]int{"a": 17, "b": 18} {
		g.Boards[seat].Rows, g.Boards[seat].Incoming = stack(rows), []Volley{{3, 1}}
	}
	g.tick(1)
	assert.False(t, g.Boards["a"].Out)
	assert.True(t, g.Boards["b"].Out)
	_, err := g.Step(engine.Input{Kind: engine.Move, Seat: "b", Move: "right"})
	assert.Equal(t, engine.Refuse(engine.NotAllowed, "You are out of this game."), err)
}

func TestRanks(t *testing.T) {
	type ranks = map[engine.Seat]int
	forfeit := func(g table, seat engine.Seat) { g.step(engine.Input{Kind: engine.Forfeit, Seat: seat}, 1) }
	topOut := func(g table, seats ...engine.Seat) {
		for _, seat := range seats {
			g.doom(seat)
			g.Boards[seat].FloorAt = 0
		}
		g.tick(1)
	}
	runOut := func(g table, cleared ...int) {
		for i, rows := range cleared {
			g.Boards[engine.SeatAt(i)].Cleared = rows
		}
		g.Ticks = lastTick - 1
		g.tick(1)
	}
	for name, c := range map[string]struct {
		play   func(table)
		ranks  ranks
		winner engine.Seat
		reason engine.Reason
	}{
		"last one in":           {func(g table) { forfeit(g, "b"); topOut(g, "c") }, ranks{"a": 1, "b": 3, "c": 2}, "a", engine.Played},
		"out together":          {func(g table) { topOut(g, "a", "b") }, ranks{"a": 2, "b": 2, "c": 1}, "c", engine.Played},
		"the last two at once":  {func(g table) { topOut(g, "a"); topOut(g, "b", "c") }, ranks{"a": 3, "b": 1, "c": 1}, "", engine.Played},
		"more rows break a tie": {func(g table) { g.Boards["b"].Cleared = 1; topOut(g, "a", "b", "c") }, ranks{"a": 2, "b": 1, "c": 2}, "b", engine.Played},
		"a forfeit ends it":     {func(g table) { topOut(g, "a"); forfeit(g, "c") }, ranks{"a": 3, "b": 1, "c": 2}, "b", engine.Forfeited},
		"out of time":           {func(g table) { topOut(g, "a"); runOut(g, 9, 1, 2) }, ranks{"a": 3, "b": 2, "c": 1}, "c", engine.TimedOut},
		"level at the end":      {func(g table) { runOut(g, 2, 1, 2) }, ranks{"a": 1, "b": 3, "c": 1}, "", engine.TimedOut},
	} {
		t.Run(name, func(t *testing.T) {
			g := newTable(t, 3)
			c.play(g)
			assert.Equal(t, engine.Result{Over: true, Winner: c.winner}, g.Result())
			assert.Equal(t, c.ranks, g.Ranks())
			assert.Equal(t, c.winner != "", g.Playing(c.winner))
			assert.Equal(t, c.reason, g.Reason())
		})
	}
}

func TestEverybodyGetsTheSamePiecesWhateverTheirPace(t *testing.T) {
	dealt := map[engine.Seat][]tetris.Kind{}
	noting := func(play style) style {
		return func(view any, seat engine.Seat, rng *rand.Rand) (engine.Input, time.Duration) {
			if piece := view.(*View).Boards[seat].Piece; piece.N > len(dealt[seat]) {
				dealt[seat] = append(dealt[seat], piece.Kind)
			}
			return play(view, seat, rng)
		}
	}
	playOut(1, nil, noting(slow(bot, 3)), noting(bot))
	require.Greater(t, len(dealt["a"]), 7)
	require.Greater(t, len(dealt["b"]), len(dealt["a"]))
	assert.Equal(t, dealt["b"][:len(dealt["a"])], dealt["a"])
}

func TestAViewHasNothingThatIsToComeAndAMovePatchesOneNumber(t *testing.T) {
	g := newTable(t, 2)
	before := rulestest.JSON(t, g.View("a"))
	board := `{"rows":` + rulestest.JSON(t, drawn("")) + `,"piece":` + rulestest.JSON(t, g.Boards["a"].Piece) + `,"cleared":0,"floor_at":20}`
	assert.JSONEq(t, `{"ticks":0,"boards":{"a":`+board+`,"b":`+board+`}}`, before)

	g.step(engine.Input{Kind: engine.Move, Seat: "b", Move: "right", Args: json.RawMessage(`{"n":1}`)}, 1)
	patch := wire.AppendDiff(nil, []byte(before), []byte(rulestest.JSON(t, g.View("a"))))
	assert.JSONEq(t, `{"boards":{"b":{"piece":{"x":1}}}}`, string(patch))
}
