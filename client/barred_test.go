package client_test

import (
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/client"
)

func endOf(t *testing.T, c *client.Client) (err error) {
	for me := c.Me(); err == nil; {
		_, err = me.Next(t.Context())
	}
	return err
}

func TestABannedOrDeletedClientEndsAndSaysWhy(t *testing.T) {
	t.Parallel()
	s, options := serve(t), &client.Options{IdentityFile: filepath.Join(t.TempDir(), "identity.json")}
	ada := dial(t, s.url, options)
	operate := func(action string) {
		response := httptest.NewRecorder()
		s.hub.Load().Admin().ServeHTTP(response, httptest.NewRequest(http.MethodPost, "http://localhost/api/players/"+ada.ID()+"/"+action, nil))
		require.Equal(t, http.StatusOK, response.Code)
	}

	operate("ban")
	err := endOf(t, ada)
	require.ErrorIs(t, err, client.ErrDenied)
	require.ErrorIs(t, err, client.ErrClosed)
	require.EqualError(t, err, "You have been banned from this server.")
	_, err = client.Dial(t.Context(), s.url, options)
	require.ErrorIs(t, err, client.ErrDenied)

	operate("unban")
	ada = dial(t, s.url, options)
	require.NoError(t, ada.Forget(t.Context()))
	require.ErrorContains(t, endOf(t, ada), "deleted")
	_, err = client.Dial(t.Context(), s.url, options)
	require.ErrorContains(t, err, "deleted")
	assert.NotEqual(t, ada.ID(), dial(t, s.url, options).ID())
}
