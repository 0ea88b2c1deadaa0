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
	since       time.Time
	queue       string
	paired      bool          // out of the queue, while its match is being made
	arrival     *list.Element // nil until the player has been read from the store
	me          topic.Audience
	expiry      loop.Alarm
}

// Player returns the newest that is known of the player, once Update has been called.
func (m *Member) Player() *players.Player { return m.player.Load() }

// Join counts a connection of a player until part is called, or returns nil if they have too many.
// The caller then reads the player and calls Update: in that order, no change is missed.
func (d *Directory) Join(id string, bot bool) (m *Member, part func()) {
	unfollow, connections := func() {}, 0
	if d.peers != nil {
		unfollow, connections = d.peers.Follow(id), d.peers.Elsewhere(id)
	}
	d.ask(func() {
		if here := d.members[id]; here != nil {
			connections += here.connections
		}
		if connections >= maxConnections {
			return
		}
		if m = d.members[id]; m == nil {
			m = d.newMember(id)
		}
		m.connections++
		m.entry.Bot = m.entry.Bot || bot
		d.present(m)
		d.lobbyChanged()
	})
	if m == nil {
		unfollow()
		return nil, nil
	}
	return m, func() {
		unfollow()
		d.part(m)
	}
}

func (d *Directory) newMember(id string) *Member {
	m := &Member{ID: id, since: time.Now(), Requests: rate.NewLimiter(requestsPerSecond, requestBurst)}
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

func (d *Directory) part(m *Member) {
	d.tell(func() {
		m.connections--
		if d.present(m); m.connections > 0 {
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
		before := m.player.Swap(player)
		m.rev = rev
		if d.peers != nil {
			m.queue = d.peers.Queued(id)
		} else if player.MayPlay() != nil {
			d.dequeue(m)
		}
		if m.arrival == nil {
			m.arrival = d.arrivals.PushBack(m)
		}
		d.spreadName(m, m.show().Name, before)
		m.entry.Busy = player.Running() > 0
		d.present(m)
		d.lobbyChanged()
	})
}

// spreadName gives a member's name to the rooms that may lack it. One that is new to their list may have missed a rename.
func (d *Directory) spreadName(m *Member, name string, before *players.Player) {
	rooms := m.Player().Rooms()
	if name != m.entry.Name {
		m.entry.Name, m.folded = name, names.Fold(name)
		if before != nil && d.peers != nil && len(rooms) > 0 {
			d.peers.Renamed(m.ID, rooms)
		}
	} else if before != nil {
		told := before.Rooms()
		rooms = slices.DeleteFunc(rooms, func(id string) bool { return slices.Contains(told, id) })
	}
	for _, id := range rooms {
		if r, live := d.rooms[id]; live {
			r.Rename(m.ID, name)
		}
	}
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
	d.ask(func() { _, found = d.first(prefix, maxFound) })
	return found
}

// first prefers those who have been online longest, so that a crowded lobby's list hardly changes.
func (d *Directory) first(prefix string, limit int) (online int, found map[string]wire.Player) {
	if d.peers != nil {
		return d.peers.First(prefix, limit)
	}
	found = map[string]wire.Player{}
	for e := d.arrivals.Front(); e != nil && len(found) < limit; e = e.Next() {
		if m := e.Value.(*Member); strings.HasPrefix(m.folded, prefix) {
			found[m.ID] = m.entry
		}
	}
	return d.arrivals.Len(), found
}
