package journal_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/hub/internal/journal"
)

// FuzzJournal holds that any bytes are either refused or inputs in order of time, which survive being packed again.
func FuzzJournal(f *testing.F) {
	var seed journal.Journal
	tick, rock := engine.Input{Kind: engine.Tick}, engine.Input{Kind: engine.Move, Seat: "a", Move: "rock", Args: []byte(`{"round":1}`)}
	for _, in := range []engine.Input{tick, rock, tick, rock, {Kind: engine.Forfeit, Seat: "b"}} {
		seed.Add(300, in)
	}
	f.Add(seed.Packed)
	longWait := []byte{0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0x3f, 0, 0, 0, 0, 0}
	f.Add(append(append(longWait, longWait...), longWait...))
	f.Fuzz(func(t *testing.T, packed []byte) {
		inputs, err := (&journal.Journal{Packed: packed}).AppendInputs(nil, 0)
		if err != nil {
			return
		}
		var repacked journal.Journal
		var last int64
		for _, in := range inputs {
			require.GreaterOrEqual(t, in.MS, last)
			repacked.Add(in.MS-last, in.Input)
			last = in.MS
		}
		again, err := repacked.AppendInputs(nil, 0)
		require.NoError(t, err)
		require.Equal(t, inputs, again)
	})
}

// fill adds the largest moves, each unlike the others, and returns how many are in chunks.
func fill(t *testing.T, j *journal.Journal, moves int) (kept int) {
	for n := range moves {
		if j.Full() {
			if chunk, isKept := j.Seal("id"); isKept {
				inputs, err := chunk.AppendInputs(nil, 0)
				require.NoError(t, err)
				kept += len(inputs)
			}
		}
		j.Add(6, engine.Input{Kind: engine.Move, Seat: engine.SeatAt(n % 8), Move: "turn", Args: fmt.Appendf(nil, `{"n":"%0248d"}`, n)})
	}
	return kept
}

func TestAJournalHoldsEightSeatsForTenMinutesAtTwentyTicksASecondAndThenStopsGrowing(t *testing.T) {
	const moves = 8 * 10 * 60 * 20
	var j journal.Journal
	kept := fill(t, &j, moves)
	newest, err := j.AppendInputs(nil, 0)
	require.NoError(t, err)
	assert.Equal(t, moves, kept+len(newest))
	assert.False(t, j.Truncated)

	fill(t, &j, moves/3)
	assert.True(t, j.Truncated)
	assert.Zero(t, fill(t, &j, 100))
}

func TestAJournalThatFormatOneCutShortGainsNothingAfterTheGap(t *testing.T) {
	var j journal.Journal
	fill(t, &j, 10)
	j.Truncated = true
	_, kept := j.Seal("id")
	assert.True(t, kept)
	assert.Zero(t, fill(t, &j, 100))
}
