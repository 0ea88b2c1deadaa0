package engine_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/engine"
)

var withOptions = engine.Info{Title: "Dice", Options: map[string]engine.Option{
	"sides": {Default: 6, Min: 2, Max: 20},
	"dice":  {Default: 1, Min: 1, Max: 5},
}}

func TestResolveFillsInTheDefaultsAndAllowsBothBounds(t *testing.T) {
	for _, c := range []struct{ chosen, want engine.Options }{
		{nil, engine.Options{"sides": 6, "dice": 1}},
		{engine.Options{"sides": 2}, engine.Options{"sides": 2, "dice": 1}},
		{engine.Options{"sides": 20, "dice": 5}, engine.Options{"sides": 20, "dice": 5}},
	} {
		got, err := withOptions.Resolve(c.chosen)
		require.NoError(t, err)
		assert.Equal(t, c.want, got)
	}
}

func TestResolveNamesTheFirstBadOption(t *testing.T) {
	for message, chosen := range map[string]engine.Options{
		"The option sides must be from 2 to 20, not 1.":  {"sides": 1},
		"The option sides must be from 2 to 20, not 21.": {"sides": 21},
		"The option dice must be from 1 to 5, not 0.":    {"sides": 0, "dice": 0},
		`Dice has no option "cups\n".`:                   {"cups\n": 1},
	} {
		_, err := withOptions.Resolve(chosen)
		assert.Equal(t, &engine.Refusal{Code: engine.BadRequest, Message: message}, err)
	}
}
