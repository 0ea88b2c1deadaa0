package tui

import (
	"regexp"
	"strings"
	"testing"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/engine/rpsls"
	"github.com/throwdown-games/throwdown/engine/tetris"
)

// everyScreen returns models in which all that the server can write is text.
func everyScreen(t *testing.T, text string) []*model {
	t.Helper()
	duel := state{duelState: rpsls.View{FirstTo: 3, Last: rpsls.Round{Round: 1, A: rpsls.Shape(text), Winner: "a", Reason: text}}}
	grid := state{gridState: tetris.View{Piece: tetris.Piece{Kind: tetris.T, X: 9, Y: 19}}}
	seats := map[string]wire.Seat{"a": {Name: text}, "b": {Name: text, ForfeitIn: 9, Rematch: true}}
	rooms := []*room{nil}
	for _, view := range []wire.Room[state]{
		{Game: gameRPSLS, Status: wire.Playing, You: "a", Seats: seats, State: duel},
		{Game: gameRPSLS, Status: wire.Over, You: "a", Winner: "b", Seats: seats, State: duel},
		{Game: text, Status: wire.Over, Winner: "b", Seats: seats, State: duel},
		{Game: gameRPSLS, Status: wire.Playing, Seats: seats, DeadlineIn: 600, State: duel},
		{Game: gameTetris, Status: wire.Paused, Seats: seats, State: grid},
	} {
		rooms = append(rooms, &room{Room: view})
	}
	var models []*model
	for _, r := range rooms {
		m := newModel(t.Context(), nil, Options{Server: text, Notice: text})
		m.shown, m.rooms["match"] = r, &room{Room: rooms[1].Room}
		m.me = wire.Me{
			ID: "me", Name: text,
			Rooms:      map[string]wire.MyRoom{"match": {Game: gameRPSLS, Players: map[string]wire.Player{"bo": {Name: text}}}},
			Challenges: map[string]wire.Challenge{"c": {Game: text, From: wire.Person{Name: text}, To: wire.Person{ID: "me"}}},
		}
		m.lobby = wire.Lobby{
			Online: 1, Games: map[string]wire.Game{gameRPSLS: {Title: text, Solo: true}},
			Players: map[string]wire.Player{"bo": {Name: text}}, Rooms: map[string]wire.Listing{"r": {Game: gameRPSLS, Title: text}},
		}
		models = append(models, m)
	}
	return models
}

func TestNoTextFromTheServerSteersTheTerminal(t *testing.T) {
	ownStyles := regexp.MustCompile("\x1b\\[[0-9;]*m|\n")
	for _, m := range everyScreen(t, "\x1b[8m\x1b[2J\a\r\u009b\u202e\x9b") {
		m.height = maxHeight
		screen := m.draw()
		assert.NotContains(t, screen, "\x1b[8m")
		assert.NotRegexp(t, `[\p{Cc}\x{202e}]`, ownStyles.ReplaceAllString(screen, ""))
		assert.Contains(t, screen, "\ufffd[2J")
	}
}

func TestEveryScreenFitsTheWindow(t *testing.T) {
	for _, m := range everyScreen(t, strings.Repeat("漢", 24)) {
		for _, m.width = range []int{20, minWidth, 52, 80} {
			for _, m.height = range []int{1, minHeight, 18, 24, 25} {
				screen := m.draw()
				width, height := lipgloss.Size(screen)
				require.LessOrEqual(t, width, m.width, screen)
				require.LessOrEqual(t, height, m.height, screen)
			}
		}
	}
}

func TestTheSmallestWindowKeepsTheScoreAndThePicks(t *testing.T) {
	m := everyScreen(t, "Bo")[1]
	m.me, m.Notice, m.width, m.height = wire.Me{}, "", minWidth, minHeight
	for _, text := range []string{"0 : 0", "forfeits", "[r] Rock", "[k] Spock"} {
		assert.Contains(t, ansi.Strip(m.draw()), text)
	}
}

func TestTheClockAndMissedRoundsAreShown(t *testing.T) {
	seats := map[string]wire.Seat{"a": {Name: "Ada"}, "b": {Name: "Bo"}}
	after := func(last rpsls.Round) state {
		return state{duelState: rpsls.View{FirstTo: 3, Clock: 10, Last: last}}
	}
	boMissed, bothMissed := after(rpsls.Round{Round: 1, A: rpsls.Rock, Winner: "a"}), after(rpsls.Round{Round: 1, Winner: rpsls.Tie})
	for want, view := range map[string]wire.Room[state]{
		`(?s)Rock.*No pick.*Bo did not pick in time.*6 s left\s`: {You: "a", DeadlineIn: 6, State: boMissed},
		`(?s)You did not pick in time.*5 s left!`:                {You: "b", DeadlineIn: 5, State: boMissed},
		`(?s)Nobody picked. Last chance.*9 s left`:               {DeadlineIn: 9, State: bothMissed},
		`two rounds. It is a draw`:                               {Status: wire.Over, Reason: wire.Timeout, State: bothMissed},
		`two rounds. Ada wins the match`:                         {Status: wire.Over, Reason: wire.Timeout, Winner: "a", State: bothMissed},
	} {
		view.Game, view.Seats = gameRPSLS, seats
		m := newModel(t.Context(), nil, Options{})
		m.shown = &room{Room: view}
		assert.Regexp(t, want, ansi.Strip(m.draw()))
	}
}

func TestWithoutColorTwoPiecesOnOneLineBothShow(t *testing.T) {
	cells := paint(tetris.View{Rows: tetris.Rows{18: "O.S.......", 19: "IT........"}})
	assert.Contains(t, ansi.Strip(halfBoard(cells, true, true)), "│█▄▀       │")
}

func TestAStalledRoomSaysSo(t *testing.T) {
	t.Parallel()
	for _, m := range everyScreen(t, "Ada")[1:] {
		for _, stalled := range []bool{true, false} {
			m.shown.Stalled = stalled
			assert.Equal(t, stalled, strings.Contains(strings.Join(m.alerts(80), "\n"), "Waiting for the game…"))
		}
	}
}
