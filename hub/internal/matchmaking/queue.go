package matchmaking

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/hub/internal/directory"
	"github.com/throwdown-games/throwdown/hub/internal/ids"
	"github.com/throwdown-games/throwdown/hub/internal/loop"
	"github.com/throwdown-games/throwdown/hub/internal/room/core"
	"github.com/throwdown-games/throwdown/hub/internal/store"
)

// Queue is quick match: one small document, changed by compare-and-set, of which every node has a copy.
// Join and Leave return once the player's "me" shows their effect.
type Queue struct {
	service   *Service
	directory *directory.Directory
	writing   chan struct{} // has one place, so that a node's own writes do not conflict
	changed   chan struct{}

	mu     sync.Mutex
	copy   places
	copied store.Rev
}

// NewQueue returns a queue, for which the caller runs Tend.
func NewQueue(s *Service, d *directory.Directory) *Queue {
	return &Queue{service: s, directory: d, writing: make(chan struct{}, 1), changed: make(chan struct{}, 1)}
}

// Join puts a player in the queue for a game, and out of any other, and makes the match if that fills the seats.
func (q *Queue) Join(ctx context.Context, player string, game engine.Game) error {
	return q.pair(ctx, game, func(p *places) error {
		return p.join(player, game.Info().Name, time.Now(), func(other string) bool { return q.eligible(ctx, other) })
	})
}

// pair makes a change, and then a match of a game if one is due.
func (q *Queue) pair(ctx context.Context, game engine.Game, change func(*places) error) error {
	roomID := ids.New()
	joined, err := q.update(ctx, func(p *places) error {
		err := change(p)
		if err == nil {
			p.pair(game, roomID, time.Now())
		}
		return err
	})
	if err != nil {
		return err
	}
	return q.seat(ctx, roomID, joined.groups()[roomID])
}

// Leave stops a player's wait for a game or, if game is empty, for any.
func (q *Queue) Leave(ctx context.Context, player, game string) error {
	_, err := q.update(ctx, func(p *places) error { return p.leave(player, game) })
	return err
}

// Disconnected ends a player's wait, unless they have another connection.
func (q *Queue) Disconnected(ctx context.Context, player string) {
	if q.current().find(player) >= 0 {
		q.prune(ctx)
	}
}

// Watched takes a value that another node has written, which may be the queue.
func (q *Queue) Watched(ctx context.Context, key string, value []byte, rev store.Rev) {
	if written, err := queues.Decode(value); err == nil && key == queues.Key(queueID) {
		q.show(ctx, written, rev)
	}
}

// Tend pairs those who have waited long enough, and finishes what a failed write or a dead node has left undone, until ctx ends.
func (q *Queue) Tend(ctx context.Context) {
	for loop.Await(ctx, q.changed) {
		var before map[string][]place
		for len(q.current().Places) > 0 && loop.Pause(ctx, time.Second) {
			q.prune(ctx)
			for _, game := range q.service.Games {
				if q.current().due(game, time.Now()) != nil {
					_ = q.pair(ctx, game, func(*places) error { return nil }) // tried again in a second
				}
			}
			groups := q.current().groups()
			for roomID := range before {
				_ = q.seat(ctx, roomID, groups[roomID]) // tried again in a second
			}
			before = groups
		}
	}
}

func (q *Queue) current() places {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.copy
}

func (q *Queue) update(ctx context.Context, change func(*places) error) (*places, error) {
	select {
	case q.writing <- struct{}{}:
		defer func() { <-q.writing }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	written, rev, err := queues.Update(ctx, q.service.Backend.Scratch(), queueID, change)
	if err == nil {
		q.show(ctx, written, rev)
	}
	return written, err
}

func (q *Queue) show(ctx context.Context, written *places, rev store.Rev) {
	for _, p := range q.current().Places {
		if p.Room != "" && written.find(p.Player) < 0 && q.service.Backend.Find(p.Player).Here > 0 {
			_ = q.service.Players.Refresh(ctx, p.Player) // so that their wait does not end before their match appears
		}
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	if rev <= q.copied {
		return
	}
	q.copy, q.copied = *written, rev
	games := map[string]string{}
	for _, p := range written.Places {
		games[p.Player] = p.Game
	}
	q.directory.ShowQueue(games)
	loop.Signal(q.changed)
}

// seat makes a group's match, and then ends its wait. Any node that has the game may, and more than once.
func (q *Queue) seat(ctx context.Context, roomID string, group []place) error {
	if len(group) == 0 || q.service.Games[group[0].Game] == nil {
		return nil
	}
	plan := core.Plan{Game: q.service.Games[group[0].Game]}
	plan.Options, _ = plan.Game.Info().Resolve(nil) // the defaults cannot be refused
	for _, p := range group {
		plan.Players = append(plan.Players, p.Player)
	}
	if info := plan.Game.Info(); len(group) < cmp.Or(info.MinSeats, info.Seats) {
		plan.Bots = min(info.Seats, max(botTable, cmp.Or(info.MinSeats, info.Seats))) - len(group)
	}
	startErr := q.service.StartMatch(ctx, roomID, plan)
	if startErr != nil && !errors.Is(startErr, store.ErrDamaged) {
		return startErr
	}
	_, err := q.update(ctx, func(all *places) error { return all.remove(func(p place) bool { return p.Room == roomID }) })
	return errors.Join(startErr, err)
}

func (q *Queue) eligible(ctx context.Context, player string) bool {
	return !q.service.Backend.Find(player).Full && q.service.Players.Online(ctx, player)
}

// prune takes out those who have gone offline or have too many matches.
func (q *Queue) prune(ctx context.Context) {
	stale := func(p place) bool { return p.Room == "" && !q.eligible(ctx, p.Player) }
	if slices.ContainsFunc(q.current().Places, stale) {
		_, _ = q.update(ctx, func(all *places) error { return all.remove(stale) }) // Tend tries again
	}
}
