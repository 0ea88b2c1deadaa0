package client_test

import (
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/client"
)

func TestAnIdentityFileKeepsOnePlayerForEachServerHoweverItIsTyped(t *testing.T) {
	one, other := serve(t), serve(t)
	opts := &client.Options{IdentityFile: filepath.Join(t.TempDir(), "new", "identity.json")}
	first := dial(t, one.url, opts)
	require.NoError(t, first.Close())
	elsewhere := dial(t, other.url, opts).ID()

	bare := strings.TrimPrefix(one.url, "http://")
	for _, typed := range []string{one.url, bare, " HTTP://" + bare + "/\r\n", "ws://" + bare + "/ws", "(" + one.url + "/).", one.url + "?utm_source=chat"} {
		require.Equal(t, first.ID(), dial(t, typed, opts).ID(), typed)
	}
	require.Equal(t, elsewhere, dial(t, other.url, opts).ID())
	require.NotEqual(t, first.ID(), dial(t, one.url, nil).ID())
	if runtime.GOOS != "windows" {
		require.Equal(t, os.FileMode(0o600), must(os.Stat(opts.IdentityFile)).Mode())
	}
}

func TestARenewedCookieIsNotSavedAgain(t *testing.T) {
	s := serve(t)
	opts := &client.Options{IdentityFile: filepath.Join(t.TempDir(), "identity.json"), Header: http.Header{"User-Agent": {"my-bot"}}}
	player, saved := dial(t, s.url, opts).ID(), must(os.Stat(opts.IdentityFile))
	require.Equal(t, player, dial(t, s.url, opts).ID())
	require.True(t, os.SameFile(saved, must(os.Stat(opts.IdentityFile))))
}

func TestAFileThatIsNoIdentityIsLeftAlone(t *testing.T) {
	s, path := serve(t), filepath.Join(t.TempDir(), "notes")
	for _, text := range []string{"my notes", `{"version":2,"servers":{}}`} {
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
		_, err := client.Dial(t.Context(), s.url, &client.Options{IdentityFile: path})
		require.ErrorContains(t, err, "not an identity file")
		require.Equal(t, text, string(must(os.ReadFile(path))))
	}
}

func TestAnIdentityFileKeepsItsPlayerAcrossRestartsAndAnotherStore(t *testing.T) {
	s := serve(t)
	opts := &client.Options{IdentityFile: filepath.Join(t.TempDir(), "identity.json")}
	playerIn := func(dir string) string {
		s.stop()
		s.dir = dir
		s.start()
		c := dial(t, s.url, opts)
		defer c.Close()
		return c.ID()
	}
	usual := s.dir
	player := playerIn(usual)
	require.NotEqual(t, player, playerIn(t.TempDir()), "a server that started without its volume")
	require.Equal(t, player, playerIn(usual))
}
