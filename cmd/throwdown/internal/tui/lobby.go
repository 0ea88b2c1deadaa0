package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/throwdown-games/throwdown/client"
)

// entry is a line of the lobby. Its key keeps the cursor on it while others come and go.
type entry struct {
	section, key string
	label, note  string
	verb         string
	choose       func() tea.Cmd
	player       string // whom the entry challenges
}

func (m *model) entries() []entry {
	return slices.Concat(m.soloEntries(), m.matchEntries(), m.playerEntries(), m.watchEntries())
}

func (m *model) soloEntries() (entries []entry) {
	for _, game := range drawable {
		if m.lobby.Games[game].Solo {
			entries = append(entries, entry{section: "Play alone", key: game, label: m.title(game), verb: "play", choose: func() tea.Cmd {
				return m.enter(func() (*client.Room[state], error) { return client.Open[state](m.ctx, m.client, game) })
			}})
		}
	}
	return entries
}

func (m *model) matchEntries() (entries []entry) {
	for _, id := range m.matches() {
		match := m.me.Rooms[id]
		if match.Over && m.rooms[id] == nil {
			continue
		}
		e := entry{section: "Your matches", key: id, note: "running", verb: "open", choose: func() tea.Cmd { return m.goToMatch(id) }}
		for _, opponent := range match.Players {
			e.label = "Against " + Plain(opponent.Name)
		}
		if match.Over {
			e.note = "finished"
		}
		entries = append(entries, e)
	}
	return entries
}

func (m *model) playerEntries() (entries []entry) {
	for id, player := range m.lobby.Players {
		if id == m.me.ID {
			continue
		}
		e := entry{
			section: fmt.Sprintf("Challenge a player (%d online)", m.lobby.Online), key: id, player: id, label: Plain(player.Name),
			verb: "challenge", choose: func() tea.Cmd { return m.challenge(id, gameRPSLS) },
		}
		if player.Bot {
			e.label += " [bot]"
		}
		if player.Busy {
			e.note = "in a match"
		}
		for sent, challenge := range m.me.Challenges {
			if challenge.To.ID == id {
				e.note, e.verb, e.choose = "challenged, waiting…", "withdraw", func() tea.Cmd { return m.decline(sent) }
			}
		}
		entries = append(entries, e)
	}
	return byLabel(entries)
}

func (m *model) watchEntries() (entries []entry) {
	for id, listing := range m.lobby.Rooms {
		if _, mine := m.me.Rooms[id]; mine || !slices.Contains(drawable, listing.Game) {
			continue
		}
		entries = append(entries, entry{
			section: "Watch", key: id, label: Plain(listing.Title), note: m.title(listing.Game), verb: "watch", choose: func() tea.Cmd {
				return m.enter(func() (*client.Room[state], error) { return client.Watch[state](m.ctx, m.client, id) })
			},
		})
	}
	return byLabel(entries)
}

func byLabel(entries []entry) []entry {
	slices.SortFunc(entries, func(a, b entry) int {
		return cmp.Or(cmp.Compare(strings.ToLower(a.label), strings.ToLower(b.label)), cmp.Compare(a.key, b.key))
	})
	return entries
}

func (m *model) chosen(entries []entry) int {
	return max(0, slices.IndexFunc(entries, func(e entry) bool { return e.key == m.cursor }))
}

func (m *model) lobbyKey(key string) tea.Cmd {
	if key == "q" {
		return tea.Quit
	}
	entries := m.entries()
	if len(entries) == 0 {
		return nil
	}
	at := m.chosen(entries)
	switch key {
	case "up", "k":
		m.cursor = entries[(at+len(entries)-1)%len(entries)].key
	case "down", "j":
		m.cursor = entries[(at+1)%len(entries)].key
	case "enter", "space":
		return entries[at].choose()
	case "c":
		if player := entries[at].player; player != "" {
			return m.challenge(player, gameClassic)
		}
	}
	return nil
}

func (m *model) lobbyHints() []string {
	hints := []string{hint("↑↓", "choose")}
	if entries := m.entries(); len(entries) > 0 {
		e := entries[m.chosen(entries)]
		hints = append(hints, hint("enter", e.verb))
		if e.player != "" {
			hints = append(hints, hint("c", "classic match"))
		}
	}
	if !m.me.FixedName {
		hints = append(hints, hint("u", "rename"))
	}
	return append(hints, hint("q", "quit"))
}

// undrawable returns the titles of the server's games that need a browser.
func (m *model) undrawable() (titles []string) {
	for game := range m.lobby.Games {
		if !slices.Contains(drawable, game) {
			titles = append(titles, m.title(game))
		}
	}
	slices.Sort(titles)
	return titles
}

func (m *model) drawLobby(width, height int) []string {
	entries := m.entries()
	at, cursorLine := m.chosen(entries), 0
	var lines []string
	for i, e := range entries {
		if i == 0 || e.section != entries[i-1].section {
			lines = append(lines, "", bold.Render(e.section))
		}
		label := "  " + e.label
		if i == at {
			label, cursorLine = accent.Render("▸ "+e.label), len(lines)
		}
		lines = append(lines, spread(label, faint.Render(e.note), width))
	}
	if titles := m.undrawable(); len(titles) > 0 && m.Server != "" {
		lines = append(lines, wrap(faint.Render("\nA terminal cannot draw "+strings.Join(titles, " or ")+". Use a browser."), width)...)
	}
	if m.Server == "" {
		lines = append(lines, wrap(faint.Render("\nTo play other people, name a server: throwdown play URL"), width)...)
	} else if m.lobby.Online == 1 {
		lines = append(lines, wrap(faint.Render("\nNobody else is here yet. Friends can join at "+Plain(m.Server)), width)...)
	}
	return lines[max(0, min(cursorLine-height/2, len(lines)-height)):]
}
