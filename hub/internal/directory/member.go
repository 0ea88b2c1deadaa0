package directory

import (
	"container/list"
	"encoding/json"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/hub/internal/loop"
	"github.com/throwdown-games/throwdown/hub/internal/names"
	"github.com/throwdown-games/throwdown/hub/internal/players"
	"github.com/throwdown-games/throwdown/hub/internal/store"
	"github.com/throwdown-games/throwdown/hub/internal/topic"
)

const (
	maxConnections = 16 // of one player
	maxListed      = 50
	maxFound       = 20

	requestsPerSecond = 20
	requestBurst      = 100
)

// Member is a player who is online.
type Member struct {
	ID string
	// Requests limits all of the player's requests but moves and pings.
	Requests *rate.Limiter
	player   atomic.Pointer[players.Player]

	// The rest belongs to the hub goroutine.
	rev         store.Rev
	connections int
	entry       wire.Player
	folded      string
	queue       string
	paired      bool          // out of the queue, while its match is being made
	arrival     *list.Element // nil until the player has been read from the store
	me          topic.Audience
	expiry      loop.Alarm
}

// Player returns the newest that is known of the player, once Update has been called.
func (m *Member) Player() *players.Player { return m.player.Load() }

// Join counts a connection of a player, or returns nil if they have too many.
// The caller then reads the player and calls Update: in that order, no change is missed.
func (d *Directory) Join(id string, bot bool) (m *Member) {
	d.ask(func() {
		if m = d.members[id]; m == nil {
			m = d.newMember(id)
		}
		if m.connections >= maxConnections {
			m = nil
			return
		}
		m.connections++
		m.entry.Bot = m.entry.Bot || bot
		d.lobbyChanged()
	})
	return m
}

func (d *Directory) newMember(id string) *Member {
	m := &Member{ID: id, Requests: rate.NewLimiter(requestsPerSecond, requestBurst)}
	if earlier := d.departed[id]; earlier != nil {
		m.Requests = earlier.Requests
	}
	m.expiry.Ring = func() {
		d.tell(func() {
			if m.expiry.Set(time.Time{}); m.connections > 0 {
				m.show()
			}
		})
	}
	d.members[id] = m
	d.env.Metrics.Players.Inc()
	return m
}

// Part undoes a Join.
func (d *Directory) Part(m *Member) {
	d.tell(func() {
		if m.connections--; m.connections > 0 {
			return
		}
		d.dequeue(m)
		m.expiry.Set(time.Time{})
		if m.arrival != nil {
			d.arrivals.Remove(m.arrival)
		}
		delete(d.members, m.ID)
		d.rememberRate(m)
		d.env.Metrics.Players.Dec()
		d.lobbyChanged()
	})
}

func (d *Directory) rememberRate(m *Member) {
	d.departed[m.ID] = m
	time.AfterFunc(requestBurst*time.Second/requestsPerSecond, func() {
		d.tell(func() {
			if d.departed[m.ID] == m {
				delete(d.departed, m.ID)
			}
		})
	})
}

// Update takes a revision of a player, and returns once their connections have been sent it or a newer one.
func (d *Directory) Update(id string, player *players.Player, rev store.Rev) {
	d.ask(func() {
		m, online := d.members[id]
		if !online || (m.arrival != nil && rev <= m.rev) {
			return
		}
		var told []string // the rooms that have the name
		if before := m.player.Swap(player); before != nil {
			told = before.Rooms()
		}
		m.rev = rev
		if player.MayPlay() != nil {
			d.dequeue(m)
		}
		me := m.show()
		if m.arrival == nil {
			m.arrival = d.arrivals.PushBack(m)
		}
		if me.Name != m.entry.Name {
			m.folded, told = names.Fold(me.Name), nil
		}
		for _, roomID := range player.Rooms() { // a room that is new to the list may have missed a rename
			if r, live := d.rooms[roomID]; live && !slices.Contains(told, roomID) {
				r.Rename(id, me.Name)
			}
		}
		m.entry.Name, m.entry.Busy = me.Name, player.Running() > 0
		d.lobbyChanged()
	})
}

func (m *Member) show() wire.Me {
	me, expires := m.Player().View(m.ID, time.Now())
	me.Queue = m.queue
	view, _ := json.Marshal(me) // plain data
	m.me.Show(view)
	m.expiry.Set(expires)
	return me
}

// WatchMe subscribes one of a member's connections to "me", and then calls watching, which must not wait.
func (d *Directory) WatchMe(m *Member, sub *topic.Sub, watching func()) {
	d.tell(func() {
		m.me.Add(sub)
		watching()
	})
}

// UnwatchMe undoes WatchMe.
func (d *Directory) UnwatchMe(m *Member, sub *topic.Sub) { d.tell(func() { m.me.Remove(sub) }) }

// Online reports whether a player has a connection.
func (d *Directory) Online(id string) (online bool) {
	d.ask(func() { _, online = d.members[id] })
	return online
}

// Find returns some of the online players whose names start with prefix, in any letter case.
func (d *Directory) Find(prefix string) (found map[string]wire.Player) {
	prefix = names.Fold(prefix)
	d.ask(func() { found = d.firstMembers(prefix, maxFound) })
	return found
}

// firstMembers prefers those who have been online longest, so that a crowded lobby's list hardly changes.
func (d *Directory) firstMembers(prefix string, limit int) map[string]wire.Player {
	found := map[string]wire.Player{}
	for e := d.arrivals.Front(); e != nil && len(found) < limit; e = e.Next() {
		if m := e.Value.(*Member); strings.HasPrefix(m.folded, prefix) {
			found[m.ID] = m.entry
		}
	}
	return found
}
