package directory

import (
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/throwdown-games/throwdown/hub/internal/backend"
	"github.com/throwdown-games/throwdown/hub/internal/loop"
	"github.com/throwdown-games/throwdown/hub/internal/players"
	"github.com/throwdown-games/throwdown/hub/internal/store"
	"github.com/throwdown-games/throwdown/hub/internal/topic"
)

const (
	maxConnections = 16 // of one player

	requestsPerSecond = 20
	requestBurst      = 100
)

// Member is a player who is online.
type Member struct {
	ID string
	// Requests limits all of the player's requests but moves and pings.
	Requests  *rate.Limiter
	directory *Directory
	player    atomic.Pointer[players.Player] // nil until it has been read from the store

	// The rest belongs to the hub goroutine.
	rev         store.Rev
	connections []Conn
	bot         bool
	since       time.Time
	me          topic.Audience
	expiry      loop.Alarm
}

// Conn is one of a member's connections.
type Conn interface {
	// Probe finds out whether the link is dead. It must not wait.
	Probe()
	// Dismiss closes the connection of a player who is barred. It must not wait.
	Dismiss(reason string)
}

// Player returns the newest that is known of the player, once Update has been called.
func (m *Member) Player() *players.Player { return m.player.Load() }

// Join counts a connection of a player until part is called, or returns nil if they have too many.
// The caller then reads the player and calls Update: in that order, no change is missed.
func (d *Directory) Join(id string, bot bool, conn Conn) (m *Member, part func()) {
	connections := d.env.Presence.Find(id).Elsewhere
	if connections > 0 {
		d.env.Players.Reconnected(id)
	}
	d.ask(func() {
		if here := d.members[id]; here != nil {
			connections += len(here.connections)
			here.probe()
		}
		if connections >= maxConnections {
			return
		}
		m = d.member(id)
		m.connections, m.bot = append(m.connections, conn), m.bot || bot
		m.present()
	})
	if m == nil {
		return nil, nil
	}
	unsubscribe := d.env.Players.Subscribe(id, m)
	return m, func() {
		unsubscribe()
		d.ask(func() { d.part(m, conn) })
	}
}

func (d *Directory) member(id string) *Member {
	if m := d.members[id]; m != nil {
		return m
	}
	m := &Member{ID: id, directory: d, since: time.Now(), Requests: rate.NewLimiter(requestsPerSecond, requestBurst)}
	if earlier := d.departed[id]; earlier != nil {
		m.Requests = earlier.Requests
	}
	m.expiry.Ring = m.showSoon
	d.members[id] = m
	d.env.Metrics.Players.Inc()
	return m
}

func (d *Directory) part(m *Member, conn Conn) {
	m.connections = slices.DeleteFunc(m.connections, func(c Conn) bool { return c == conn })
	m.present()
	if len(m.connections) > 0 {
		return
	}
	m.expiry.Set(time.Time{})
	m.unfollow(m.Player())
	delete(d.members, m.ID)
	d.env.Metrics.Players.Dec()
	d.departed[m.ID] = m
	time.AfterFunc(requestBurst*time.Second/requestsPerSecond, func() {
		d.tell(func() {
			if d.departed[m.ID] == m {
				delete(d.departed, m.ID)
			}
		})
	})
}

// Probe implements [players.Subscriber].
func (m *Member) Probe() { m.directory.tell(m.probe) }

// probe is for a player who has connected again, perhaps because an earlier connection is dead.
func (m *Member) probe() {
	for _, conn := range m.connections {
		conn.Probe()
	}
}

// present tells all nodes of a member who has been read from the store.
func (m *Member) present() {
	player := m.Player()
	if player == nil {
		return
	}
	visit := backend.Visit{Connections: len(m.connections), Since: m.since, Full: player.MayPlay() != nil}
	visit.Name, visit.Busy, visit.Bot = player.NameOf(m.ID), player.Running() > 0, m.bot
	if player.Barred() != "" { // or each attempt to connect would show their name
		visit.Connections = 0
	}
	m.directory.env.Presence.Present(m.ID, visit)
	m.directory.lobbyChanged()
}
