package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestListsIgnoreCaseAndSpacesAndRefuseUnknownNames(t *testing.T) {
	chosen, options, err := plan([]string{"-only", " Idle, GAMES", "-servers", "Floor"})
	require.NoError(t, err)
	assert.Equal(t, "games,idle", names(chosen, func(w workload) string { return w.Name }))
	require.Len(t, options.Contenders, 1)
	assert.Equal(t, "floor", options.Contenders[0].Name)

	_, _, err = plan([]string{"-only", "gmaes"})
	require.ErrorContains(t, err, "choose from games,crowd,idle")
	_, _, err = plan([]string{"-scale", "2"})
	require.ErrorContains(t, err, "-scale")
}

func TestALoadStaysOnLoopbackUnlessTold(t *testing.T) {
	for _, typed := range []string{"127.0.0.1:8080", " HTTP://127.0.0.1:8080/ ", "ws://127.0.0.1:8080/ws"} {
		root, err := serverRoot(typed, false)
		require.NoError(t, err)
		assert.Equal(t, "http://127.0.0.1:8080", root)
	}
	_, err := serverRoot("https://games.invalid", false)
	require.ErrorContains(t, err, "-remote")
	root, err := serverRoot("https://games.invalid/hub/", true)
	require.NoError(t, err)
	assert.Equal(t, "https://games.invalid/hub", root)
}
