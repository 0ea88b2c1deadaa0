package rig

import (
	"errors"
	"strings"

	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/hub/internal/store"
)

// Stored returns what the store has under a key, or "".
func (s *Server) Stored(key string) string {
	value, _, err := s.Disk.Get(s.T.Context(), key)
	if !errors.Is(err, store.ErrNotFound) {
		require.NoError(s.T, err)
	}
	return string(value)
}

// Spoil replaces some text in a stored item, and returns the item.
func (s *Server) Spoil(key, text, with string) string {
	value, rev, err := s.Disk.Get(s.T.Context(), key)
	require.NoError(s.T, err)
	require.Contains(s.T, string(value), text)
	spoiled := strings.Replace(string(value), text, with, 1)
	_, err = s.Disk.Put(s.T.Context(), key, []byte(spoiled), rev)
	require.NoError(s.T, err)
	return spoiled
}
