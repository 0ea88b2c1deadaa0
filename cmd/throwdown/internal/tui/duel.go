package tui

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"

	"github.com/throwdown-games/throwdown/client"
	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/engine/rpsls"
)

type choice struct {
	key, label string
	shape      rpsls.Shape
}

var allChoices = []choice{
	{"r", "Rock", rpsls.Rock}, {"p", "Paper", rpsls.Paper}, {"s", "Scissors", rpsls.Scissors},
	{"l", "Lizard", rpsls.Lizard}, {"k", "Spock", rpsls.Spock},
}

func choices(game string) []choice {
	if game == gameClassic {
		return allChoices[:3]
	}
	return allChoices
}

func label(shape rpsls.Shape) string {
	for _, c := range allChoices {
		if c.shape == shape {
			return c.label
		}
	}
	return "?"
}

func (m *model) duelKey(r *room, key string, confirming bool) tea.Cmd {
	switch {
	case key == "x" && !r.isMatch():
		return m.request(func() error { return r.link.Restart(m.ctx) })
	case key == "x" && r.Status != wire.Over && !confirming:
		m.confirming = true
	case key == "x":
		return tea.Batch(m.show(nil), m.request(func() error { return m.client.Leave(m.ctx, r.id) }))
	case key == "enter" && r.Status == wire.Over:
		return m.request(func() error { return r.link.Start(m.ctx) })
	case key == "w" && r.Seats[r.You].Rematch:
		return m.request(func() error { return r.link.Withdraw(m.ctx) })
	case r.Status == wire.Playing && !confirming:
		args := map[string]int{"round": r.State.Round}
		for i, c := range choices(r.Game) {
			if key == c.key || key == strconv.Itoa(i+1) {
				return m.request(func() error { return r.link.Act(m.ctx, string(c.shape), args) })
			}
		}
	}
	return nil
}

func duelHints(r *room) []string {
	hints := []string{hint("u", "rename"), hint("esc", "lobby")}
	switch {
	case r.You == "":
		return hints
	case r.isMatch():
		return slices.Insert(hints, 0, hint("x", "leave"))
	}
	return slices.Insert(hints, 0, hint("x", "restart"))
}

// drawDuel sheds its cards, then its spacing, then its top, until it fits.
func (m *model) drawDuel(r *room, width, height int) []string {
	heading := m.title(r.Game)
	if r.State.FirstTo > 0 {
		heading += fmt.Sprintf(" · first to %d", r.State.FirstTo)
	}
	top := []string{"", faint.Render(heading), "", scoreboard(r, width), faint.Render(tally(r)), ""}
	bottom := slices.Concat(verdict(r), []string{""}, prompt(r, width))
	lines := slices.Concat(top, cards(r, width), bottom)
	if len(lines) > height {
		lines = slices.DeleteFunc(slices.Concat(top[2:], bottom), func(line string) bool { return lipgloss.Width(line) == 0 })
	}
	if len(lines) > height && height > 0 {
		lines = slices.Delete(lines, 1, 1+len(lines)-height)
	}
	return center(lines, width)
}

func scoreboard(r *room, width int) string {
	near, far := r.sides()
	score := fmt.Sprintf("  %d : %d  ", r.State.Scores[engine.Seat(near)], r.State.Scores[engine.Seat(far)])
	side := (width - len(score)) / 2
	return lipgloss.PlaceHorizontal(side, lipgloss.Right, bold.Render(cut(r.name(near), side))) + accent.Render(score) +
		lipgloss.PlaceHorizontal(side, lipgloss.Left, bold.Render(cut(r.name(far), side)))
}

func tally(r *room) string {
	parts := []string{fmt.Sprintf("Ties: %d", r.State.Ties)}
	if r.Status != wire.Over {
		parts = slices.Insert(parts, 0, fmt.Sprintf("Round %d", r.State.Round))
	}
	if r.Watchers > 0 {
		parts = append(parts, watching(r.Watchers))
	}
	return strings.Join(parts, " · ")
}

// cards shows the last round's shapes. The winner's has a heavy border.
func cards(r *room, width int) []string {
	last := r.State.Last
	card := func(seat string) string {
		style := bold.Border(lipgloss.RoundedBorder()).Width(min(16, width/2-3)).Padding(1, 0).Align(lipgloss.Center)
		if string(last.Winner) == seat {
			style = style.Border(lipgloss.ThickBorder()).BorderForeground(lipgloss.Green)
		}
		shape := map[string]rpsls.Shape{"a": last.A, "b": last.B}[seat]
		if shape == "" && last.Round > 0 {
			return style.Render("No pick")
		}
		return style.Render(label(shape))
	}
	near, far := r.sides()
	return strings.Split(lipgloss.JoinHorizontal(lipgloss.Center, card(near), faint.Render("  vs  "), card(far)), "\n")
}

func verdict(r *room) []string {
	last, lines := r.State.Last, make([]string, 3)
	switch winner := string(last.Winner); {
	case last.Round == 0:
		return lines
	case last.A == "" && last.B == "":
		lines[0], lines[1] = warn.Render("= Tie"), "Nobody picked in time"
		if r.Status != wire.Over {
			lines[1] = "Nobody picked. Last chance!"
		}
	case last.A == "":
		lines[0], lines[1] = outcome(r, winner, "round"), missed(r, "a")
	case last.B == "":
		lines[0], lines[1] = outcome(r, winner, "round"), missed(r, "b")
	case last.Winner == rpsls.Tie:
		lines[0], lines[1] = warn.Render("= Tie"), "Both chose "+label(last.A)
	default:
		lines[0], lines[1] = outcome(r, winner, "round"), Plain(last.Reason)
	}
	if r.isMatch() {
		return lines[:2]
	}
	if fairness := r.link.Fairness(); fairness == client.Verified {
		lines[2] = faint.Render("✓ The computer chose before you")
	} else if fairness == client.Forged {
		lines[2] = bad.Render("✗ The computer broke its commit")
	}
	return lines
}

func missed(r *room, seat string) string {
	if seat == r.You {
		return "You did not pick in time"
	}
	return r.name(seat) + " did not pick in time"
}

func outcome(r *room, winner, what string) string {
	switch r.You {
	case "":
		return accent.Render(r.name(winner) + " wins the " + what)
	case winner:
		return good.Render("▲ You win the " + what)
	}
	return bad.Render("▼ You lose the " + what)
}
