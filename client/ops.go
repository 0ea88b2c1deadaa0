package client

import (
	"context"
	"errors"

	"github.com/throwdown-games/throwdown/client/wire"
)

// change makes a request that alters "me". That view may trail the answer, so it is then asked for afresh.
func (c *Client) change(ctx context.Context, request wire.Request) (wire.Message, error) {
	answer, err := c.request(ctx, request)
	if err == nil {
		_, _ = c.request(ctx, wire.Request{Op: "watch", Topic: wire.TopicMe}) // the change stands, and its patch will come
	}
	return answer, err
}

// SetName renames the player in every view. A name that the server will not take fails with [wire.ErrBadName].
func (c *Client) SetName(ctx context.Context, name string) error {
	_, err := c.change(ctx, wire.Request{Op: "name", Name: &name})
	return err
}

// Forget deletes the player for good. The client then ends with [ErrDenied].
func (c *Client) Forget(ctx context.Context) error {
	_, err := c.request(ctx, wire.Request{Op: "forget"})
	return err
}

// Find returns, by id, up to 20 online players whose names contain text in any letter case.
func (c *Client) Find(ctx context.Context, text string) (map[string]wire.Player, error) {
	answer, err := c.request(ctx, wire.Request{Op: "find", Name: &text})
	return answer.Players, err
}

// Ping makes a round trip to the server. The client needs none to keep its link alive.
func (c *Client) Ping(ctx context.Context) error {
	_, err := c.request(ctx, wire.Request{Op: "ping"})
	return err
}

// Challenge challenges the online player whose id is to, and returns the challenge's id.
// An empty game or nil options mean the defaults. Once it is accepted, the match is among the rooms of [Client.Me].
func (c *Client) Challenge(ctx context.Context, to, game string, options map[string]int) (id string, err error) {
	answer, err := c.change(ctx, wire.Request{Op: "challenge", To: &to, Game: game, Options: options})
	return answer.Challenge, err
}

// Invite makes a challenge that anyone who has its id can accept, until the seats are full.
// In a browser, the server's page /join/{id} does so. For a game with [wire.Game.MinSeats], use [Client.Host].
func (c *Client) Invite(ctx context.Context, game string, options map[string]int) (id string, err error) {
	answer, err := c.change(ctx, wire.Request{Op: "challenge", Game: game, Options: options})
	return answer.Challenge, err
}

// Host makes a room of a game that has [wire.Game.MinSeats], with the player as its host. Others come in
// by accepting the invite, for as long as the room is in use. [Watch] the room, and then [Room.Start] it.
func (c *Client) Host(ctx context.Context, game string, options map[string]int) (room, invite string, err error) {
	answer, err := c.change(ctx, wire.Request{Op: "challenge", Game: game, Options: options})
	if err == nil && answer.Topic == "" {
		refusal := wire.ErrBadRequest.Errorf("The game %q has no rooms with a host. Use Invite.", game)
		return "", "", errors.Join(refusal, c.Decline(ctx, answer.Challenge))
	}
	return answer.Topic, answer.Challenge, err
}

// Peek returns the terms of a challenge or an invite, without its To, and what has become of it.
func (c *Client) Peek(ctx context.Context, id string) (wire.Challenge, wire.ChallengeStatus, error) {
	answer, err := c.request(ctx, wire.Request{Op: "peek", Challenge: id})
	return wire.Challenge{Game: answer.Game, Options: answer.Options, From: answer.From}, answer.Status, err
}

// Accept takes a seat and returns the id of the match's room. [Watch] it once it
// is among the rooms of [Client.Me]: at once in a game for two or a room with a host, and otherwise when the seats are full.
func (c *Client) Accept(ctx context.Context, id string) (room string, err error) {
	answer, err := c.change(ctx, wire.Request{Op: "accept", Challenge: id})
	return answer.Topic, err
}

// Decline turns down a challenge to the player, or withdraws one of their own.
func (c *Client) Decline(ctx context.Context, id string) error {
	_, err := c.change(ctx, wire.Request{Op: "decline", Challenge: id})
	return err
}

// Queue asks for a quick match against anyone, and returns without waiting for it: the match
// will be among the rooms of [Client.Me]. Losing the link can end the wait, as [wire.Me.Queue] then shows.
// A match from a challenge does not end it: a player who plays one match at a time should then call [Client.Unqueue].
func (c *Client) Queue(ctx context.Context, game string) error {
	_, err := c.change(ctx, wire.Request{Op: "queue", Game: game})
	return err
}

// Unqueue stops waiting for a quick match, if the player was.
func (c *Client) Unqueue(ctx context.Context) error {
	_, err := c.change(ctx, wire.Request{Op: "unqueue"})
	return err
}

// Leave gives up a match, or dismisses a finished one, for good. The room's feeds end with [ErrGone].
func (c *Client) Leave(ctx context.Context, room string) error {
	if _, err := c.change(ctx, wire.Request{Op: "leave", Topic: room}); err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if t := c.topics[room]; t != nil {
		c.drop(t, ErrGone)
	}
	return nil
}
