package party_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/throwdown-games/throwdown/hub/internal/rig"
	"github.com/throwdown-games/throwdown/hub/internal/rig/party"
)

// matchOf waits for a player's one room, and watches it.
func matchOf(t *testing.T, player *Tab) string {
	t.Helper()
	player.Sees("me", `{"queue":null}`)
	rooms := player.Keys("me", "rooms")
	require.Len(t, rooms, 1)
	player.OK(Watch(rooms[0]))
	return rooms[0]
}

func TestAQuickMatchStartsAtOnceWhenFullAndSoonWithEnough(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		var players []*Tab
		for _, name := range []string{"Ada", "Bo", "Cy", "Di", "Eve", "Flo"} {
			players = append(players, s.Player(name))
			players[len(players)-1].OK(QueueFor("party"))
		}
		ada, eve := players[0], players[4]
		ada.Has(matchOf(t, ada), `{"status":"playing","host":null,"invite":null,"seats":{"d":{"name":"Di"}}}`)
		Pass(3*time.Second - Instant)
		eve.Has("me", `{"queue":"party"}`)
		eve.Has(matchOf(t, eve), `{"you":"a","seats":{"b":{"name":"Flo"},"c":null}}`)
	}, WithParties)
}

func TestBotsFillAQuickMatchThatWaitsTooLongAndPlayItsRematch(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada := s.Player("Ada")
		ada.OK(QueueFor("arena"))
		Pass(10*time.Second - Instant)
		ada.Has("me", `{"queue":"arena"}`)
		room := matchOf(t, ada)
		ada.Has(room, `{"status":"paused","resumes_in":3,"seats":{"b":{"bot":true},"c":{"bot":true},"d":{"bot":true}}}`)
		assert.Len(t, Events(ada.During(func() { Pass(4 * time.Second) })), 3, "each bot has drawn once")
		Table{Room: room}.Win(ada)
		require.NoError(t, s.Record(ada.Text(room, "record")).Verify(party.Arena()))
		ada.OK(Start(room))
		ada.Has(room, `{"status":"playing"}`)
	}, WithParties)
}

func TestADirectChallengeIsAMatchOfTwoWithNoHost(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada, bo := s.Player("Ada"), s.Player("Bo")
		made := ada.OK(With(Challenge(bo), "game", "party"))
		assert.Empty(t, made.Topic)
		bo.OK(Accept(made.Challenge))
		Settle()
		room := matchOf(t, ada)
		bo.Has(matchOf(t, bo), `{"status":"playing","host":null,"invite":null,"seats":{"c":null}}`)
		ada.Refused("not_allowed", AddBot(room))
		ada.Refused("not_allowed", Kick(room, bo.ID))
		s.Player("Cy").Refused("not_allowed", Accept(made.Challenge))
		Table{Room: room}.Win(bo)
		ada.OK(Start(room))
		ada.Has(room, `{"status":"over","ranks":{"a":2,"b":1},"seats":{"a":{"rematch":true}}}`)
		bo.OK(Start(room))
		bo.OK(Leave(room))
		ada.Sees(room, `{"status":"over","reason":"forfeit","ranks":{"a":1,"b":2}}`)
	}, WithParties)
}
