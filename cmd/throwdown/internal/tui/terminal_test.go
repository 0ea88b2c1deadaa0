package tui

import (
	"context"
	"io"
	"log/slog"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/client"
	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/engine/battle"
	"github.com/throwdown-games/throwdown/engine/rpsls"
	"github.com/throwdown-games/throwdown/engine/tetris"
	"github.com/throwdown-games/throwdown/hub"
)

// serve starts a hub whose Tetris moves only by keys.
func serve(t *testing.T) (*hub.Hub, string) {
	t.Helper()
	h, err := hub.New(hub.Config{
		Games: []engine.Game{rpsls.New(), rpsls.Classic(), tetris.New(time.Hour), battle.New(time.Hour)}, Listed: []string{gameTetris},
		DataDir: t.TempDir(), Logger: slog.New(slog.DiscardHandler),
	})
	require.NoError(t, err)
	server := httptest.NewServer(h)
	t.Cleanup(func() {
		assert.NoError(t, h.Shutdown(context.Background()))
		server.Close()
	})
	return h, server.URL
}

// terminal runs the real program, and keeps the newest screen for the test to read.
type terminal struct {
	*model
	t       *testing.T
	program *tea.Program
	screens chan string
	screen  string
}

func (term *terminal) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	_, cmd := term.model.Update(msg)
	select {
	case <-term.screens:
	default:
	}
	term.screens <- ansi.Strip(term.draw())
	return term, cmd
}

func sitDown(t *testing.T, url, name string) *terminal {
	t.Helper()
	c, err := client.Dial(t.Context(), url, nil)
	require.NoError(t, err)
	require.NoError(t, c.SetName(t.Context(), name))
	t.Cleanup(func() { assert.NoError(t, c.Close()) })
	return open(t, c, url)
}

// open starts the program for a player who is connected.
func open(t *testing.T, c *client.Client, url string) *terminal {
	t.Helper()
	term := &terminal{model: newModel(t.Context(), c, Options{Server: url}), t: t, screens: make(chan string, 1)}
	term.program = tea.NewProgram(term, tea.WithInput(nil), tea.WithOutput(io.Discard), tea.WithoutSignalHandler(), tea.WithWindowSize(80, 24))
	go func() { _, _ = term.program.Run() }()
	t.Cleanup(func() {
		term.program.Quit()
		term.program.Wait()
	})
	return term.sees("Play alone")
}

func (term *terminal) until(what string, holds func(screen string) bool) *terminal {
	term.t.Helper()
	for giveUp := time.After(20 * time.Second); !holds(term.screen); {
		select {
		case term.screen = <-term.screens:
		case <-giveUp:
			require.FailNow(term.t, "never saw "+what, term.screen)
		}
	}
	return term
}

func (term *terminal) sees(text string) *terminal {
	term.t.Helper()
	return term.until(text, func(screen string) bool { return strings.Contains(screen, text) })
}

func (term *terminal) hit(keys ...rune) *terminal {
	for _, key := range keys {
		msg := tea.KeyPressMsg{Code: key}
		if key >= ' ' && key <= '~' {
			msg.Text = string(key)
		}
		term.program.Send(msg)
	}
	return term
}

// pointAt moves the cursor to the first entry of the lobby whose label starts so.
func (term *terminal) pointAt(label string) *terminal {
	term.t.Helper()
	term.program.Send(step(func() tea.Cmd { return term.seek(label) }))
	return term.sees("▸ " + label)
}

func (term *terminal) seek(label string) tea.Cmd {
	for _, e := range term.entries() {
		if strings.HasPrefix(e.label, label) {
			term.cursor = e.key
			return nil
		}
	}
	return tea.Tick(pulseEvery, func(time.Time) tea.Msg { return step(func() tea.Cmd { return term.seek(label) }) })
}
