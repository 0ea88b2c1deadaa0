package engine_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/engine"
)

type described struct {
	engine.Game
	info engine.Info
}

func (d described) Info() engine.Info { return d.info }

func TestValidateNamesWhatContradicts(t *testing.T) {
	options := map[string]engine.Option{"map": {Min: 1, Max: 2, Default: 1}}
	labels := func(choices ...string) map[string]engine.Label {
		return map[string]engine.Label{"map": {Choices: choices}}
	}
	require.NoError(t, engine.Validate(described{info: engine.Info{
		Seats: 26, MinSeats: 2, Tick: time.Second / 60, PerFrame: true, Absence: engine.PlayOn, Options: options, Labels: labels("Moor", "Fen"),
	}}))
	for cause, infos := range map[string][]engine.Info{
		"2 to 26 seats":             {{}, {Seats: 1, Solo: true}, {Seats: 27}, {Seats: -1}},
		"a MinSeats from 2":         {{Seats: 4, MinSeats: 1}, {Seats: 4, MinSeats: 5}, {Solo: true, MinSeats: 2}},
		"negative tick":             {{Solo: true, Tick: -1}},
		"a 60th of a second":        {{Solo: true, PerFrame: true}, {Solo: true, PerFrame: true, Tick: time.Second / 100}},
		"Batch of at most":          {{Seats: 2, Batch: -1}, {Seats: 2, Batch: time.Second}},
		"unknown Absence":           {{Seats: 2, Absence: -1}, {Seats: 2, Absence: engine.BotPlays + 1}},
		"needs a Bot method":        {{Seats: 2, Absence: engine.BotPlays}},
		"out of its range":          {{Seats: 2, Options: map[string]engine.Option{"map": {Max: 2, Arena: 3}}}},
		"Min and Default must be 0": {{Seats: 2, Options: options, Labels: map[string]engine.Label{"map": {Off: "none"}}}},
		"does not fit an option":    {{Seats: 2, Labels: labels()}, {Seats: 2, Options: options, Labels: labels("Moor")}},
	} {
		for _, info := range infos {
			assert.ErrorContains(t, engine.Validate(described{info: info}), cause, "%+v", info)
		}
	}
}
