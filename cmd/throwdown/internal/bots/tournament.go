package bots

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"sync"

	"github.com/throwdown-games/throwdown/client"
	"github.com/throwdown-games/throwdown/client/wire"
)

// Entrant is a bot that has entered a tournament.
type Entrant struct {
	bot        *Bot
	tournament *client.Tournament
}

// Enter connects the n-th bot as [Join] does, and enters it in the tournament that has this code.
func Enter(ctx context.Context, url string, n int, code string) (*Entrant, error) {
	b, err := Join(ctx, url, n)
	if err != nil {
		return nil, err
	}
	t, err := b.FindTournament(ctx, code)
	if err == nil && !takesOn(t.View().Game) {
		err = fmt.Errorf("the bots do not play %q", t.View().Game)
	}
	if err == nil {
		err = t.Enter(ctx)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("cannot enter %q: %w", code, err), b.Close())
	}
	return &Entrant{b, t}, nil
}

// Compete plays each match until the tournament is over, the host removes the bot or ctx ends, and then closes the bot.
func (e *Entrant) Compete(ctx context.Context) error {
	ctx, stop := context.WithCancel(ctx)
	var games sync.WaitGroup
	games.Go(func() { e.playMatches(ctx, &games) })
	for view := range e.tournament.All(ctx) {
		if view.Status == wire.Over || view.Removed {
			break
		}
	}
	err := e.tournament.Err()
	if errors.Is(err, client.ErrGone) {
		err = errors.New("the server no longer has the tournament")
	}
	stop()
	games.Wait()
	return e.bot.finish(err)
}

func (e *Entrant) playMatches(ctx context.Context, games *sync.WaitGroup) {
	matches := map[string]context.CancelFunc{}
	for me := range e.bot.Me().All(ctx) {
		for id := range me.Challenges {
			_ = e.bot.Decline(ctx, id) // it may have been withdrawn
		}
		maps.DeleteFunc(me.Rooms, func(_ string, room wire.MyRoom) bool { return room.Over })
		e.bot.attend(ctx, me, matches, games)
	}
}
