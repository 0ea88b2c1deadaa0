package peers

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAPatchShowsItsMoveOrTheOneBefore(t *testing.T) {
	const before = 7
	for want, fields := range map[int][]byte{
		before: {0x81, 2},
		8:      {0x80, 3, 0x82, 8},
		200:    {0x82, 0xcc, 200, 0x81, 2},
		300:    {0x82, 0xcd, 0x2c, 1},
		70000:  {0x82, 0xce, 0x70, 0x11, 1, 0},
	} {
		got, err := shownMove(fields, before)
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
}

func TestAPatchThatIsCutShortIsAnError(t *testing.T) {
	for _, fields := range [][]byte{{0x82}, {0x82, 0xcd, 1}} {
		_, err := shownMove(fields, 0)
		assert.ErrorContains(t, err, "not the toy game's")
	}
}
