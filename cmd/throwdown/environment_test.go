package main

import (
	"fmt"
	"io/fs"
	"os"
	"syscall"
	"testing"

	"github.com/alecthomas/kong"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// serveFlags returns what serve makes of the environment and args, without listening anywhere.
func serveFlags(t *testing.T, args ...string) serveCommand {
	t.Helper()
	var parsed commands
	require.NoError(t, tidyEnvironment())
	_, err := kong.Must(&parsed, kong.DefaultEnvars(envPrefix)).Parse(append([]string{"serve"}, args...))
	require.NoError(t, err)
	return parsed.Serve
}

func TestAnEmptyVariableCountsAsUnset(t *testing.T) {
	defaults := serveFlags(t)
	for _, empty := range []string{"", " \r", `""`, "''"} {
		for _, name := range []string{"ADDR", "DATA", "GRACE", "RETENTION", "MAX_CONNS", "TRUSTED_PROXIES", "LOG_FORMAT", "NATS", "NATS_NAME"} {
			t.Setenv(envPrefix+"_"+name, empty)
		}
		assert.Equal(t, defaults, serveFlags(t), "%q", empty)
	}
}

func TestAnEmptyAddrOrDataCountsAsUnset(t *testing.T) {
	for _, variable := range []string{"", "from-env"} {
		t.Setenv(envPrefix+"_ADDR", variable)
		t.Setenv(envPrefix+"_DATA", variable)
		assert.Equal(t, serveFlags(t), serveFlags(t, "--addr=", "--data="))
		assert.Equal(t, serveFlags(t), serveFlags(t, "--addr", "", "--data", " "))
	}
}

func TestAnEmptyDataFolderStillFindsAStoreInTheCurrentOne(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile(storeFile, nil, 0o600))
	here := serveFlags(t, "--data", ".")
	assert.NotEqual(t, here, serveFlags(t))
	assert.Equal(t, here, serveFlags(t, "--data="))
	t.Setenv(envPrefix+"_DATA", "")
	assert.Equal(t, here, serveFlags(t))
}

func TestADataFolderThatCannotBeWrittenIsExplained(t *testing.T) {
	for cause, cure := range map[error]string{syscall.EROFS: "mount a writable volume", fs.ErrPermission: "that user"} {
		err := explainDataFolder(fmt.Errorf("cannot open the store: %w", &fs.PathError{Op: "open", Path: "/data/throwdown.db", Err: cause}), "/data")
		require.ErrorIs(t, err, cause)
		require.ErrorContains(t, err, "cannot write to the data folder /data")
		require.ErrorContains(t, err, cure)
	}
	other := &fs.PathError{Op: "mkdir", Path: "/data", Err: os.ErrExist}
	assert.Same(t, other, explainDataFolder(other, "/data"))
}
