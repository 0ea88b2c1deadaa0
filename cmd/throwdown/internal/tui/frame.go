package tui

import (
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"

	"github.com/throwdown-games/throwdown/client/wire"
)

const (
	minWidth, minHeight = 36, 12
	maxWidth, maxHeight = 76, 30
)

func (m *model) View() tea.View {
	view := tea.NewView(m.draw())
	view.AltScreen = true
	return view
}

func (m *model) draw() string {
	width, height := min(m.width-2, maxWidth), min(m.height, maxHeight)
	var screen string
	switch r := m.shown; {
	case m.width < minWidth || m.height < minHeight:
		lines := wrap(fmt.Sprintf("Make the window at least %d by %d, or press Ctrl-C to quit.", minWidth, minHeight), m.width)
		return strings.Join(lines[:min(len(lines), m.height)], "\n")
	case r == nil:
		screen = m.frame(width, height, m.lobbyHints(), m.drawLobby)
	case r.Game == gameTetris:
		screen = m.drawTetris(r, width, height)
	default:
		screen = m.frame(width, height, duelHints(r), func(width, height int) []string { return m.drawDuel(r, width, height) })
	}
	return lipgloss.NewStyle().MarginLeft((m.width - width) / 2).Render(screen)
}

// frame sets a screen's body between the heading and the alerts and keys, in exactly height lines.
func (m *model) frame(width, height int, hints []string, body func(width, height int) []string) string {
	rule := faint.Render(strings.Repeat("─", width))
	head := []string{spread(accent.Render("THROWDOWN"), bold.Render(Plain(m.me.Name)), width), rule}
	if m.renaming {
		hints = []string{hint("enter", "save"), hint("esc", "cancel")}
	}
	foot := m.alerts(width)
	if len(foot) == 0 || height >= 18 {
		foot = slices.Concat(foot, []string{rule}, flow(hints, width))
	}
	foot = foot[:min(len(foot), height-len(head))]
	middle := make([]string, height-len(head)-len(foot))
	copy(middle, body(width, len(middle)))
	lines := slices.Concat(head, middle, foot)
	for i, line := range lines {
		lines[i] = cut(line, width)
	}
	return strings.Join(lines, "\n")
}

// alerts are the lines that appear on every screen.
func (m *model) alerts(width int) []string {
	var alerts []string
	if m.offline {
		alerts = append(alerts, bad.Render("Reconnecting…"))
	} else if m.shown != nil && m.shown.Stalled {
		alerts = append(alerts, warn.Render("Waiting for the game…"))
	}
	if m.renaming {
		alerts = append(alerts, bold.Render("New name: ")+m.draft+accent.Render("▏"))
	} else if m.confirming {
		alerts = append(alerts, bad.Render("Give up this match?")+" "+hint("x", "yes")+hintGap+hint("any other key", "no"))
	}
	if m.me.Notice != "" && m.me.Notice != m.dismissed {
		alerts = append(alerts, accent.Render("Notice: ")+bold.Render(Plain(m.me.Notice))+" "+hint("ctrl-d", "dismiss"))
	}
	if m.Notice != "" {
		alerts = append(alerts, warn.Render(Plain(m.Notice)))
	}
	if ids := m.incoming(); len(ids) > 0 {
		alerts = append(alerts, m.challengeBanner(ids))
	}
	if r := m.waiting(); r != nil {
		_, far := r.sides()
		text := "Your pick against " + r.name(far) + "."
		if r.Status == wire.Over {
			text = r.name(far) + " wants a rematch."
		}
		alerts = append(alerts, warn.Render(text)+" "+hint("tab", "go there"))
	}
	if len(alerts) == 0 {
		return nil
	}
	return wrap(strings.Join(alerts, "\n"), width)
}

func (m *model) title(game string) string {
	if known, listed := m.lobby.Games[game]; listed {
		return Plain(known.Title)
	}
	return Plain(game)
}

func watching(count int) string {
	if count == 0 {
		return ""
	}
	return fmt.Sprintf("%d watching", count)
}
