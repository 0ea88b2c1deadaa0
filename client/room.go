package client

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"

	"github.com/throwdown-games/throwdown/client/wire"
)

// Room is a feed of one room, and the way to play in it. S is the type of the
// game's own view, such as tetris.View, battle.View or rpsls.View; [json.RawMessage] fits any game.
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

// Start begins a new game in a room that is ready or over, which only its host may do if it has one. In another
// match it offers a rematch, which begins when everyone has offered. Keep the room open, or the offer lapses.
func (r *Room[S]) Start(ctx context.Context) error { return r.play(ctx, wire.Request{Op: "start"}) }

// Withdraw takes back an offer of a rematch. Closing the room does too.
func (r *Room[S]) Withdraw(ctx context.Context) error {
	return r.play(ctx, wire.Request{Op: "withdraw"})
}

// Restart begins a new game in a solo room, whatever its status.
func (r *Room[S]) Restart(ctx context.Context) error { return r.play(ctx, wire.Request{Op: "restart"}) }

// Act makes a move. args is nil, or encodes to the JSON object that the move needs, as map[string]int{"round": 1} does.
func (r *Room[S]) Act(ctx context.Context, move string, args any) error {
	request, err := r.acting(move, args)
	if err != nil {
		return err
	}
	return r.play(ctx, request)
}

// Send is [Room.Act] for a fast game: it waits for nothing, and reports no refusal by the server.
// A view includes the move, unless that was refused or lost with the link, once its Ack has reached seq.
func (r *Room[S]) Send(move string, args any) (seq int64, err error) {
	request, err := r.acting(move, args)
	if err := cmp.Or(r.Err(), err); err != nil {
		return 0, err
	}
	c := r.client
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.link == nil {
		return 0, c.whyDown()
	}
	request.Seq = r.topic.lastMove + 1
	if err := c.link.enqueue(request); err != nil {
		return 0, err
	}
	r.topic.lastMove = request.Seq
	return request.Seq, nil
}

func (r *Room[S]) acting(move string, args any) (wire.Request, error) {
	request := wire.Request{Op: "act", Topic: r.ID(), Move: move}
	encoded, err := json.Marshal(args)
	if err != nil {
		return request, wire.ErrBadRequest.Errorf("The move's args are not JSON: %v.", err)
	}
	if string(encoded) != "null" {
		request.Args = encoded
	}
	return request, nil
}

// Events returns the game's one-off values that have come since the last call, in order, up to the newest 1,024.
// It does not wait. They wake [Feed.Next] as a change to the view does, and are not skipped when views are.
func (r *Room[S]) Events() (events []json.RawMessage) {
	r.client.mu.Lock()
	defer r.client.mu.Unlock()
	t := r.topic
	for _, event := range t.events[max(0, len(t.events)-(t.heard-r.taken)):] {
		events = append(events, bytes.Clone(event))
	}
	r.taken = t.heard
	return events
}

// AddBot seats a computer player. Only the room's host may.
func (r *Room[S]) AddBot(ctx context.Context) error { return r.play(ctx, wire.Request{Op: "add_bot"}) }

// Kick removes the player or bot that has this id, for good. Only the room's host may.
func (r *Room[S]) Kick(ctx context.Context, player string) error {
	return r.play(ctx, wire.Request{Op: "kick", Player: player})
}

func (r *Room[S]) play(ctx context.Context, request wire.Request) error {
	return r.ask(ctx, r.client.request, request)
}

// Fairness says whether the computer kept to its commit in the last round of "rpsls" or "rps".
// Every round is checked as it arrives, however slowly the feed is read.
func (r *Room[S]) Fairness() Fairness {
	r.client.mu.Lock()
	defer r.client.mu.Unlock()
	return r.topic.audit.verdict
}
