// Package queue is quick match across a cluster: one small document, changed
// by compare-and-set, which every node watches.
package queue

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/throwdown-games/throwdown/hub/internal/directory"
	"github.com/throwdown-games/throwdown/hub/internal/ids"
	"github.com/throwdown-games/throwdown/hub/internal/loop"
	"github.com/throwdown-games/throwdown/hub/internal/players"
	"github.com/throwdown-games/throwdown/hub/internal/room"
	"github.com/throwdown-games/throwdown/hub/internal/store"
)

// Queue implements [session.Queue].
type Queue struct {
	store     store.Store
	players   *players.Service
	directory *directory.Directory
	eligible  func(player string) bool
	writing   chan struct{} // has one place, so that a node's own writes do not conflict

	mu  sync.Mutex
	doc document
	rev store.Rev
}

// New returns the queue in a store. Eligible, which may wait, reports whether a player is online and has room for a match.
func New(s store.Store, p *players.Service, d *directory.Directory, eligible func(player string) bool) *Queue {
	return &Queue{store: s, players: p, directory: d, eligible: eligible, writing: make(chan struct{}, 1)}
}

// Queued returns the game that a player waits for, if any.
func (q *Queue) Queued(player string) string {
	q.mu.Lock()
	defer q.mu.Unlock()
	if at := q.doc.find(player); at >= 0 {
		return q.doc.Places[at].Game
	}
	return ""
}

// Watched takes a value of the bucket that may be the queue's.
func (q *Queue) Watched(ctx context.Context, key string, value []byte, rev store.Rev) {
	if doc, err := documents.Decode(value); err == nil && key == documents.Key(documentID) {
		q.show(ctx, doc, rev)
	}
}

func (q *Queue) show(ctx context.Context, doc *document, rev store.Rev) {
	for _, p := range q.current().Places {
		if p.Room != "" && doc.find(p.Player) < 0 && q.directory.Online(p.Player) {
			_ = q.players.Reread(ctx, p.Player) // so that their wait does not end before their match appears
		}
	}
	q.mu.Lock()
	var affected []string
	for _, p := range slices.Concat(q.doc.Places, doc.Places) {
		affected = append(affected, p.Player)
	}
	if rev > q.rev {
		q.doc, q.rev = *doc, rev
	}
	q.mu.Unlock()
	q.directory.QueueChanged(affected)
}

func (q *Queue) update(ctx context.Context, change func(*document) error) (*document, error) {
	select {
	case q.writing <- struct{}{}:
		defer func() { <-q.writing }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	doc, rev, err := documents.Update(ctx, q.store, documentID, change)
	if err == nil {
		q.show(ctx, doc, rev)
	}
	return doc, err
}

// Join implements [session.Queue].
func (q *Queue) Join(ctx context.Context, m *directory.Member, plan room.Plan) error {
	info, roomID := plan.Game.Info(), ids.New()
	doc, err := q.update(ctx, func(doc *document) error { return doc.join(m.ID, info, roomID, q.eligible) })
	if err != nil {
		return err
	}
	if group := doc.groups()[roomID]; group != nil {
		return q.seat(ctx, roomID, group)
	}
	return nil
}

// Leave implements [session.Queue].
func (q *Queue) Leave(ctx context.Context, m *directory.Member, game string) error {
	_, err := q.update(ctx, func(doc *document) error { return doc.leave(m.ID, game) })
	return err
}

// seat makes a group's match, and then ends its wait. Any node may, and more than once.
func (q *Queue) seat(ctx context.Context, roomID string, group []place) error {
	game, hosted := q.players.Games[group[0].Game]
	if !hosted {
		return nil // it is for a node that has the game
	}
	plan := room.Plan{ID: roomID, Game: game}
	plan.Options, _ = game.Info().Resolve(nil) // the defaults cannot be refused
	for _, p := range group {
		plan.Players = append(plan.Players, p.Player)
	}
	if _, err := q.players.StartMatch(ctx, plan); err != nil {
		return err
	}
	_, err := q.update(ctx, func(doc *document) error { return doc.remove(func(p place) bool { return p.Room == roomID }) })
	return err
}

// Prune takes out those who have gone offline or have too many matches.
func (q *Queue) Prune(ctx context.Context) {
	stale := func(p place) bool { return p.Room == "" && !q.eligible(p.Player) }
	if slices.ContainsFunc(q.current().Places, stale) {
		_, _ = q.update(ctx, func(doc *document) error { return doc.remove(stale) }) // Tend tries again
	}
}

func (q *Queue) current() document {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.doc
}

// Tend finishes what a failed write or a dead node has left undone, until ctx ends.
func (q *Queue) Tend(ctx context.Context) {
	var before map[string][]place
	for loop.Pause(ctx, time.Second) {
		q.Prune(ctx)
		groups := q.current().groups()
		for roomID := range before {
			if group := groups[roomID]; group != nil {
				_ = q.seat(ctx, roomID, group) // tried again in a second
			}
		}
		before = groups
	}
}
