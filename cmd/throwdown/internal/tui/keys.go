package tui

import (
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/rivo/uniseg"
)

// maxDraft is the most bytes that the server takes in a name.
const maxDraft = 256

func (m *model) press(msg tea.KeyPressMsg) tea.Cmd {
	key := strings.ToLower(msg.String())
	confirming := m.confirming
	m.confirming = false
	stray := m.typing.press(key, m.now())
	incoming, waiting := m.incoming(), m.waiting()
	switch {
	case key == "ctrl+c":
		return tea.Quit
	case key == "ctrl+d":
		m.dismissed = m.me.Notice
		return nil
	case m.renaming:
		return m.renameKey(key, msg.Text)
	case stray:
		m.notify("The screen has changed. Pause a moment, then play.")
		return nil
	case key == "u" && !m.me.FixedName:
		m.renaming, m.draft, m.Notice = true, "", ""
		return nil
	case key == "y" && len(incoming) > 0:
		return m.accept(incoming[0])
	case key == "n" && len(incoming) > 0:
		return m.decline(incoming[0])
	case key == "tab" && waiting != nil:
		return m.show(waiting)
	case m.shown == nil:
		return m.lobbyKey(key)
	case key == "esc" || key == "q":
		return m.show(nil)
	case m.shown.You == "":
		return nil
	case m.shown.Game == gameTetris:
		return m.tetrisKey(m.shown, key)
	}
	return m.duelKey(m.shown, key, confirming)
}

func (m *model) renameKey(key, text string) tea.Cmd {
	switch key {
	case "esc":
		m.renaming = false
	case "enter":
		return m.rename(m.draft)
	case "backspace", "ctrl+h":
		last := 0
		for characters := uniseg.NewGraphemes(m.draft); characters.Next(); {
			last, _ = characters.Positions()
		}
		m.draft = m.draft[:last]
	case "ctrl+u":
		m.draft = ""
	default:
		m.write(text)
	}
	return nil
}

func (m *model) write(text string) {
	text = Plain(strings.Trim(text, "\r\n\t"))
	if m.renaming && len(m.draft)+len(text) > maxDraft {
		m.notify("That is too long for a name.")
	} else if m.renaming {
		m.draft += text
	}
}

// rename leaves a refused name in the field, to be mended.
func (m *model) rename(name string) tea.Cmd {
	return func() tea.Msg {
		err := m.client.SetName(m.ctx, name)
		return step(func() tea.Cmd {
			if err == nil {
				m.renaming, m.Notice = false, ""
			}
			m.complain(err)
			return nil
		})
	}
}
