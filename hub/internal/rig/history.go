package rig

import (
	"encoding/json"

	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/client/wire"
)

// History returns the first page of a player's finished games.
func (s *Server) History(player *Tab) wire.History {
	var answer struct{ History wire.History }
	require.NoError(s.T, json.Unmarshal([]byte(player.OK(Request{"op": "history"}).Raw), &answer))
	return answer.History
}
