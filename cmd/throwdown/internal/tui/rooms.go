package tui

import (
	"maps"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/throwdown-games/throwdown/client"
	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/engine/rpsls"
	"github.com/throwdown-games/throwdown/engine/tetris"
)

// The games that the terminal can draw.
const (
	gameRPSLS   = "rpsls"
	gameClassic = "rps"
	gameTetris  = "tetris"
)

var drawable = []string{gameRPSLS, gameClassic, gameTetris}

type (
	duelState = rpsls.View
	gridState = tetris.View
)

// state holds either game's view, since they share no field.
type state struct {
	duelState
	gridState
}

// room is a watched room and its newest view.
type room struct {
	wire.Room[state]
	link *client.Room[state]
	id   string
}

func (r *room) isMatch() bool   { return len(r.Seats) > 1 }
func (r *room) isMyMatch() bool { return r.isMatch() && r.You != "" }

// sides returns the seat to draw on the left, which is the player's own, and the other.
func (r *room) sides() (near, far string) {
	if r.You == "b" {
		return "b", "a"
	}
	return "a", "b"
}

func (r *room) name(seat string) string {
	if player, seated := r.Seats[seat]; seated {
		return Plain(player.Name)
	}
	return "Computer"
}

func (m *model) setMe(me wire.Me) tea.Cmd {
	var cmds []tea.Cmd
	for id, challenge := range m.me.Challenges {
		if _, open := me.Challenges[id]; !open && challenge.From.ID == me.ID && challenge.To.ID != "" {
			cmds = append(cmds, m.explain(id, challenge))
		}
	}
	for id, mine := range me.Rooms {
		before, known := m.me.Rooms[id]
		opened := len(mine.Players) > 0 && !mine.Over && (!known || before.Over)
		if opened && !known && m.shown == nil {
			m.wanted = id
		}
		if opened && m.me.Queue != "" && me.Queue != "" { // a stranger would be paired with someone who is busy
			cmds = append(cmds, m.request(func() error { return m.client.Unqueue(m.ctx) }))
		}
	}
	m.me = me
	for id, r := range m.rooms {
		if _, listed := me.Rooms[id]; !listed && r.isMyMatch() && r.Status == wire.Over && r != m.shown {
			cmds = append(cmds, m.drop(r))
		}
	}
	return tea.Batch(append(cmds, m.watchMatches())...)
}

// matches returns the ids of the player's matches that the terminal can draw.
func (m *model) matches() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(m.me.Rooms)), func(id string) bool {
		return len(m.me.Rooms[id].Players) == 0 || !slices.Contains(drawable, m.me.Rooms[id].Game)
	})
}

// watchMatches keeps the player present in every match that is running or has an offer of a rematch, whatever the screen.
func (m *model) watchMatches() tea.Cmd {
	var cmds []tea.Cmd
	for _, id := range m.matches() {
		settled := m.me.Rooms[id].Over && len(m.me.Rooms[id].Rematch) == 0
		if m.offline || m.rooms[id] != nil || m.joining[id] || (settled && id != m.wanted) {
			continue
		}
		m.joining[id] = true
		cmds = append(cmds, func() tea.Msg {
			link, err := client.Watch[state](m.ctx, m.client, id)
			return step(func() tea.Cmd {
				delete(m.joining, id)
				if err != nil {
					return nil // the next pulse tries again
				}
				return tea.Batch(m.adopt(link), m.watchMatches())
			})
		})
	}
	if r := m.rooms[m.wanted]; r != nil {
		cmds = append(cmds, m.show(r))
	}
	return tea.Batch(cmds...)
}

func (m *model) goToMatch(id string) tea.Cmd {
	m.wanted = id
	return m.watchMatches()
}

// enter shows the room that open returns.
func (m *model) enter(open func() (*client.Room[state], error)) tea.Cmd {
	return func() tea.Msg {
		link, err := open()
		return step(func() tea.Cmd {
			if err != nil {
				m.complain(err)
				return nil
			}
			return tea.Batch(m.adopt(link), m.show(m.rooms[link.ID()]))
		})
	}
}

func (m *model) adopt(link *client.Room[state]) tea.Cmd {
	if m.rooms[link.ID()] != nil {
		return release(link)
	}
	r := &room{Room: link.View(), link: link, id: link.ID()}
	m.rooms[r.id] = r
	return follow(m.ctx, link.Feed, func(view wire.Room[state]) tea.Cmd { r.Room = view; return nil }, func(error) tea.Cmd {
		if m.shown == r {
			m.notify("That game is gone.")
		}
		return m.drop(r)
	})
}

// show turns to a room, or to the lobby for nil. Only the player's matches stay
// watched once they are off the screen, so Tetris pauses.
func (m *model) show(r *room) tea.Cmd {
	before := m.shown
	m.shown, m.wanted, m.confirming = r, "", false
	if before == nil || before == r || before.isMyMatch() {
		return nil
	}
	return m.drop(before)
}

func (m *model) drop(r *room) tea.Cmd {
	if m.rooms[r.id] != r {
		return nil
	}
	delete(m.rooms, r.id)
	if m.shown == r {
		m.shown = nil
	}
	return release(r.link)
}

func release(link *client.Room[state]) tea.Cmd {
	return func() tea.Msg { link.Close(); return nil }
}

// waiting returns a match off the screen that needs the player, if there is one.
func (m *model) waiting() *room {
	for _, id := range m.matches() {
		r := m.rooms[id]
		if r == nil || r == m.shown {
			continue
		}
		_, far := r.sides()
		if (r.Status == wire.Playing && r.State.Pick == "") || (r.Status == wire.Over && r.Seats[far].Rematch && !r.Seats[far].Left) {
			return r
		}
	}
	return nil
}
