package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/cmd/bench/internal/drive"
)

func TestListsIgnoreCaseAndSpacesAndRefuseUnknownNames(t *testing.T) {
	s, err := plan([]string{"-only", " Idle, TETRIS", "-servers", "Floor"})
	require.NoError(t, err)
	assert.Equal(t, "tetris,idle", names(s.workloads, func(w workload) string { return w.Name }))
	require.Len(t, s.Contenders, 1)
	assert.Equal(t, "floor", s.Contenders[0].Name)

	_, err = plan([]string{"-only", "gmaes"})
	require.ErrorContains(t, err, "choose from tetris,capacity,battle")
	_, err = plan([]string{"-scale", "2"})
	require.ErrorContains(t, err, "-scale")
}

func TestTheFirstReleasesWorkloadsCanStillBeNamed(t *testing.T) {
	s, err := plan([]string{"-only", "games,crowd,idle,scale,reconnect,lobby,matches,cluster,handover,churn"})
	require.NoError(t, err)
	assert.Len(t, s.workloads, 10)
}

func TestABaselineJoinsTheChosenServers(t *testing.T) {
	s, err := plan([]string{"-servers", "throwdown", "-baseline", "HEAD~1"})
	require.NoError(t, err)
	assert.Equal(t, "throwdown,baseline", names(s.Contenders, func(c drive.Contender) string { return c.Name }))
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
