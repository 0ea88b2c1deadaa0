// Package bots is players that keep a server lively: each plays Tetris for anyone
// to watch and takes on whoever challenges it, and some play Battle. Or they fill a tournament.
package bots

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/throwdown-games/throwdown/client"
	"github.com/throwdown-games/throwdown/client/wire"
)

// retryTime is the pause after a request that failed, as all do while the link is down.
const retryTime = time.Second

var names = []string{"Bolt", "Cog", "Dynamo", "Fuse", "Gasket", "Gizmo", "Piston", "Ratchet", "Relay", "Rivet", "Servo", "Widget"}

// Bot is a player who is connected.
type Bot struct {
	*client.Client
	name string
	// namedID is the player who was given that name. An operator may have changed it since.
	namedID string
	// pace is the bot's usual time between two key presses.
	pace time.Duration
}

// Join connects the n-th bot, counting from 0, as a new player.
func Join(ctx context.Context, url string, n int) (*Bot, error) {
	c, err := client.Dial(ctx, url, &client.Options{Bot: true})
	if err != nil {
		return nil, err
	}
	b := &Bot{Client: c, name: names[n%len(names)], pace: time.Duration(90+n%len(names)*10) * time.Millisecond}
	if n >= len(names) {
		b.name = fmt.Sprint(b.name, " ", n/len(names)+1)
	}
	if err := b.introduce(ctx); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return b, nil
}

// introduce gives the bot its name, if the server lets it have that one.
func (b *Bot) introduce(ctx context.Context) error {
	id, err := b.ID(), b.SetName(ctx, b.name)
	if err != nil && !errors.Is(err, wire.ErrNotAllowed) && !errors.Is(err, wire.ErrBadName) {
		return err
	}
	b.namedID = id
	return nil
}

// Play plays until ctx ends, and then closes the bot. It returns an error only if the server has dismissed it.
func (b *Bot) Play(ctx context.Context) error {
	ctx, stop := context.WithCancel(ctx)
	var games sync.WaitGroup
	games.Go(func() { persist(ctx, b.playTetris) })

	me, matches := b.Me(), map[string]context.CancelFunc{}
	for view := range me.All(ctx) {
		if view.ID != b.namedID { // a server with a new store has made it a new player
			_ = b.introduce(ctx)
		}
		b.answer(ctx, view)
		b.attend(ctx, view, matches, &games)
	}
	err := me.Err()
	stop()
	games.Wait()
	return b.finish(err)
}

// finish closes the bot, and says in an error which bot it is.
func (b *Bot) finish(err error) error {
	if err := errors.Join(err, b.Close()); err != nil {
		return fmt.Errorf("%s: %w", b.name, err)
	}
	return nil
}

// answer accepts the challenges that it can, and declines the rest so that nobody waits in vain.
func (b *Bot) answer(ctx context.Context, me wire.Me) {
	for id, challenge := range me.Challenges {
		if takesOn(challenge.Game) {
			if _, err := b.Accept(ctx, id); err == nil || errors.Is(err, client.ErrOffline) {
				continue
			}
		}
		_ = b.Decline(ctx, id) // it may have been withdrawn
	}
}

// attend keeps one goroutine at each of the bot's matches, finished ones too, in case of a rematch.
func (b *Bot) attend(ctx context.Context, me wire.Me, matches map[string]context.CancelFunc, games *sync.WaitGroup) {
	for id, stop := range matches {
		if _, seated := me.Rooms[id]; !seated {
			stop()
			delete(matches, id)
		}
	}
	for id, room := range me.Rooms {
		if matches[id] == nil && takesOn(room.Game) {
			ctx, stop := context.WithCancel(ctx)
			matches[id] = stop
			games.Go(func() { persist(ctx, func(ctx context.Context) error { return b.playMatch(ctx, id, room.Game) }) })
		}
	}
}

// persist calls play until it succeeds or ctx ends.
func persist(ctx context.Context, play func(context.Context) error) {
	for play(ctx) != nil && ctx.Err() == nil {
		pause(ctx, retryTime)
	}
}

// pause waits for about d, give or take a third, or until ctx ends.
func pause(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d*2/3 + rand.N(d*2/3)): //nolint:gosec // jitter is no secret
	}
}
