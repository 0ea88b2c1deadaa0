package relay

import (
	"encoding/json"

	"github.com/throwdown-games/throwdown/hub/internal/op"
	"github.com/throwdown-games/throwdown/hub/internal/topic"
)

// watchers is the connections on this node that watch a mirror's room.
type watchers struct {
	subs   map[*topic.Sub]*watcher
	tabs   map[string]int             // by player
	seated map[string]*topic.Audience // by player
	crowd  topic.Crowd
	// restated has the audiences that have had a view on this link: a player's id, or "" for the spectators.
	restated map[string]bool
	// views has the last that the owner sent for each of those.
	views   map[string][]byte
	stalled bool
}

type watcher struct {
	player   string
	admitted bool // once the owner has answered their watch
}

// expect counts a watcher, who is sent nothing until admit.
func (m *mirror) expect(sub *topic.Sub, player string) {
	if m.subs[sub] == nil {
		m.subs[sub] = &watcher{player: player}
		m.tabs[player]++
		m.notePlaying()
	}
}

// admit answers a watch, for which the owner has sent the view before its answer.
func (m *mirror) admit(c *call) {
	m.subs[c.Sub].admitted = true
	if m.seated[c.Player] == nil {
		m.crowd.Add(c.Sub, func() { c.Finish(false, nil) })
		return
	}
	m.seated[c.Player].Add(c.Sub)
	c.Finish(false, nil)
}

func (m *mirror) forget(sub *topic.Sub) {
	w := m.subs[sub]
	if w == nil {
		return
	}
	delete(m.subs, sub)
	if audience := m.seated[w.player]; audience != nil {
		audience.Remove(sub)
	} else if w.admitted {
		m.crowd.Remove(sub)
	}
	m.tabs[w.player]--
	if m.tabs[w.player] > 0 {
		return
	}
	delete(m.tabs, w.player)
	delete(m.seated, w.player)
	delete(m.views, w.player)
	m.notePlaying()
	if m.owner != "" {
		m.send(&Message{Kind: kindRequest, Op: op.Unwatch, Player: w.player})
	}
}

func (m *mirror) notePlaying() { m.playing.Store(len(m.seats) > 0 && m.tabs[m.seats[0]] > 0) }

// seat moves a player's watchers from the crowd to an audience of their own, which starts from view.
func (m *mirror) seat(player string, view []byte) {
	audience := &topic.Audience{}
	audience.Restate(view)
	m.seated[player] = audience
	for sub, w := range m.subs {
		if w.player == player && w.admitted {
			m.crowd.Remove(sub)
			audience.Add(sub)
		}
	}
}

func (m *mirror) unseat(player string) {
	if m.seated[player] == nil {
		return
	}
	delete(m.seated, player)
	delete(m.views, player)
	for sub, w := range m.subs {
		if w.player == player && w.admitted {
			m.crowd.Add(sub, func() {})
		}
	}
}

// show sends a view to one player or, if there is none, to the spectators. It answers c, unless that is nil.
// The first on each link goes out as a state, since the game may not be where the last link left it.
func (m *mirror) show(message *Message, c *call) {
	player, view := message.Player, message.View
	fresh, answered := !m.restated[player], false
	m.restated[player] = true
	m.setStalled(false)
	if player == "" || m.tabs[player] > 0 {
		m.views[player] = view
	}
	switch {
	case player == "" && fresh:
		m.crowd.Restate(view)
	case player == "":
		var phase struct{ Status string }
		_ = json.Unmarshal(view, &phase) // a room has encoded it
		m.crowd.Show(view, message.Events, phase.Status)
	case m.tabs[player] == 0:
	case m.seated[player] == nil:
		m.seat(player, view)
	case fresh:
		m.seated[player].Restate(view)
	case c == nil:
		m.seated[player].Answer(view, message.Events, nil, 0)
	default:
		answered = m.seated[player].Answer(view, message.Events, c.Sub, c.Re)
	}
	if c != nil {
		c.Finish(answered, nil)
	}
}

// dismiss tells everybody that the room is gone.
func (m *mirror) dismiss() {
	for _, audience := range m.seated {
		audience.Dismiss()
	}
	m.crowd.Dismiss()
	clear(m.subs)
	clear(m.tabs)
}
