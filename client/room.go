package client

import (
	"context"
	"encoding/json"

	"github.com/throwdown-games/throwdown/client/wire"
)

// Room is a feed of one room, and the way to play in it. S is the type of the
// game's own view, such as tetris.View or rpsls.View; [json.RawMessage] fits any game.
type Room[S any] struct {
	*Feed[wire.Room[S]]
}

// Open watches the player's solo room of a game, and makes it the first time. It waits as [Watch] does.
func Open[S any](ctx context.Context, c *Client, game string) (*Room[S], error) {
	answer, err := insist(ctx, c.change, wire.Request{Op: "open", Game: game})
	if err != nil {
		return nil, err
	}
	return Watch[S](ctx, c, answer.Topic)
}

// Watch watches a room by its id: from the player's seat if they have one, and otherwise as a spectator.
// While the answer is [wire.ErrUnavailable], as when a node of a cluster has died, it asks again for 15 seconds.
func Watch[S any](ctx context.Context, c *Client, room string) (*Room[S], error) {
	if room == wire.TopicMe || room == wire.TopicLobby {
		return nil, wire.ErrNotFound.Errorf("The topic %q is not a room.", room)
	}
	feed, err := subscribe[wire.Room[S]](ctx, c, room)
	if err != nil {
		return nil, err
	}
	return &Room[S]{feed}, nil
}

// ID returns the room's id, which stays the same from one game to the next.
func (r *Room[S]) ID() string { return r.topic.name }

// Start begins a new game in a room that is ready or over. In a match it offers
// a rematch, which begins when everyone has offered.
func (r *Room[S]) Start(ctx context.Context) error { return r.play(ctx, wire.Request{Op: "start"}) }

// Restart begins a new game in a solo room, whatever its status.
func (r *Room[S]) Restart(ctx context.Context) error { return r.play(ctx, wire.Request{Op: "restart"}) }

// Act makes a move. args is nil, or encodes to the JSON object that the move needs, as map[string]int{"round": 1} does.
func (r *Room[S]) Act(ctx context.Context, move string, args any) error {
	request := wire.Request{Op: "act", Move: move}
	encoded, err := json.Marshal(args)
	if err != nil {
		return wire.ErrBadRequest.Errorf("The move's args are not JSON: %v.", err)
	}
	if string(encoded) != "null" {
		request.Args = encoded
	}
	return r.play(ctx, request)
}

func (r *Room[S]) play(ctx context.Context, request wire.Request) error {
	if err := r.Err(); err != nil {
		return err
	}
	request.Topic = r.ID()
	_, err := r.client.request(ctx, request)
	return err
}

// Fairness says whether the computer kept to its commit in the last round of "rpsls" or "rps".
// Every round is checked as it arrives, however slowly the feed is read.
func (r *Room[S]) Fairness() Fairness {
	r.client.mu.Lock()
	defer r.client.mu.Unlock()
	return r.topic.audit.verdict
}
