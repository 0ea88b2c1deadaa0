package hub_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheLobbyListsTheGamesAndWhoIsOnline(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		ada, bot := s.Player("Ada"), s.Browser().TabAt("/ws?bot=1")
		bot.OK(name("Bot"))
		adaAgain := ada.NewTab()
		ada.OK(watch("lobby"))
		bot.OK(watch("lobby"))
		pass(time.Second)
		ada.Has("lobby", `{"online":2,"rooms":{},
			"players":{%q:{"name":"Ada","bot":null,"busy":null},%q:{"name":"Bot","bot":true}},
			"games":{"tetris":{"title":"Tetris","solo":true,"seats":null},"rpsls":{"solo":true,"seats":2},"rps":{"solo":true,"seats":2}}}`,
			ada.ID, bot.ID)
		assert.JSONEq(t, ada.View("lobby"), bot.View("lobby"))

		ada.Drop()
		pass(2 * time.Second)
		bot.Has("lobby", `{"online":2}`)
		adaAgain.Close()
		pass(time.Second)
		bot.Has("lobby", `{"online":1,"players":{%q:null}}`, ada.ID)
	})
}

func TestTheLobbyIsPatchedAtMostOnceASecond(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		ada := s.spectator("lobby")
		patches := ada.During(func() {
			for range 20 {
				s.spectator("lobby")
				pass(230 * time.Millisecond)
			}
			pass(time.Second)
		})
		require.Greater(t, len(patches), 3)
		for i, patch := range patches[1:] {
			assert.GreaterOrEqual(t, patch.At.Sub(patches[i].At), time.Second)
		}
		ada.Has("lobby", `{"online":21}`)
		assert.Empty(t, ada.During(func() { pass(time.Minute) }))
	})
}

func TestTheLobbyIsFreshForItsFirstWatcher(t *testing.T) {
	scenario(t, func(_ *testing.T, s *server) {
		ada := s.Player("Ada")
		pass(time.Minute)
		ada.OK(watch("lobby"))
		ada.Has("lobby", `{"online":1,"players":{%q:{"name":"Ada"}}}`, ada.ID)
	})
}

func TestARunningMatchIsListedAndItsPlayersAreBusy(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		ada, bo, room := s.match()
		cy := s.spectator("lobby")
		const running = `{"players":{%q:{"busy":true},%q:{"busy":true}},"rooms":{%q:{"game":"rpsls","watchers":0}}}`
		cy.Sees("lobby", running, ada.ID, bo.ID, room)
		assert.Regexp(t, "Ada.+Bo", cy.Text("lobby", "rooms."+room+".title"))

		winRounds(3, room, ada, bo)
		cy.Sees("lobby", `{"players":{%q:{"busy":null},%q:{"busy":null}},"rooms":{}}`, ada.ID, bo.ID)
		ada.OK(start(room))
		bo.OK(start(room))
		cy.Sees("lobby", running, ada.ID, bo.ID, room)
	})
}

func TestTetrisIsListedOnlyWhilePlaying(t *testing.T) {
	scenario(t, func(_ *testing.T, s *server) {
		ada, bo := s.Player("Ada"), s.spectator("lobby")
		ada.OK(open("rpsls"))
		room := ada.OK(open("tetris")).Topic
		pass(s.lobbyTime())
		bo.Has("lobby", `{"rooms":{}}`)

		ada.OK(start(room))
		bo.Sees("lobby", `{"players":{%q:{"busy":null}},"rooms":{%q:{"game":"tetris","title":"Ada","watchers":0}}}`, ada.ID, room)
		bo.OK(watch(room))
		bo.Sees("lobby", `{"rooms":{%q:{"watchers":1}}}`, room)
		ada.OK(unwatch(room))
		bo.Sees("lobby", `{"rooms":{}}`)
		ada.OK(watch(room))
		bo.Sees("lobby", `{"rooms":{%q:{"watchers":1}}}`, room)
		ada.SeesWithin(untilStacked, room, `{"status":"over"}`)
		bo.Sees("lobby", `{"rooms":{}}`)
	})
}

func TestTheLobbyHolds50PlayersAndThe50MostWatchedRooms(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		var rooms []string
		for range 56 {
			rooms = append(rooms, playTetris(s.Browser().Tab()))
		}
		fan := s.spectator("lobby")
		pass(s.lobbyTime())
		listed := fan.Keys("lobby", "rooms")
		unlisted := slices.DeleteFunc(rooms, func(room string) bool { return slices.Contains(listed, room) })
		require.Len(t, unlisted, 6)
		for _, room := range unlisted {
			fan.OK(watch(room))
		}
		pass(s.lobbyTime())

		fan.Has("lobby", `{"online":57}`)
		assert.Len(t, fan.Keys("lobby", "players"), 50)
		assert.Len(t, fan.Keys("lobby", "rooms"), 50)
		assert.Subset(t, fan.Keys("lobby", "rooms"), unlisted)
	})
}

func TestFindMatchesTheStartOfOnlineNamesInAnyCase(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		ada, bo, _ := s.match()
		emile := s.Player("Émile")
		s.Player("Nevada")
		s.Player("Adam").Close()
		for i := range 22 {
			s.Player(fmt.Sprint("Guest ", i))
		}
		found := func(prefix string) map[string]object {
			var answer struct{ Players map[string]object }
			require.NoError(t, json.Unmarshal([]byte(bo.OK(find(prefix)).Raw), &answer))
			return answer.Players
		}
		pass(time.Second)
		assert.Equal(t, map[string]object{ada.ID: {"name": "Ada", "busy": true}}, found("aD"))
		assert.Equal(t, map[string]object{emile.ID: {"name": "Émile"}}, found(" e\u0301M"))
		assert.Equal(t, map[string]object{}, found("zz"))
		assert.Len(t, found("guest"), 20)
	})
}
