package main

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/client"
)

func TestSoloPlayKeepsItsPlayerAndASecondOneGetsItsOwn(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, withSoloHub(t.Context(), dir, func(first *client.Client, notice string) error {
		assert.Empty(t, notice)
		require.NoError(t, first.SetName(t.Context(), "Ada"))
		return withSoloHub(t.Context(), dir, func(second *client.Client, notice string) error {
			assert.Contains(t, notice, "will not be kept")
			return second.SetName(t.Context(), "Bo")
		})
	}))
	require.NoError(t, withSoloHub(t.Context(), dir, func(again *client.Client, _ string) error {
		assert.Equal(t, "Ada", again.Me().View().Name)
		return nil
	}))
}

func TestPlayDoesNotPrintAPasswordInItsAddress(t *testing.T) {
	err := (&playCommand{URL: "http://ada:hunter2@127.0.0.1:0", Home: t.TempDir()}).play(t.Context()) //nolint:gosec // a made-up password
	require.ErrorContains(t, err, "cannot hold a user or a password")
	assert.NotContains(t, err.Error(), "hunter2")
}

func TestPlayRefusesInputThatIsNoTerminal(t *testing.T) {
	home := t.TempDir()
	require.ErrorContains(t, (&playCommand{Home: home}).Run(t.Context()), "needs a terminal")
	files, err := os.ReadDir(home)
	require.NoError(t, err)
	assert.Empty(t, files)
}
