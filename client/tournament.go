package client

import (
	"context"
	"time"

	"github.com/throwdown-games/throwdown/client/wire"
)

// Tournament is a feed of one tournament, and the way to play in it or run it. A player who has entered
// is paired while the feed is open. Each match appears among the rooms of [Client.Me], for them to [Watch].
type Tournament struct {
	*Feed[wire.Tournament]
}

// HostTournament makes a tournament and watches it. Its view has the code by which others find it.
// The length counts in whole seconds, and nil options mean the defaults. The host plays only if they enter.
func (c *Client) HostTournament(ctx context.Context, game, title string, length time.Duration, options map[string]int) (*Tournament, error) {
	answer, err := c.change(ctx, wire.Request{Op: "host", Game: game, Title: title, Seconds: int(length / time.Second), Options: options})
	if err != nil {
		return nil, err
	}
	return c.WatchTournament(ctx, answer.Topic)
}

// FindTournament watches a tournament by its code, in which letter case, spaces and hyphens do not matter. It does not enter it.
func (c *Client) FindTournament(ctx context.Context, code string) (*Tournament, error) {
	answer, err := insist(ctx, c.request, wire.Request{Op: "peek", Code: code})
	if err != nil {
		return nil, err
	}
	return c.WatchTournament(ctx, answer.Topic)
}

// WatchTournament watches a tournament by its id, and waits as [Watch] does. It does not enter it.
func (c *Client) WatchTournament(ctx context.Context, id string) (*Tournament, error) {
	otherKind := wire.ErrNotFound.Errorf("The topic %q is not a tournament.", id)
	if id == wire.TopicMe || id == wire.TopicLobby {
		return nil, otherKind
	}
	feed, err := subscribe[wire.Tournament](ctx, c, id)
	if err != nil {
		return nil, err
	}
	if feed.View().Code == "" {
		feed.Close()
		return nil, otherKind
	}
	return &Tournament{feed}, nil
}

// ID returns the tournament's id.
func (t *Tournament) ID() string { return t.topic.name }

// Enter joins the tournament, also after its start, or comes back from a break.
// It fails with [wire.ErrNotAllowed] if the tournament is over or full, or the host has removed the player.
func (t *Tournament) Enter(ctx context.Context) error {
	return t.ask(ctx, t.client.change, wire.Request{Op: "enter"})
}

// TakeBreak stops the player being paired until they enter again. They keep their points, and a match that is under way goes on.
func (t *Tournament) TakeBreak(ctx context.Context) error {
	return t.ask(ctx, t.client.request, wire.Request{Op: "leave"})
}

// Start starts the clock. Only the host may.
func (t *Tournament) Start(ctx context.Context) error {
	return t.ask(ctx, t.client.request, wire.Request{Op: "start"})
}

// Finish ends the tournament early. Matches that are under way get their overtime, unless it is called again. Only the host may.
func (t *Tournament) Finish(ctx context.Context) error {
	return t.ask(ctx, t.client.request, wire.Request{Op: "finish"})
}

// Kick removes the player who has this id, for good. They forfeit their match and leave the standings. Only the host may.
func (t *Tournament) Kick(ctx context.Context, player string) error {
	return t.ask(ctx, t.client.request, wire.Request{Op: "kick", Player: player})
}

// ResetName gives the player who has this id their generated name, which the tournament shows from then on. Only the host may.
func (t *Tournament) ResetName(ctx context.Context, player string) error {
	return t.ask(ctx, t.client.request, wire.Request{Op: "reset_name", Player: player})
}
