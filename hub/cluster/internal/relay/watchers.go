package relay

import (
	"encoding/json"
	"slices"

	"github.com/throwdown-games/throwdown/hub/internal/room"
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
	if !slices.Contains(m.seats, c.Player) {
		m.crowd.Add(c.Sub, func() { c.Finish(false, nil) })
		return
	}
	m.audienceOf(c.Player).Add(c.Sub)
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
	if m.tabs[w.player]--; m.tabs[w.player] > 0 {
		return
	}
	delete(m.tabs, w.player)
	if m.notePlaying(); m.owner != "" {
		m.send(&Message{Kind: kindRequest, Op: room.Unwatch, Player: w.player})
	}
}

func (m *mirror) notePlaying() { m.playing.Store(len(m.seats) > 0 && m.tabs[m.seats[0]] > 0) }

func (m *mirror) audienceOf(player string) *topic.Audience {
	if m.seated[player] == nil {
		m.seated[player] = &topic.Audience{}
	}
	return m.seated[player]
}

// show sends a view to one player or, if there is none, to the spectators. It answers c, unless that is nil.
// The first on each link goes out as a state, since the game may not be where the last link left it.
func (m *mirror) show(player string, view []byte, c *call) {
	fresh, answered := !m.restated[player], false
	switch m.restated[player] = true; {
	case player == "" && fresh:
		m.crowd.Restate(view)
	case player == "":
		var phase struct{ Status string }
		_ = json.Unmarshal(view, &phase) // a room has encoded it
		m.crowd.Show(view, phase.Status)
	case fresh:
		m.audienceOf(player).Restate(view)
	case c == nil:
		m.audienceOf(player).Show(view)
	default:
		answered = m.audienceOf(player).Answer(view, c.Sub, c.Re)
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
