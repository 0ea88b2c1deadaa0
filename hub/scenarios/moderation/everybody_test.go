package moderation_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/engine"
	. "github.com/throwdown-games/throwdown/hub/internal/rig"
)

func TestEndingARoomLeavesARecordWithNoWinner(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada, bo, room := s.Match()
		WinRounds(1, room, ada, bo)
		solo, table := PlayTetris(ada), s.Playing("party")
		for _, id := range []string{room, room, solo, table.Room} {
			operate(s, "POST /api/rooms/"+id+"/end", "")
		}
		bo.Sees(room, `{"status":"over","reason":"abandoned","winner":null}`)
		record := s.Record(bo.Text(room, "record"))
		assert.Equal(t, engine.Abandoned, record.Result.Reason)
		require.NoError(t, record.Verify(s.Config.Games[1]))

		ada.Sees(solo, `{"status":"over"}`)
		require.NoError(t, s.Record(ada.Text(solo, "record")).Verify(s.Config.Games[0]))

		table.Ada.Sees("me", `{"rooms":{%q:null}}`, table.Room)
		ada.Refused("not_allowed", Accept(table.Invite))
		assert.Contains(t, s.Log.String(), `"moderation: ended a room" room=`+room)
	}, WithParties)
}

func TestANoticeReachesEverybodyUntilItExpiresOrIsCleared(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada, bo := s.Player("Ada"), s.Player("Bo")
		operate(s, "POST /api/notice", `{"text":" Pizza\r\nat <b>six</b> ","seconds":30}`)
		for _, tab := range []*Tab{ada, bo} {
			tab.Sees("me", `{"notice":"Pizza at <b>six</b>"}`)
		}
		Pass(10 * time.Second)
		s.Restart()
		late := s.Player("Cy")
		late.Has("me", `{"notice":"Pizza at <b>six</b>"}`)
		Pass(19 * time.Second)
		late.Has("me", `{"notice":"Pizza at <b>six</b>"}`)
		late.SeesWithin(2*time.Second, "me", `{"notice":null}`)

		for _, bad := range []string{strings.Repeat("é", 201), `\u001b[2J`} {
			assert.Equal(t, http.StatusBadRequest, try(s, "POST /api/notice", `{"text":"`+bad+`"}`))
		}
		operate(s, "POST /api/notice", `{"text":"Welcome"}`)
		Pass(time.Minute)
		late.Has("me", `{"notice":"Welcome"}`)
		operate(s, "DELETE /api/notice", "")
		late.Sees("me", `{"notice":null}`)
	})
}

func TestANodeThatWasCutOffCatchesUp(t *testing.T) {
	ClusterScenario(t, func(t *testing.T, c *Nodes) {
		ada, bo := c.PlayerOn(0, "Ada"), c.PlayerOn(0, "Bo")
		Settle()
		c.Node[0].Cut()
		operate(c.Server, "POST /api/notice", `{"text":"Welcome"}`)
		operate(c.Server, banOf(bo), "")
		Pass(time.Second)
		c.Node[0].Mend()
		ada.SeesWithin(10*time.Second, "me", `{"notice":"Welcome"}`)
		Pass(time.Second)
		assert.Contains(t, bo.Closed(4003), "banned")
	})
}
