package tui

import (
	"fmt"
	"maps"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/throwdown-games/throwdown/client/wire"
)

// incoming returns the ids of the challenges that await the player's answer.
func (m *model) incoming() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(m.me.Challenges)), func(id string) bool {
		return m.me.Challenges[id].To.ID != m.me.ID
	})
}

func (m *model) challengeBanner(ids []string) string {
	challenge := m.me.Challenges[ids[0]]
	text := fmt.Sprintf("%s challenges you to %s", Plain(challenge.From.Name), m.title(challenge.Game))
	if goal := challenge.Options["first_to"]; goal > 0 {
		text += fmt.Sprintf(", first to %d", goal)
	}
	if clock := challenge.Options["clock"]; clock > 0 {
		text += fmt.Sprintf(", %d s to pick", clock)
	}
	if len(ids) > 1 {
		text += fmt.Sprintf(" (%d more waiting)", len(ids)-1)
	}
	if !slices.Contains(drawable, challenge.Game) {
		return warn.Render(text+", which needs a browser.") + "\n" + hint("n", "decline")
	}
	return warn.Render(text+".") + "\n" + hint("y", "accept") + hintGap + hint("n", "decline")
}

func (m *model) challenge(player, game string) tea.Cmd {
	return m.request(func() error {
		_, err := m.client.Challenge(m.ctx, player, game, nil)
		return err
	})
}

func (m *model) accept(id string) tea.Cmd {
	if game := m.me.Challenges[id].Game; !slices.Contains(drawable, game) { // in which the player would only forfeit
		m.notify("A terminal cannot draw " + m.title(game) + ", so the challenge was not accepted.")
		return nil
	}
	return func() tea.Msg {
		match, err := m.client.Accept(m.ctx, id)
		return step(func() tea.Cmd {
			m.complain(err)
			return m.goToMatch(match)
		})
	}
}

func (m *model) decline(id string) tea.Cmd {
	return m.request(func() error { return m.client.Decline(m.ctx, id) })
}

// explain says why a challenge of the player's closed without a match.
func (m *model) explain(id string, challenge wire.Challenge) tea.Cmd {
	return func() tea.Msg {
		_, status, err := m.client.Peek(m.ctx, id)
		return step(func() tea.Cmd {
			if err == nil && status == wire.Declined {
				m.notify(challenge.To.Name + " declined your challenge.")
			} else if err == nil && status == wire.Expired {
				m.notify(challenge.To.Name + " did not answer your challenge.")
			}
			return nil
		})
	}
}
