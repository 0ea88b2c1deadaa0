package moderation_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/client/wire"
	. "github.com/throwdown-games/throwdown/hub/internal/rig"
)

// keysWith returns the keys of the stored items that have a text in them.
func keysWith(s *Server, text string) (keys []string) {
	require.NoError(s.T, s.Disk.Keys(s.T.Context(), "", func(key string) error {
		if strings.Contains(s.Stored(key), text) {
			keys = append(keys, key)
		}
		return nil
	}))
	return keys
}

// finishedMatch returns the record of a match that Ada has won.
func finishedMatch(ada, bo *Tab, room string) string {
	WinRounds(3, room, ada, bo)
	ada.Sees(room, `{"status":"over"}`)
	return ada.Text(room, "record")
}

func TestAPlayerWhoIsForgottenLeavesNoName(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada, bo, room := s.Match()
		bo.OK(Name("Bo Peep"))
		first := finishedMatch(ada, bo, room)
		running := Agree(ada, bo)
		ada.OK(Watch(running))
		arena := hostArena(ada, bo)
		other := bo.NewTab()
		require.NotEmpty(t, keysWith(s, "Bo Peep"))

		bo.OK(Request{"op": "forget"})
		assert.Contains(t, bo.Closed(wire.CloseBarred), "deleted")
		assert.Contains(t, other.Closed(wire.CloseBarred), "deleted")
		assert.Empty(t, keysWith(s, "Bo Peep"))
		ada.Sees(running, `{"status":"over","winner":"a","seats":{"b":{"name":"Deleted player"}}}`)
		ada.Sees("me", `{"rooms":{%q:{"players":{%q:{"name":"Deleted player"}}}}}`, room, bo.ID)
		ada.Sees(arena, `{"standings":{%q:{"name":"Deleted player"}}}`, bo.ID)
		for _, record := range []string{first, ada.Text(running, "record")} {
			assert.Equal(t, "Deleted player", s.Record(record).Players["b"].Name)
		}
		ada.Refused("not_found", Challenge(bo))
		assert.Equal(t, http.StatusNotFound, try(s, renamingOf(bo), `{"name":"Back"}`))
		assert.Contains(t, s.Log.String(), `"moderation: deleted a player" player=`+bo.ID+" by=player")

		Pass(time.Minute)
		assert.JSONEq(t, `{"version":2,"data":{"deleted":true}}`, s.Stored("player."+bo.ID))
		assert.Empty(t, s.Stored("sanction."+bo.ID))
	})
}

func TestTheOldCookieIsToldAndReplaced(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		bo := s.Player("Bo")
		cookie := bo.Browser.Cookies()[0]
		operate(s, deletionOf(bo), "")
		operate(s, deletionOf(bo), "")
		s.Restart()

		assert.Contains(t, refusalOf(t, bo.Browser), "deleted")
		assert.NotEqual(t, bo.ID, bo.NewTab().ID, "the next connection")

		bo.Browser.SetCookie(cookie.Name, cookie.Value)
		bo.Browser.Get("/")
		assert.NotEqual(t, bo.ID, bo.NewTab().ID, "a page's first connection")
	})
}

func TestAHostsUserComesBackAsSomebodyNewUnlessBanned(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		browser := s.Browser()
		browser.Header.Set("User", "ada@example.test")
		seen := map[string]bool{}
		for range 2 {
			ada := browser.Tab()
			ada.Has("me", `{"name":"Countess"}`)
			assert.Equal(t, ada.ID, ada.NewTab().ID)
			ada.OK(Name("Ada"))
			ada.OK(Request{"op": "forget"})
			seen[ada.ID] = true
		}
		assert.Len(t, seen, 2)
		assert.Empty(t, keysWith(s, "example.test"))

		ada := browser.Tab()
		operate(s, banOf(ada), "")
		operate(s, deletionOf(ada), "")
		Pass(time.Minute)
		assert.Contains(t, refusalOf(t, browser), "banned")
		operate(s, unbanOf(ada), "")
		assert.NotEqual(t, ada.ID, browser.Tab().ID)
	}, withLogin)
}

func TestADeletionThatACrashInterruptsIsFinished(t *testing.T) {
	for _, refused := range []string{"player.", "room.", "record."} {
		t.Run(refused, func(t *testing.T) {
			Scenario(t, func(t *testing.T, s *Server) {
				ada, bo, room := s.Match()
				bo.OK(Name("Bo Peep"))
				finishedMatch(ada, bo, room)
				running := Agree(ada, bo)
				s.Disk.Set(Fault{Fail: true, Keys: refused})
				assert.Equal(t, http.StatusServiceUnavailable, try(s, deletionOf(bo), ""))
				s.Stop()
				s.Disk.Set(Fault{})
				s.Start()
				Pass(20 * time.Second)
				assert.Empty(t, keysWith(s, "Bo Peep"))
				ada.NewTab().Has("me", `{"rooms":{%q:{"result":{"winner":%q}}}}`, running, ada.ID)
			})
		})
	}
}
