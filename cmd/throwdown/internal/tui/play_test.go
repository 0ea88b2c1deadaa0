package tui

import (
	"fmt"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	enter = tea.KeyEnter
	esc   = tea.KeyEscape
)

func TestASoloRoundIsCheckedAndRestartClearsIt(t *testing.T) {
	t.Parallel()
	_, url := serve(t)
	ada := sitDown(t, url, "Ada").hit(enter).sees("[k] Spock")
	ada.hit('K').sees("Round 2").sees("The computer chose before you")
	ada.hit('x').sees("Round 1").hit(esc).sees("Play alone").hit(tea.KeyDown, enter).sees("[s] Scissors")
	assert.NotContains(t, ada.screen, "Spock")
}

func TestARefusedNameStaysToBeMended(t *testing.T) {
	t.Parallel()
	_, url := serve(t)
	ada := sitDown(t, url, "Ada").hit('u').hit([]rune(strings.Repeat("q", 25))...).hit(enter).sees("24")
	ada.hit(tea.KeyBackspace, enter).sees("u rename")
	ada.sees(strings.Repeat("q", 24))
}

func TestAChallengeReachesAnyScreenAndIsPlayedToARematch(t *testing.T) {
	t.Parallel()
	_, url := serve(t)
	ada, bo := sitDown(t, url, "Ada"), sitDown(t, url, "Bo")
	bo.pointAt("Tetris").hit(enter).sees("Start game")
	ada.pointAt("Bo").hit('c')
	bo.sees("Ada challenges you").hit('n')
	ada.sees("Bo declined your challenge.")
	bo.until("the challenge go", func(screen string) bool { return !strings.Contains(screen, "challenges you") })
	ada.hit(enter)
	bo.sees("Ada challenges you").hit('y')
	for round := 1; round <= 3; round++ {
		ada.sees(fmt.Sprint("Round ", round)).hit('k').sees("You picked Spock")
		bo.sees(fmt.Sprint("Round ", round)).sees("Ada has picked").hit('1')
	}
	ada.sees("You win the match!").sees("3 : 0").sees("Spock vaporizes Rock")
	bo.sees("You lose the match!").sees("0 : 3").hit(esc).sees("Play alone")
	ada.hit(enter).sees("Waiting for Bo")
	bo.sees("Ada wants a rematch").hit(tea.KeyTab).sees("[enter] Accept").hit(enter).sees("Round 1")
	bo.hit('x').sees("Give up this match?").hit('x').sees("Play alone")
	ada.sees("You win the match by forfeit.").sees("Bo has left.")
}

func TestAMatchIsWatchedFromAnyScreenUntilThePlayerGoes(t *testing.T) {
	t.Parallel()
	_, url := serve(t)
	ada, bo := sitDown(t, url, "Ada"), sitDown(t, url, "Bo")
	ada.pointAt("Bo").hit(enter).pointAt("Tetris").hit(enter).sees("Start game")
	bo.sees("Ada challenges you").hit('y').sees("Ada is choosing")
	ada.sees("Your pick against Bo.")
	ada.program.Quit()
	require.NoError(t, ada.client.Close())
	bo.sees("Ada is away, and forfeits in")
}

func TestAMatchThatOpensByItselfTakesNoKeyUntilThePlayerPauses(t *testing.T) {
	t.Parallel()
	_, url := serve(t)
	ada, bo := sitDown(t, url, "Ada"), sitDown(t, url, "Bo")
	now := time.Now()
	after := func(wait time.Duration) *terminal {
		ada.program.Send(step(func() tea.Cmd {
			now = now.Add(wait)
			ada.now = func() time.Time { return now }
			return nil
		}))
		return ada
	}
	after(0).pointAt("Bo").hit(enter, 'k')
	bo.sees("Ada challenges you").hit('y').sees("Round 1").hit('r')
	ada.sees("Bo has picked")
	for range 3 {
		after(pauseTime / 2).hit('k').sees("The screen has changed.")
	}
	after(pauseTime).hit('p').sees("Paper covers Rock")
}

func TestASpectatorSeesTetrisMoveAndPause(t *testing.T) {
	t.Parallel()
	_, url := serve(t)
	ada, fan := sitDown(t, url, "Ada"), sitDown(t, url, "Fan")
	ada.pointAt("Tetris").hit(enter).sees("Start game").hit(enter).sees("██")
	fan.sees("Watch").pointAt("Tetris").hit(tea.KeyDown).sees("enter challenge").hit(tea.KeyDown).sees("enter watch").hit(enter).sees("Watching Ada")
	assert.NotContains(t, fan.screen, "██│")
	for range 9 {
		ada.hit(tea.KeyRight, tea.KeyDown)
	}
	fan.sees("██│")
	ada.hit(esc)
	fan.sees("Paused")
}

func TestALostServerShowsReconnecting(t *testing.T) {
	t.Parallel()
	h, url := serve(t)
	ada := sitDown(t, url, "Ada").hit(enter).sees("Round 1")
	require.NoError(t, h.Shutdown(t.Context()))
	ada.sees("Reconnecting…").hit('r').sees("until the server is back")
}

func TestAMatchThatOpensEndsThePlayersWaitForAQuickMatch(t *testing.T) {
	t.Parallel()
	_, url := serve(t)
	ada, bo := sitDown(t, url, "Ada"), sitDown(t, url, "Bo")
	require.NoError(t, bo.client.Queue(t.Context(), gameRPSLS))
	ada.pointAt("Bo").hit(enter)
	bo.sees("Ada challenges you").hit('y').sees("Round 1")
	bo.until("the wait end", func(string) bool { return bo.client.Me().View().Queue == "" })
}

func TestAnOfferOfARematchStandsOnAnyScreenUntilItIsWithdrawn(t *testing.T) {
	t.Parallel()
	_, url := serve(t)
	ada, bo := sitDown(t, url, "Ada"), sitDown(t, url, "Bo")
	_, err := ada.client.Challenge(t.Context(), bo.client.ID(), gameRPSLS, map[string]int{"first_to": 1})
	require.NoError(t, err)
	bo.sees("Ada challenges you").hit('y').sees("Round 1").hit('r')
	ada.sees("Round 1").hit('p').sees("[enter] Rematch")

	bo.sees("You lose the match!").program.Quit()
	bo = open(t, bo.client, url)
	ada.hit(enter).sees("[w] Withdraw")
	bo.sees("Ada wants a rematch").hit(tea.KeyTab).sees("[enter] Accept")
	ada.hit('w').sees("[enter] Rematch")
	bo.sees("[enter] Rematch")

	ada.hit(enter).sees("Waiting for Bo").hit(esc).sees("Play alone")
	bo.sees("[enter] Accept").hit(enter).sees("Ada is choosing")
}

func TestBattleIsSaidToNeedABrowserAndIsNeverAccepted(t *testing.T) {
	t.Parallel()
	_, url := serve(t)
	ada, bo := sitDown(t, url, "Ada").sees("A terminal cannot draw Battle. Use a browser."), sitDown(t, url, "Bo")
	_, err := bo.client.Challenge(t.Context(), ada.client.ID(), "battle", nil)
	require.NoError(t, err)
	ada.sees("Bo challenges you to Battle, which needs a browser.").hit('y').sees("the challenge was not accepted").hit('n')
	bo.sees("Ada declined your challenge.")
	assert.Empty(t, ada.client.Me().View().Rooms)
}
