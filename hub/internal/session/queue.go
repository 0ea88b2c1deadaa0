package session

import (
	"context"

	"github.com/throwdown-games/throwdown/hub/internal/directory"
	"github.com/throwdown-games/throwdown/hub/internal/ids"
	"github.com/throwdown-games/throwdown/hub/internal/players"
	"github.com/throwdown-games/throwdown/hub/internal/room"
)

// Queue is quick match. Its methods return once the member's "me" shows their effect.
type Queue interface {
	// Join puts a member in the queue for a plan's game, and out of any other, and makes the match if that fills the seats.
	Join(ctx context.Context, m *directory.Member, plan room.Plan) error
	// Leave stops a member's wait for a game or, if game is empty, for any.
	Leave(ctx context.Context, m *directory.Member, game string) error
}

// LocalQueue is the Queue of one machine, which the hub goroutine keeps.
type LocalQueue struct {
	Directory *directory.Directory
	Players   *players.Service
}

// Join implements [Queue].
func (q LocalQueue) Join(ctx context.Context, m *directory.Member, plan room.Plan) error {
	info := plan.Game.Info()
	group, err := q.Directory.Enqueue(m, info.Name, info.Seats)
	if group == nil {
		return err
	}
	group, err = q.seat(ctx, group, plan)
	for group != nil { // others came meanwhile, and their views tell them how it goes
		group, _ = q.seat(ctx, group, plan)
	}
	return err
}

// seat makes the match of a group from the queue, and returns the next group if its failure made one.
func (q LocalQueue) seat(ctx context.Context, group []*directory.Member, plan room.Plan) ([]*directory.Member, error) {
	plan.ID = ids.New()
	for _, member := range group {
		plan.Players = append(plan.Players, member.ID)
	}
	made, err := q.Players.StartMatch(ctx, plan)
	return q.Directory.Matched(group, plan.Game.Info().Name, made), err
}

// Leave implements [Queue].
func (q LocalQueue) Leave(_ context.Context, m *directory.Member, game string) error {
	return q.Directory.Dequeue(m, game)
}
