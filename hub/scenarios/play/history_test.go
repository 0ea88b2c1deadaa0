package play_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/client/wire"
	. "github.com/throwdown-games/throwdown/hub/internal/rig"
)

func TestAHistoryHasMatchesAndSoloGamesUnderTodaysNames(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada, bo, room := s.Match()
		assert.Equal(t, wire.History{Games: []wire.PastGame{}}, s.History(ada))
		WinRounds(1, room, bo, ada)
		WinRounds(3, room, ada, bo)
		solo := PlayTetris(ada)
		DropUntilOver(ada, solo)
		bo.OK(Name("Bob"))
		s.Restart()

		page := s.History(ada.NewTab())
		require.Len(t, page.Games, 2)
		tetris, match := page.Games[0], page.Games[1]
		assert.Equal(t, wire.PastGame{Game: "tetris", Result: wire.Result{Reason: wire.Played, Ended: tetris.Result.Ended, Record: ada.Text(solo, "record")}}, tetris)
		assert.Equal(t, wire.PastGame{Game: "rpsls", Players: map[string]wire.Player{bo.ID: {Name: "Bob"}}, Result: wire.Result{
			Winner: ada.ID, Reason: wire.Played, Ranks: map[string]int{ada.ID: 1, bo.ID: 2}, Scores: map[string]int{ada.ID: 3, bo.ID: 1},
			Ended: match.Result.Ended, Record: ada.Text(room, "record"),
		}}, match)
		assert.WithinDuration(t, time.Now(), match.Result.Ended, UntilStacked)
		assert.Equal(t, []wire.Opponent{{Person: wire.Person{ID: bo.ID, Name: "Bob"}, Tally: wire.Tally{Wins: 1}}}, page.Opponents)
		bo = bo.NewTab()
		assert.Equal(t, wire.Tally{Losses: 1}, s.History(bo).Total)

		for _, before := range []any{"soon", "99999999999999999999", 7} {
			bo.Refused("bad_request", Request{"op": "history", "before": before})
		}
		for _, before := range []string{"-2147483648", "2147483647"} {
			bo.OK(Request{"op": "history", "before": before})
		}
	})
}

func TestAnEndThatWasNotSavedIsNoPartOfAHistory(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada, bo, room := s.Match()
		s.Disk.Set(Fault{Fail: true, Keys: "room."})
		ada.Refused("unavailable", Leave(room))
		assert.Equal(t, wire.History{Games: []wire.PastGame{}}, s.History(bo), "its record has the seed of a match that goes on")

		s.Disk.Set(Fault{})
		Pass(2 * time.Second)
		WinRounds(3, room, ada, bo)
		page := s.History(bo)
		require.Len(t, page.Games, 1)
		assert.Equal(t, bo.Text(room, "record"), page.Games[0].Result.Record)
		assert.Equal(t, wire.Tally{Losses: 1}, page.Total)
	})
}

func TestAnEndThatWasNotSavedIsNotTalliedFromALaterPage(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada, bo, room := s.Match()
		s.Disk.Set(Fault{Fail: true, Keys: "room."})
		ada.Refused("unavailable", Leave(room))
		s.Disk.Set(Fault{})

		const fullPage = 20
		for range fullPage {
			Pass(time.Second)
			other := Agree(ada, bo)
			bo.OK(Watch(other))
			ada.OK(Watch(other))
			WinRounds(3, other, ada, bo)
			ada.OK(Unwatch(other))
			bo.OK(Unwatch(other))
		}
		page := s.History(bo)
		assert.Equal(t, wire.Tally{Losses: fullPage}, page.Total)
		assert.Empty(t, page.Next)
	})
}

func TestADeletedPlayersRecordsLoseTheirNameAndStillVerify(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada, bo, room := s.Match()
		WinRounds(3, room, ada, bo)
		ada.OK(Start(room))
		bo.OK(Start(room))
		ada.Tell(Request{"op": "forget"}) // which forfeits the rematch
		ada.Closed(4003)
		Pass(time.Second)

		page := s.History(bo)
		require.Len(t, page.Games, 2)
		assert.Equal(t, "Deleted player", page.Opponents[0].Name)
		for _, game := range page.Games {
			record := s.Record(game.Result.Record)
			assert.Equal(t, "Deleted player", record.Players["a"].Name)
			require.NoError(t, record.Verify(s.Config.Games[1]))
			assert.Equal(t, "over", lastFrame(s, game.Result.Record)["status"])
			assert.NotContains(t, s.Stored("history."+ada.ID), game.Result.Record)
		}
	})
}

func TestAHistoryHasTheRanksOfAGameOfSeveralPlayers(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		table := s.Playing("party")
		table.Win(table.Bo)
		page := s.History(table.Cy)
		require.Len(t, page.Games, 1)
		assert.Equal(t, map[string]int{table.Bo.ID: 1, table.Ada.ID: 2, table.Cy.ID: 2}, page.Games[0].Result.Ranks)
		assert.Len(t, page.Opponents, 2)
	}, WithParties)
}
