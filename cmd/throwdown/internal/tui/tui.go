// Package tui is the terminal client: a Bubble Tea program on the SDK.
package tui

import (
	"context"
	"errors"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	"github.com/throwdown-games/throwdown/client"
	"github.com/throwdown-games/throwdown/client/wire"
)

// Options say where the player is.
type Options struct {
	// Server is the address to show. It is empty when nobody else can join.
	Server string
	// Notice is shown at the start.
	Notice string
}

// Run takes over the terminal until the player quits or ctx ends.
func Run(ctx context.Context, c *client.Client, options Options) error {
	requests, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	m := newModel(requests, c, options)
	program := tea.NewProgram(m, tea.WithoutSignalHandler())
	defer context.AfterFunc(ctx, program.Quit)()
	_, err := program.Run()
	return errors.Join(err, m.fatal)
}

// model is owned by Bubble Tea's loop. Commands run beside it, and touch it only by returning a step.
type model struct {
	Options
	ctx    context.Context
	client *client.Client
	now    func() time.Time

	me      wire.Me
	lobby   wire.Lobby
	rooms   map[string]*room // every room that is watched, by id
	joining map[string]bool  // matches whose watch is under way
	wanted  string           // the match to show as soon as it is watched
	shown   *room            // nil in the lobby
	offline bool
	fatal   error

	width, height int
	colorless     bool
	cursor        string // the key of the lobby's chosen entry
	renaming      bool
	draft         string
	confirming    bool   // a second x gives up the match
	dismissed     string // the operator's notice, once the player has read it
	noticeLeft    int    // in pulses
	typing        typing
	lastMove      <-chan struct{}
}

// step is a message that carries its own handling.
type step func() tea.Cmd

const (
	pulseEvery   = 250 * time.Millisecond
	noticePulses = 24
)

func newModel(ctx context.Context, c *client.Client, options Options) *model {
	return &model{
		Options: options, ctx: ctx, client: c, now: time.Now, width: 80, height: 24, noticeLeft: noticePulses,
		rooms: map[string]*room{}, joining: map[string]bool{},
	}
}

func (m *model) Init() tea.Cmd {
	return tea.Batch(follow(m.ctx, m.client.Me(), m.setMe, m.fail), m.watchLobby(), m.pulse())
}

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case step:
		before := m.shown
		cmd := msg()
		if m.shown != before {
			m.typing.interrupt(m.now())
		}
		return m, cmd
	case tea.KeyPressMsg:
		return m, m.press(msg)
	case tea.PasteMsg:
		m.write(msg.Content)
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
	case tea.ColorProfileMsg:
		m.colorless = msg.Profile <= colorprofile.ASCII
	}
	return m, nil
}

// pulse looks at the link, ages the notice, and retries the watch of any match that lacks one.
func (m *model) pulse() tea.Cmd {
	return tea.Tick(pulseEvery, func(time.Time) tea.Msg {
		return step(func() tea.Cmd {
			m.offline = !m.client.Online()
			m.noticeLeft--
			if m.noticeLeft == 0 {
				m.Notice = ""
			}
			return tea.Batch(m.pulse(), m.watchMatches())
		})
	})
}

func (m *model) watchLobby() tea.Cmd {
	return func() tea.Msg {
		feed, err := m.client.Lobby(m.ctx)
		return step(func() tea.Cmd {
			if err != nil {
				return tea.Tick(time.Second, func(time.Time) tea.Msg { return step(m.watchLobby) })
			}
			return follow(m.ctx, feed, func(lobby wire.Lobby) tea.Cmd { m.lobby = lobby; return nil }, m.fail)
		})
	}
}

// follow gives each of a feed's views to show, and then the reason for its end to ended.
func follow[T any](ctx context.Context, feed *client.Feed[T], show func(T) tea.Cmd, ended func(error) tea.Cmd) tea.Cmd {
	return func() tea.Msg {
		view, err := feed.Next(ctx)
		return step(func() tea.Cmd {
			if err != nil {
				return ended(err)
			}
			return tea.Batch(show(view), follow(ctx, feed, show, ended))
		})
	}
}

// request makes a call beside the loop, and shows its error if it has one.
func (m *model) request(call func() error) tea.Cmd {
	return func() tea.Msg {
		err := call()
		return step(func() tea.Cmd { m.complain(err); return nil })
	}
}

func (m *model) complain(err error) {
	switch {
	case err == nil, errors.Is(err, wire.ErrStaleRound): // a double tap needs no scolding
	case errors.Is(err, client.ErrOffline):
		m.notify("That has to wait until the server is back.")
	default:
		m.notify(err.Error())
	}
}

func (m *model) notify(text string) { m.Notice, m.noticeLeft = text, noticePulses }

func (m *model) fail(err error) tea.Cmd {
	m.fatal = err
	return tea.Quit
}
