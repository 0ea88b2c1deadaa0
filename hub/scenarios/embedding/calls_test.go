package embedding_test

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/engine/battle"
	"github.com/throwdown-games/throwdown/hub"
	. "github.com/throwdown-games/throwdown/hub/internal/rig"
)

func TestOneKeyGivesOneMatchWithNoRematch(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		var rooms [NodeCount]hub.Room
		var starting sync.WaitGroup
		for node := range rooms {
			starting.Go(func() {
				var err error
				rooms[node], err = hubOf(s, node).StartMatch(t.Context(), final("cup/final"))
				assert.NoError(t, err)
			})
		}
		starting.Wait()
		ada, bo, room := startFinal(s, "cup/final")
		link := "http://party.test/match/" + room
		want := hub.Room{ID: room, Game: "rpsls", Key: "cup/final", Seats: []hub.Seat{
			{Player: ada.ID, User: "ada", Name: "Ada", Link: link}, {Player: bo.ID, User: "bo", Name: "Bo", Link: link},
		}}
		assert.Equal(t, [NodeCount]hub.Room{want, want, want}, rooms)
		assert.Equal(t, []string{room}, ada.Keys("me", "rooms"))
		ada.Has(room, `{"you":"a","final":true,"state":{"first_to":1}}`)
		WinRounds(1, room, bo, ada)
		ada.Refused("not_allowed", Start(room))
		assert.NotContains(t, Joined(ada.Frames()), "cup/final")

		want.Over, want.Reason, want.Record, want.Seats[0].Rank, want.Seats[1].Rank = true, "played", ada.Text(room, "record"), 2, 1
		s.Restart()
		again, err := hubOf(s, 1).StartMatch(t.Context(), final("cup/final"))
		require.NoError(t, err)
		assert.Equal(t, want, again)
	}, withLogin, func(c *hub.Config) { c.PublicURL = "http://party.test" })
}

func TestAUserWhoNeverComesLosesOnTheClock(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		match := final("final")
		match.Options["clock"] = 5
		room, err := hubOf(s, 0).StartMatch(t.Context(), match)
		require.NoError(t, err)
		ada := logIn(s, "ada")
		ada.OK(Watch(room.ID))
		ada.OK(Pick(room.ID, 1, "rock"))
		Pass(17 * time.Second)
		ada.Has(room.ID, `{"status":"over","winner":"a"}`)
	}, withLogin)
}

func TestTheHostStartsABattleOfThreeWhichNeedsNoPlayerToStartIt(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		users := []hub.User{{ID: "ada"}, {ID: "bo"}, {ID: "cy"}}
		started, err := hubOf(s, 0).StartMatch(t.Context(), hub.Match{Key: "heat", Game: "battle", Users: users})
		require.NoError(t, err)
		var tabs []*Tab
		for _, user := range users {
			tabs = append(tabs, logIn(s, user.ID))
			tabs[len(tabs)-1].OK(Watch(started.ID))
		}
		Pass(5 * time.Second)
		tabs[0].Has(started.ID, `{"status":"playing","host":null}`)
		tabs[0].OK(Leave(started.ID))
		tabs[2].OK(Leave(started.ID))
		room, err := hubOf(s, 1).Room(t.Context(), started.ID)
		require.NoError(t, err)
		assert.Equal(t, []int{3, 1, 2}, []int{room.Seats[0].Rank, room.Seats[1].Rank, room.Seats[2].Rank})
	}, withLogin, WithGame(battle.New(time.Second)))
}

func TestAMatchThatCannotStartIsRefusedWithItsCause(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		h := hubOf(s, 0)
		refused := func(code wire.Code, cause string, change func(*hub.Match)) {
			match := final("new")
			change(&match)
			_, err := h.StartMatch(t.Context(), match)
			require.ErrorIs(t, err, code)
			require.ErrorContains(t, err, cause)
		}
		refused(wire.ErrBadRequest, "key", func(m *hub.Match) { m.Key = "" })
		refused(wire.ErrBadRequest, "key", func(m *hub.Match) { m.Key = strings.Repeat("k", 257) })
		refused(wire.ErrBadRequest, "UTF-8", func(m *hub.Match) { m.Key = "\xff" })
		refused(wire.ErrBadRequest, "no game", func(m *hub.Match) { m.Game = "tetris" })
		refused(wire.ErrBadRequest, "not 1", func(m *hub.Match) { m.Users = m.Users[:1] })
		refused(wire.ErrBadRequest, "of their own", func(m *hub.Match) { m.Users[1].ID = "ada" })
		refused(wire.ErrBadRequest, "first_to", func(m *hub.Match) { m.Options["first_to"] = 0 })
		require.NoError(t, h.Ban(t.Context(), "cy"))
		refused(wire.ErrNotAllowed, "banned", func(m *hub.Match) { m.Users[1].ID = "cy" })
		for i := range 10 {
			_, err := h.StartMatch(t.Context(), final(fmt.Sprint(i)))
			require.NoError(t, err)
		}
		refused(wire.ErrNotAllowed, "10 running matches", func(*hub.Match) {})
		refused(wire.ErrNotAllowed, "other users", func(m *hub.Match) { m.Key, m.Users[1].ID = "0", "di" })
		refused(wire.ErrNotAllowed, "other options", func(m *hub.Match) { m.Key, m.Options = "0", nil })
		for _, id := range []string{"", "lobby", "AAAAAAAAAAAAAAAA", "a b.>", strings.Repeat("A", 40_000)} {
			_, err := h.Room(t.Context(), id)
			require.ErrorIs(t, err, wire.ErrNotFound)
			require.ErrorIs(t, h.EndRoom(t.Context(), id), wire.ErrNotFound)
			_, err = h.Player(t.Context(), id)
			require.ErrorIs(t, err, wire.ErrNotFound)
		}
	}, withLogin)
}

func TestTheHostLooksUpEndsBansAndDeletes(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada, bo, room := startFinal(s, "final")
		h, ctx := hubOf(s, 2), t.Context()
		found, err := h.PlayerOf(ctx, "ada")
		require.NoError(t, err)
		assert.Equal(t, hub.Player{ID: ada.ID, User: "ada", Name: "Ada", Online: true, Rooms: []string{room}}, found)

		require.NoError(t, h.EndRoom(ctx, room))
		ada.Sees(room, `{"status":"over"}`)
		ended, err := h.Room(ctx, room)
		require.NoError(t, err)
		assert.Equal(t, engine.Abandoned, ended.Reason)

		require.NoError(t, h.Ban(ctx, "bo"))
		bo.Closed(4003)
		found, err = h.Player(ctx, bo.ID)
		require.NoError(t, err)
		assert.True(t, found.Banned)
		require.NoError(t, h.Unban(ctx, "bo"))
		logIn(s, "bo").Has("me", `{"id":%q}`, bo.ID)

		require.NoError(t, h.Delete(ctx, "ada"))
		ada.Closed(4003)
		assert.Equal(t, "Deleted player", s.Record(ended.Record).Players["a"].Name)
		_, err = h.PlayerOf(ctx, "ada")
		require.ErrorIs(t, err, wire.ErrNotFound)
		require.NoError(t, h.Delete(ctx, "ada"), "a repeat changes nothing")
		again, err := h.StartMatch(ctx, final("final"))
		require.NoError(t, err)
		assert.Equal(t, room, again.ID)
		require.ErrorIs(t, h.Ban(ctx, ""), wire.ErrBadRequest, "a guest is no user")
	}, withLogin)
}

func TestABanReachesAUserWhoCameBackAfterADeletionThoughTheStoreIsSlow(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		h, ctx := hubOf(s, 0), t.Context()
		logIn(s, "ada")
		require.NoError(t, h.Delete(ctx, "ada"))
		logIn(s, "ada")
		s.Disk.Set(Fault{Keys: "player.", ReadDelay: 2 * time.Second})
		require.NoError(t, h.Ban(ctx, "ada"))
		s.Disk.Set(Fault{})
		found, err := h.PlayerOf(ctx, "ada")
		require.NoError(t, err)
		assert.True(t, found.Banned)
	}, withLogin)
}

func TestAKeyWhoseGamePanickedIsRefused(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		h, match := hubOf(s, 0), hub.Match{Key: "final", Game: "tally", Users: final("").Users}
		room, err := h.StartMatch(t.Context(), match)
		require.NoError(t, err)
		ada := logIn(s, "ada")
		ada.OK(Watch(room.ID))
		logIn(s, "bo").OK(Watch(room.ID))
		Pass(time.Second)
		ada.Refused("not_found", Request{"op": "act", "topic": room.ID, "move": "Move"})
		Pass(time.Second)
		_, err = h.Room(t.Context(), room.ID)
		require.ErrorIs(t, err, wire.ErrNotFound)
		_, err = h.StartMatch(t.Context(), match)
		require.ErrorIs(t, err, wire.ErrNotAllowed)
	}, withLogin, WithGame(&Tally{Seats: 2}))
}

func TestCallsAfterShutdownFail(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		_, _, room := startFinal(s, "final")
		h, ctx := hubOf(s, 0), t.Context()
		s.Stop()
		_, err := h.StartMatch(ctx, final("late"))
		require.Error(t, err)
		_, err = h.Room(ctx, room)
		require.Error(t, err)
		require.Error(t, h.Ban(ctx, "ada"))
	}, withLogin)
}

func TestTheHostDecidesWhoMayWatchOrJoin(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada, _, room := startFinal(s, "final") // whose players are not asked about
		member, viewer, guest := logIn(s, "member"), logIn(s, "viewer"), logIn(s, "")
		viewer.OK(Watch(room))
		guest.OK(Watch("lobby"))
		guest.Refused("not_allowed", Watch(room))
		logIn(s, "trouble").Refused("not_allowed", Watch(room))
		assert.Contains(t, s.Log.String(), "Allow panicked")

		host := Request{"op": "host", "game": "rps", "title": "Cup", "seconds": 60}
		for _, wayToPlay := range []Request{Invite(), {"op": "challenge", "to": member.ID}, {"op": "queue"}, host} {
			viewer.Refused("not_allowed", wayToPlay)
		}
		invite := ada.OK(Invite()).Challenge
		viewer.Refused("not_allowed", Accept(invite))
		member.OK(Accept(invite))
		code := ada.OK(host).Code
		viewer.Refused("not_allowed", Request{"op": "enter", "code": code})
		cup := member.OK(Request{"op": "enter", "code": code}).Topic
		guest.Refused("not_allowed", Watch(cup))
		Pass(time.Second)
	}, withLogin, func(c *hub.Config) {
		c.Allow = func(_ context.Context, a hub.Access) bool {
			if a.User == "trouble" || a.Player == "" {
				panic("a bug in the host's function")
			}
			return a.User == "member" || (a.User == "ada" && a.Room == "") || (a.User == "viewer" && !a.Join)
		}
	})
}
