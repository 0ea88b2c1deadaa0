package backend

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/hub/internal/metrics"
	"github.com/throwdown-games/throwdown/hub/internal/store"
	"github.com/throwdown-games/throwdown/hub/internal/topic"
)

// Local is the [Connector] for one machine: the folder of its embedded store.
type Local string

// Connect implements [Connector].
func (dir Local) Connect(log *slog.Logger, m *metrics.Set) (Backend, error) {
	if dir == "" {
		return nil, errors.New("the config has no data folder")
	}
	bolt, err := store.OpenBolt(string(dir), m)
	if err != nil {
		return nil, err
	}
	if bolt.LogDamage != nil {
		log.Error("the store's log of recent moves is damaged, so some games may have gone back; run throwdown check", "error", bolt.LogDamage)
	}
	return &onDisk{local: local{store: bolt, roster: Roster{}}, bolt: bolt, log: log}, nil
}

// onDisk is a node whose store can be backed up.
type onDisk struct {
	local
	bolt *store.Bolt
	log  *slog.Logger
}

func (d *onDisk) Mount(admin *http.ServeMux) {
	MountBackup(admin, d.log, func(context.Context) (store.Temp, error) { return d.bolt.Backup() })
}

// Memory is the [Connector] for a hub that keeps nothing once it stops.
type Memory struct{}

// Connect implements [Connector].
func (Memory) Connect(*slog.Logger, *metrics.Set) (Backend, error) {
	return &local{store: &store.Memory{}, roster: Roster{}}, nil
}

// local is the one node, whose name is empty.
type local struct {
	Locks
	store   store.Store
	scratch store.Memory

	mu     sync.Mutex
	roster Roster
}

func (l *local) Store() store.Store   { return l.store }
func (l *local) Scratch() store.Store { return &l.scratch }
func (l *local) Close() error         { return l.store.Close() }

func (*local) Node() string       { return "" }
func (*local) Tenure() uint64     { return 1 }
func (*local) Peers() []string    { return nil }
func (*local) Leads() bool        { return true }
func (*local) Lag() time.Duration { return 0 }
func (*local) Withdraw()          {}
func (*local) Leave()             {}

// Owns holds for any owner, since the store may be a cluster's backup.
func (*local) Owns(string) bool { return true }

func (*local) Mount(*http.ServeMux) {}

func (*local) Publish(string, any)                     {}
func (*local) Subscribe(string, func([]byte)) func()   { return func() {} }
func (*local) Subscribed(context.Context, string) bool { return false }

func (*local) Join(rooms Rooms, _ Events) (topic.Sender, error) { return rooms, nil }

func (*local) Share(listings map[string]wire.Listing) map[string]wire.Listing { return listings }

func (l *local) Present(player string, visit Visit) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.roster.Set(player, "", visit)
}

func (l *local) Find(player string) Whereabouts {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.roster.Find(player, "", always)
}

func (l *local) First(matches func(id, name string) bool, limit int) (int, map[string]wire.Player) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.roster.First(always, matches, limit)
}

func always(string) bool { return true }
