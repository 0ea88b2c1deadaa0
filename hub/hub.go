// Package hub is the Throwdown server as a library: an [http.Handler] that
// hosts games for browsers and bots, and keeps them in a store.
package hub

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"time"

	"github.com/throwdown-games/throwdown/hub/internal/directory"
	"github.com/throwdown-games/throwdown/hub/internal/gate"
	"github.com/throwdown-games/throwdown/hub/internal/identity"
	"github.com/throwdown-games/throwdown/hub/internal/loop"
	"github.com/throwdown-games/throwdown/hub/internal/metrics"
	"github.com/throwdown-games/throwdown/hub/internal/players"
	"github.com/throwdown-games/throwdown/hub/internal/record"
	"github.com/throwdown-games/throwdown/hub/internal/room"
	"github.com/throwdown-games/throwdown/hub/internal/seam"
	"github.com/throwdown-games/throwdown/hub/internal/session"
	"github.com/throwdown-games/throwdown/hub/internal/site"
	"github.com/throwdown-games/throwdown/hub/internal/store"
	"github.com/throwdown-games/throwdown/web"
)

// Hub is a running game server. It is safe for concurrent use.
type Hub struct {
	settings   *settings
	metrics    *metrics.Set
	background *loop.Group
	store      *store.Monitor
	archive    *record.Archive
	players    *players.Service
	directory  *directory.Directory
	sessions   *session.Env
	node       seam.Node // nil on one machine

	cookies *identity.Cookies
	caps    *gate.Caps
	site    *site.Site
	routes  http.Handler
	conns   connections

	shutdown sync.Once
	stopped  chan struct{}
	stopErr  error
}

// New opens the store and starts a hub, which runs until [Hub.Shutdown].
func New(config Config) (*Hub, error) {
	return start(config, func(s store.Store) store.Store { return s })
}

func start(config Config, wrap func(store.Store) store.Store) (_ *Hub, err error) {
	h := &Hub{metrics: metrics.New(), background: loop.NewGroup(), stopped: make(chan struct{})}
	if h.settings, err = config.resolve(); err != nil {
		return nil, err
	}
	if h.site, err = site.New(web.Files(), h.settings.Prefix, h.settings.PublicURL); err != nil {
		return nil, err
	}
	opened, err := h.openStore()
	if err != nil {
		return nil, err
	}
	h.store = &store.Monitor{Store: wrap(opened), Log: h.settings.Logger, Metrics: h.metrics, Background: h.background}
	if h.cookies, err = identity.Load(h.background.Context(), h.store.Store); err != nil {
		return nil, errors.Join(err, opened.Close())
	}
	if err := h.wire(); err != nil {
		h.stop()
		return nil, err
	}
	h.routes = h.newRoutes()
	h.background.Go(h.sweepRegularly)
	return h, nil
}

func (h *Hub) openStore() (_ store.Store, err error) {
	switch s := h.settings; {
	case s.Cluster != nil:
		if h.node, err = s.Cluster.Connect(s.Logger, h.metrics); err != nil {
			return nil, err
		}
		return h.node.Store(), nil
	case s.DataDir == "":
		return nil, errors.New("the config has no data folder")
	default:
		return store.OpenBolt(s.DataDir, h.metrics)
	}
}

func (h *Hub) wire() error {
	s, ctx := h.settings, h.background.Context()
	h.caps = &gate.Caps{MaxConns: s.MaxConns, ConnsPerAddress: s.MaxConnsPerAddr, NewPlayersPerMinute: s.NewPlayersPerAddr}
	h.archive = record.NewArchive(h.store)
	h.players = &players.Service{Store: h.store, Games: s.games, Background: h.background, Retention: s.Retention}
	rooms := &room.Env{
		Context: ctx, Store: h.store, Archive: h.archive, Games: s.games, Grace: s.Grace, Log: s.Logger, Metrics: h.metrics,
		Name: func(player string) string { return h.players.Name(ctx, player) }, Announce: h.players.Announce, Report: h.report,
	}
	h.archive.Resumable = rooms.Resumable
	var peers directory.Peers
	if h.node != nil {
		rooms.Lease, peers, h.archive.Shared = h.node.Lease(), h.node.Peers(), true
	}
	h.directory = directory.Start(rooms, s.Listed, peers)
	h.players.Changed, h.players.Online = h.directory.Update, h.directory.Online
	h.sessions = &session.Env{
		Context: ctx, Directory: h.directory, Players: h.players, Games: s.games, DefaultGame: s.DefaultGame, Log: s.Logger, Metrics: h.metrics,
		Queue: session.LocalQueue{Directory: h.directory, Players: h.players}, Send: h.directory.Send,
	}
	if h.node == nil {
		return nil
	}
	return h.node.Join(rooms, h.sessions, h.conns.evict)
}

// sweepRegularly first waits, so that start-up takes no longer with a larger store.
func (h *Hub) sweepRegularly(ctx context.Context) {
	every := min(time.Hour, max(time.Second, h.settings.Retention/10))
	for wait := min(time.Minute, every); loop.Pause(ctx, wait); wait = every {
		if h.node != nil && !h.node.Leads() {
			continue
		}
		now := time.Now()
		items, playersErr := h.players.Sweep(ctx, now)
		records, recordsErr := h.archive.Sweep(ctx, now.Add(-h.settings.Retention))
		if err := errors.Join(playersErr, recordsErr); err != nil && ctx.Err() == nil {
			h.settings.Logger.Warn("cannot remove expired items", "error", err)
		} else if items+records > 0 {
			h.settings.Logger.Info("removed expired items", "count", items+records)
		}
	}
}

// Shutdown stops taking players, saves every game exactly as it stands, closes
// the sockets with code 1012, and closes the store. If ctx ends first, it stops
// waiting for the disk and returns ctx's error. It may be called more than once.
func (h *Hub) Shutdown(ctx context.Context) error {
	h.shutdown.Do(func() { go h.stop() })
	select {
	case <-h.stopped:
		return h.stopErr
	case <-ctx.Done():
		go h.background.Stop()
		return ctx.Err()
	}
}

// savesFirstFor is how long sockets wait for a slow disk before they close.
const savesFirstFor = 2500 * time.Millisecond

func (h *Hub) stop() {
	defer close(h.stopped)
	h.conns.refuseNew()
	if h.node != nil {
		h.node.Withdraw()
	}
	h.directory.FreezeRooms()
	// Saves go first: closed clients come straight back, and would take the core from them.
	closeAll := sync.OnceFunc(h.conns.closeAll)
	impatient := time.AfterFunc(savesFirstFor, closeAll)
	h.directory.AwaitRooms()
	if h.node != nil {
		h.node.Leave()
	}
	impatient.Stop()
	closeAll()
	h.conns.wait()
	h.background.Stop()
	h.directory.Close()
	h.stopErr = h.store.Close()
}
