package social_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/throwdown-games/throwdown/hub/internal/rig"
)

func TestTheLobbyListsTheGamesAndWhoIsOnline(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada, bot := s.Player("Ada"), s.Browser().TabAt("/ws?bot=1")
		bot.OK(Name("Bot"))
		adaAgain := ada.NewTab()
		ada.OK(Watch("lobby"))
		bot.OK(Watch("lobby"))
		Pass(time.Second)
		ada.Has("lobby", `{"online":2,"rooms":{},
			"players":{%q:{"name":"Ada","bot":null,"busy":null},%q:{"name":"Bot","bot":true}},
			"games":{"tetris":{"title":"Tetris","solo":true,"seats":null},"rpsls":{"solo":true,"seats":2},"rps":{"solo":true,"seats":2}}}`,
			ada.ID, bot.ID)
		assert.JSONEq(t, ada.View("lobby"), bot.View("lobby"))

		ada.Drop()
		Pass(2 * time.Second)
		bot.Has("lobby", `{"online":2}`)
		adaAgain.Close()
		Pass(time.Second)
		bot.Has("lobby", `{"online":1,"players":{%q:null}}`, ada.ID)
	})
}

func TestTheLobbyIsPatchedAtMostOnceASecond(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada := s.Spectator("lobby")
		patches := ada.During(func() {
			for range 20 {
				s.Spectator("lobby")
				Pass(230 * time.Millisecond)
			}
			Pass(time.Second)
		})
		require.Greater(t, len(patches), 3)
		for i, patch := range patches[1:] {
			assert.GreaterOrEqual(t, patch.At.Sub(patches[i].At), time.Second)
		}
		ada.Has("lobby", `{"online":21}`)
		assert.Empty(t, ada.During(func() { Pass(time.Minute) }))
	})
}

func TestTheLobbyIsFreshForItsFirstWatcher(t *testing.T) {
	Scenario(t, func(_ *testing.T, s *Server) {
		ada := s.Player("Ada")
		Pass(time.Minute)
		ada.OK(Watch("lobby"))
		ada.Has("lobby", `{"online":1,"players":{%q:{"name":"Ada"}}}`, ada.ID)
	})
}

func TestARunningMatchIsListedAndItsPlayersAreBusy(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada, bo, room := s.Match()
		cy := s.Spectator("lobby")
		const running = `{"players":{%q:{"busy":true},%q:{"busy":true}},"rooms":{%q:{"game":"rpsls","watchers":0}}}`
		cy.Sees("lobby", running, ada.ID, bo.ID, room)
		assert.Regexp(t, "Ada.+Bo", cy.Text("lobby", "rooms."+room+".title"))

		WinRounds(3, room, ada, bo)
		cy.Sees("lobby", `{"players":{%q:{"busy":null},%q:{"busy":null}},"rooms":{}}`, ada.ID, bo.ID)
		ada.OK(Start(room))
		bo.OK(Start(room))
		cy.Sees("lobby", running, ada.ID, bo.ID, room)
	})
}

func TestTetrisIsListedOnlyWhilePlaying(t *testing.T) {
	Scenario(t, func(_ *testing.T, s *Server) {
		ada, bo := s.Player("Ada"), s.Spectator("lobby")
		ada.OK(Open("rpsls"))
		room := ada.OK(Open("tetris")).Topic
		Pass(s.LobbyTime())
		bo.Has("lobby", `{"rooms":{}}`)

		ada.OK(Start(room))
		bo.Sees("lobby", `{"players":{%q:{"busy":null}},"rooms":{%q:{"game":"tetris","title":"Ada","watchers":0}}}`, ada.ID, room)
		bo.OK(Watch(room))
		bo.Sees("lobby", `{"rooms":{%q:{"watchers":1}}}`, room)
		ada.OK(Unwatch(room))
		bo.Sees("lobby", `{"rooms":{}}`)
		ada.OK(Watch(room))
		bo.Sees("lobby", `{"rooms":{%q:{"watchers":1}}}`, room)
		ada.SeesWithin(UntilStacked, room, `{"status":"over"}`)
		bo.Sees("lobby", `{"rooms":{}}`)
	})
}

func TestTheLobbyHolds50PlayersAndThe50MostWatchedRooms(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		var rooms []string
		for range 56 {
			rooms = append(rooms, PlayTetris(s.Browser().Tab()))
		}
		fan := s.Spectator("lobby")
		Pass(s.LobbyTime())
		listed := fan.Keys("lobby", "rooms")
		unlisted := slices.DeleteFunc(rooms, func(room string) bool { return slices.Contains(listed, room) })
		require.Len(t, unlisted, 6)
		for _, room := range unlisted {
			fan.OK(Watch(room))
		}
		Pass(s.LobbyTime())

		fan.Has("lobby", `{"online":57}`)
		assert.Len(t, fan.Keys("lobby", "players"), 50)
		assert.Len(t, fan.Keys("lobby", "rooms"), 50)
		assert.Subset(t, fan.Keys("lobby", "rooms"), unlisted)
	})
}

func TestFindMatchesAnyPartOfOnlineNamesInAnyCase(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada, bo, _ := s.Match()
		emile := s.Player("Émile")
		nevada := s.Player("Nevada")
		s.Player("Adam").Close()
		for i := range 22 {
			s.Player(fmt.Sprint("Guest ", i))
		}
		found := func(prefix string) map[string]Object {
			var answer struct{ Players map[string]Object }
			require.NoError(t, json.Unmarshal([]byte(bo.OK(Find(prefix)).Raw), &answer))
			return answer.Players
		}
		Pass(time.Second)
		assert.Equal(t, map[string]Object{ada.ID: {"name": "Ada", "busy": true}, nevada.ID: {"name": "Nevada"}}, found("aD"))
		assert.Equal(t, map[string]Object{emile.ID: {"name": "Émile"}}, found(" e\u0301M"))
		assert.Equal(t, map[string]Object{}, found("zz"))
		assert.Len(t, found("guest"), 20)
		assert.Contains(t, bo.OK(Find("guest")).Raw, `"more":true`)
		assert.NotContains(t, bo.OK(Find("guest 1")).Raw, `"more"`)

		esther := s.Player("Esther")
		Pass(time.Second)
		assert.Len(t, found("est"), 20)
		assert.Contains(t, found("est"), esther.ID, "a name that begins so goes before the guests, who came earlier")
	})
}
