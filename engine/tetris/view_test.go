package tetris

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/engine/internal/rulestest"
)

const emptyTopRows = `
	"0":"..........","1":"..........","2":"..........","3":"..........","4":"..........","5":"..........",
	"6":"..........","7":"..........","8":"..........","9":"..........","10":"..........","11":"..........",
	"12":"..........","13":"..........","14":"..........","15":"..........","16":"..........","17":".........."`

func TestItIsASoloGameThatTicksEverySecond(t *testing.T) {
	want := engine.Info{Name: "tetris", Title: "Tetris", Version: 1, Solo: true, Tick: time.Second, Ready: &View{Rows: drawn("")}}
	assert.Equal(t, want, New(0).Info())
	assert.Equal(t, time.Millisecond, New(time.Millisecond).Info().Tick)
}

func TestTheReadyViewHasEmptyRowsAndNoPiece(t *testing.T) {
	assert.JSONEq(t, `{"rows":{`+emptyTopRows+`,"18":"..........","19":".........."}}`, rulestest.JSON(t, New(0).Info().Ready))
}

func TestEveryoneSeesThePlacedCellsAndThePiece(t *testing.T) {
	b := newBoard(t, "")
	b.drop("O4")
	b.next(T)
	want := `{"rows":{` + emptyTopRows + `,"18":"....OO....","19":"....OO...."},"piece":{"kind":"T","x":0,"y":-2,"n":2}}`
	assert.JSONEq(t, want, rulestest.JSON(t, b.View("a")))
	assert.JSONEq(t, want, rulestest.JSON(t, b.View(engine.Spectator)))

	var decoded View
	require.NoError(t, json.Unmarshal([]byte(want), &decoded))
	assert.Equal(t, b.View("a"), &decoded)
}

func TestDecodingKeepsTheRowsThatAPatchLeavesOut(t *testing.T) {
	rows := drawn("OO........")
	require.NoError(t, json.Unmarshal([]byte(`{"18":"TTT......."}`), &rows))
	assert.Equal(t, drawn("TTT....... OO........"), rows)
}

func TestOnlyAWholeGridOfCellsDecodes(t *testing.T) {
	for _, data := range []string{`[]`, `{"0":"TTT.......","3":"..."}`, `{"3":"....#....."}`, `{"3":7}`} {
		rows := drawn("")
		require.Error(t, json.Unmarshal([]byte(data), &rows), data)
		assert.Equal(t, drawn(""), rows)
	}
	require.ErrorContains(t, json.Unmarshal([]byte(`{`+emptyTopRows+`}`), new(Rows)), "row 18")
}

func TestOnlyCellsEncode(t *testing.T) {
	_, err := json.Marshal(drawn(`..","x":".`))
	require.ErrorContains(t, err, "row 19")
}
