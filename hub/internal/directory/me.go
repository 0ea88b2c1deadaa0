package directory

import (
	"encoding/json"
	"time"

	"github.com/throwdown-games/throwdown/hub/internal/players"
	"github.com/throwdown-games/throwdown/hub/internal/store"
	"github.com/throwdown-games/throwdown/hub/internal/topic"
	"github.com/throwdown-games/throwdown/hub/internal/when"
)

// offerCheck is how often the connections of a player who offers a rematch are probed.
const offerCheck = 2 * time.Second

// Update implements [players.Subscriber].
func (m *Member) Update(player *players.Player, rev store.Rev) {
	d := m.directory
	d.env.Players.FollowNames(d.env.Context, m, player.Acquaintances(m.ID)...)()
	d.ask(func() {
		if len(m.connections) == 0 || (m.Player() != nil && rev <= m.rev) {
			m.unfollow(player)
			return
		}
		m.unfollow(m.player.Swap(player))
		m.rev = rev
		m.show()
		m.present()
	})
}

func (m *Member) unfollow(player *players.Player) {
	if player != nil {
		m.directory.env.Players.UnfollowNames(m, player.Acquaintances(m.ID)...)
	}
}

// Renamed implements [players.Follower].
func (m *Member) Renamed(_, _ string) { m.showSoon() }

func (m *Member) showSoon() { m.directory.tell(m.show) }

func (m *Member) show() {
	if m.Player() == nil || len(m.connections) == 0 {
		return
	}
	if reason := m.Player().Barred(); reason != "" {
		for _, conn := range m.connections {
			conn.Dismiss(reason)
		}
		return
	}
	me, expires := m.Player().View(m.ID, m.directory.env.Players.Name, time.Now())
	me.Queue, me.Notice, me.FixedName = m.directory.queued[m.ID], m.directory.notice, m.directory.env.Players.Policy().GeneratedOnly
	view, _ := json.Marshal(me) // plain data
	m.me.Show(view)
	for _, room := range me.Rooms {
		if room.Rematch[m.ID] { // which must lapse if its maker has gone without a word
			m.probe()
			expires = when.Earliest(expires, time.Now().Add(offerCheck))
		}
	}
	m.expiry.Set(time.Time{}) // in case it is what has rung
	m.expiry.Set(expires)
}

// ShowQueue takes the game that each player in the queue waits for, and returns once those here have been sent it.
func (d *Directory) ShowQueue(queued map[string]string) {
	d.ask(func() {
		before := d.queued
		d.queued = queued
		for _, affected := range []map[string]string{before, queued} {
			for id := range affected {
				if m := d.members[id]; m != nil && before[id] != queued[id] {
					m.show()
				}
			}
		}
	})
}

// ShowNotice takes the text that everybody is shown, which may be empty. It does not wait.
func (d *Directory) ShowNotice(text string) {
	d.tell(func() {
		if text == d.notice {
			return
		}
		d.notice = text
		for _, m := range d.members {
			m.show()
		}
	})
}

func (d *Directory) watchMe(request *topic.Request) {
	d.members[request.Player].me.Add(request.Sub)
	request.Finish(false, nil)
}

func (d *Directory) unwatchMe(request *topic.Request) {
	d.members[request.Player].me.Remove(request.Sub)
}
