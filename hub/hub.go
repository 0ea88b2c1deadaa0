// Package hub is the Throwdown server as a library: an [http.Handler] that
// hosts games for browsers and bots, and keeps them in a store.
package hub

import (
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"sync"
	"time"

	"github.com/throwdown-games/throwdown/hub/internal/backend"
	"github.com/throwdown-games/throwdown/hub/internal/backlog"
	"github.com/throwdown-games/throwdown/hub/internal/delivery"
	"github.com/throwdown-games/throwdown/hub/internal/devicelink"
	"github.com/throwdown-games/throwdown/hub/internal/directory"
	"github.com/throwdown-games/throwdown/hub/internal/gate"
	"github.com/throwdown-games/throwdown/hub/internal/identity"
	"github.com/throwdown-games/throwdown/hub/internal/ids"
	"github.com/throwdown-games/throwdown/hub/internal/loop"
	"github.com/throwdown-games/throwdown/hub/internal/matchmaking"
	"github.com/throwdown-games/throwdown/hub/internal/metrics"
	"github.com/throwdown-games/throwdown/hub/internal/moderation"
	"github.com/throwdown-games/throwdown/hub/internal/names"
	"github.com/throwdown-games/throwdown/hub/internal/players"
	"github.com/throwdown-games/throwdown/hub/internal/record"
	"github.com/throwdown-games/throwdown/hub/internal/registry"
	"github.com/throwdown-games/throwdown/hub/internal/room"
	"github.com/throwdown-games/throwdown/hub/internal/room/core"
	"github.com/throwdown-games/throwdown/hub/internal/session"
	"github.com/throwdown-games/throwdown/hub/internal/site"
	"github.com/throwdown-games/throwdown/hub/internal/store"
	"github.com/throwdown-games/throwdown/hub/internal/topic"
	"github.com/throwdown-games/throwdown/hub/internal/tournament"
)

// Hub is a running game server. It is safe for concurrent use.
type Hub struct {
	settings   *settings
	metrics    *metrics.Set
	background *loop.Group
	pool       *loop.Pool
	backend    backend.Backend
	store      *store.Monitor
	topics     *topic.Kinds

	archive     *record.Archive
	deviceLinks devicelink.Links
	players     *players.Service
	directory   *directory.Directory
	matchmaking *matchmaking.Service
	queue       *matchmaking.Queue
	moderation  *moderation.Service
	rooms       *registry.Registry
	tournaments *tournament.Service
	deliveries  *delivery.Service // nil without Config.Deliver
	sessions    *session.Env

	cookies *identity.Cookies
	caps    *gate.Caps
	site    *site.Site
	routes  http.Handler
	admin   http.Handler
	conns   connections

	shutdown sync.Once
	stopped  chan struct{}
	stopErr  error
}

// New opens the store and starts a hub, which runs until [Hub.Shutdown].
func New(config Config) (_ *Hub, err error) {
	h := &Hub{metrics: metrics.New(), background: loop.NewGroup(), topics: &topic.Kinds{}, stopped: make(chan struct{})}
	h.settings, err = config.resolve()
	if err != nil {
		return nil, err
	}
	s := h.settings
	h.site, err = site.New(s.games, s.Prefix, s.PublicURL)
	if err != nil {
		return nil, err
	}
	h.site.Framers = s.AllowOrigins
	h.backend, err = s.Cluster.Connect(s.Logger, h.metrics)
	if err != nil {
		return nil, err
	}
	h.cookies, err = identity.Load(h.background.Context(), h.backend.Store())
	if err != nil {
		return nil, errors.Join(err, h.backend.Close())
	}
	h.caps = &gate.Caps{MaxConns: s.MaxConns, ConnsPerAddress: s.MaxConnsPerAddr, NewPlayersPerMinute: s.NewPlayersPerAddr}
	if err := h.start(); err != nil {
		h.stop()
		return nil, err
	}
	h.routes = h.newRoutes()
	return h, nil
}

// start builds each part from those before it.
func (h *Hub) start() error {
	s, ctx, topics := h.settings, h.background.Context(), h.topics
	h.pool = loop.NewPool()
	h.store = &store.Monitor{Store: h.backend.Store(), Log: s.Logger, Metrics: h.metrics, Background: h.background}
	unsaved := backlog.New()
	h.metrics.Gauge("oldest_unsaved_seconds", "The age of the oldest change that must be kept and is not saved yet.", func() float64 { return unsaved.Oldest().Seconds() })
	h.archive = record.NewArchive(h.store, h.backend.Lag())
	h.players = players.Start(h.store, h.backend, h.background, s.Retention, names.NewPolicy(s.GeneratedNames, s.RefusedWords))
	h.deviceLinks = devicelink.Links{Store: h.store}
	h.directory = directory.Start(directory.Env{
		Context: ctx, Presence: h.backend, Players: h.players, Games: s.games, Listed: s.Listed, Pool: h.pool, Metrics: h.metrics,
	}, topics)
	h.matchmaking = &matchmaking.Service{Store: h.store, Backend: h.backend, Players: h.players, Games: s.games, Topics: topics, Background: h.background, Retention: s.Retention}
	h.queue = matchmaking.NewQueue(h.matchmaking, h.directory)
	rooms := &room.Env{
		Context: ctx, Config: core.Config{Grace: s.Grace, Random: rand.Reader}, Games: s.games, Store: h.store, Archive: h.archive,
		Backlog: unsaved, Players: h.players, Lease: h.backend, Topics: topics, Lobby: h.directory, Results: results{h}, Pool: h.pool, Log: s.Logger, Metrics: h.metrics,
	}
	h.tournaments = &tournament.Service{
		Store: h.store, Games: s.games, Lease: h.backend, Players: h.players, Matchmaking: h.matchmaking, Topics: topics,
		Background: h.background, Pool: h.pool, Log: s.Logger,
	}
	h.rooms = registry.New(func(id string) registry.Kind {
		if tournament.IsID(id) {
			return h.tournaments
		}
		return rooms
	})
	h.moderation = &moderation.Service{
		Store: h.store, Backend: h.backend, Players: h.players, Directory: h.directory, Matchmaking: h.matchmaking, Queue: h.queue,
		Archive: h.archive, Topics: topics, Log: s.Logger,
	}
	h.sessions = &session.Env{
		Context: ctx, Directory: h.directory, Players: h.players, Matchmaking: h.matchmaking, Queue: h.queue, Tournaments: h.tournaments, Topics: topics,
		Moderation: h.moderation, Backlog: unsaved, Games: s.games, DefaultGame: s.DefaultGame, Log: s.Logger, Metrics: h.metrics,
		Histories: &record.Histories{Archive: h.archive, Retention: s.Retention, Names: h.players},
	}
	if s.Allow != nil {
		h.sessions.Guard = access{h}
	}
	h.prepareDeliveries()
	allRooms, err := h.backend.Join(h.rooms, events{h})
	if err != nil {
		return err
	}
	topics.Register(ids.Valid, allRooms)
	h.admin, err = h.newAdmin(unsaved)
	if err != nil {
		return err
	}
	h.background.Go(func(ctx context.Context) { unsaved.Report(ctx, s.Logger) })
	h.moderation.Start(h.background)
	if h.deliveries != nil {
		h.deliveries.Start(h.background)
	}
	h.background.Go(h.queue.Tend)
	h.background.Go(h.sweepRegularly)
	h.background.Go(h.backfillHistories)
	return nil
}

// events implements [backend.Events].
type events struct{ *Hub }

func (e events) PresenceChanged() { e.directory.PresenceChanged() }
func (e events) CutOff()          { e.conns.evict() }

func (e events) MessagesLost() {
	e.players.Missed()
	e.moderation.Missed()
	if e.deliveries != nil {
		e.deliveries.Rescan()
	}
}

func (e events) ScratchChanged(key string, value []byte, rev store.Rev) {
	e.queue.Watched(e.background.Context(), key, value, rev)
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
	h.backend.Withdraw()
	h.rooms.Freeze()
	// Saves go first: closed clients come straight back, and would take the core from them.
	closeAll := sync.OnceFunc(h.conns.closeAll)
	impatient := time.AfterFunc(savesFirstFor, closeAll)
	h.rooms.Wait()
	h.backend.Leave()
	impatient.Stop()
	closeAll()
	h.conns.wait()
	h.background.Stop()
	h.stopErr = h.backend.Close()
	h.directory.Close()
	h.pool.Close()
	h.site.Wait()
}
