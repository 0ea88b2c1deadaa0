package moves_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/engine/internal/moves"
)

func TestANumberIsReadHoweverTheObjectIsWritten(t *testing.T) {
	for args, want := range map[string]int{
		`{"n":12}`: 12, `{"n":-3}`: -3, `{"n":0}`: 0, `{ "n" : 12 }`: 12,
		`{"n":12,"x":1}`: 12, `{"x":{"n":1},"n":12}`: 12, `{"\u006e":12}`: 12,
	} {
		got, given, err := moves.IntArg([]byte(args), "n")
		require.NoError(t, err, args)
		assert.True(t, given, args)
		assert.Equal(t, want, got, args)
	}
}

func TestAnArgumentMayBeAbsent(t *testing.T) {
	for _, args := range []string{``, `null`, `{}`, `{"N":1}`, `{"nn":1}`, `{"x":{"n":1}}`} {
		_, given, err := moves.IntArg([]byte(args), "n")
		require.NoError(t, err, args)
		assert.False(t, given, args)
	}
}

func TestAnythingButAWholeNumberIsABadRequest(t *testing.T) {
	for _, args := range []string{
		`{"n":null}`, `{"n":1.5}`, `{"n":"1"}`, `{"n":true}`, `{"n":[1]}`, `{"n":{}}`,
		`{"n":99999999999999999999}`, `[1]`, `1`, `"n"`, `{"n":1`,
	} {
		_, _, err := moves.IntArg([]byte(args), "n")
		var refusal *engine.Refusal
		require.ErrorAs(t, err, &refusal, args)
		assert.Equal(t, engine.BadRequest, refusal.Code, args)
	}
}

func TestAnUnknownMoveIsQuotedAndClipped(t *testing.T) {
	require.EqualError(t, moves.Unknown("Go", "\x1b[2J\n", "pass"), `Go has no move "\x1b[2J\n"; use pass.`)
	require.EqualError(t, moves.Unknown("Go", strings.Repeat("李", 1000), "pass"),
		`Go has no move "`+strings.Repeat("李", 32)+`…"; use pass.`)
}
