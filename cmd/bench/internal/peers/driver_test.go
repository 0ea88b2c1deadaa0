package peers

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/cmd/bench/internal/drive"
)

// The bytes that set a field of Tetris.
const (
	setX    = 0x80 | 5
	setN    = 0x80 | 8
	setAck  = 0x80 | 9
	setRows = 0x80 | 10
)

func tetrisMirror() mirror { return newMirror(colyseusGames[drive.Tetris], 0, true) }

func TestABlockedMoveIsNotAcknowledgedBeforeThePatchOfAnEarlierOne(t *testing.T) {
	m := tetrisMirror()
	m.changedNothing(2)
	assert.Zero(t, m.view.Ack)
	require.NoError(t, m.apply([]byte{setX, 1, setAck, 1}))
	assert.Equal(t, 2, m.view.Ack)
}

func TestChangesThatDoNotFitTheSchemaAreAnError(t *testing.T) {
	for name, changes := range map[string][]byte{
		"cut short":         {setN, 1},
		"unknown field":     {setRows + 1, 1},
		"unknown structure": {switchTo, 9, 0x80, 0, 1},
	} {
		m := tetrisMirror()
		assert.ErrorContains(t, m.apply(changes), "do not fit", name)
	}
}

func TestAPatchIsReadWithNoAllocation(t *testing.T) {
	m := tetrisMirror()
	patch := []byte{setX, 3, setRows, 1, switchTo, 1, 0x80, 19, 0o70, 0, 0, 0}
	assert.Zero(t, testing.AllocsPerRun(10, func() { _ = m.apply(patch) }))
	assert.Equal(t, drive.Board{Rows: [20]uint16{19: 0b10}, Piece: drive.Piece{X: 3}}, m.view.Boards[0])
}

func TestWithNoNodeAndNoMicromambaTheErrorNamesBoth(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	_, err := findNode(t.Context(), t.TempDir())
	assert.ErrorContains(t, err, "Node.js 22 or later on PATH, or micromamba")
}

func TestTheLockFileNamesNoRegistry(t *testing.T) {
	lock, err := os.ReadFile(filepath.Join(source("colyseus"), "package-lock.json"))
	require.NoError(t, err)
	assert.NotContains(t, string(lock), `"resolved"`)
}
