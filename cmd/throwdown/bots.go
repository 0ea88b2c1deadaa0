package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"sync/atomic"

	"github.com/throwdown-games/throwdown/client"
	"github.com/throwdown-games/throwdown/cmd/throwdown/internal/bots"
	"github.com/throwdown-games/throwdown/cmd/throwdown/internal/tui"
)

const maxBots = 200

type botsCommand struct {
	URL   string `arg:"" optional:"" default:"http://127.0.0.1:8080" help:"The server; by default ${default}."`
	Count int    `default:"12" help:"How many bots, from 1 to 200."`
	Enter string `placeholder:"CODE" help:"Play in the tournament that has this code, and stop when it is over."`

	barred atomic.Int64
}

func (*botsCommand) Help() string {
	return "Each bot plays Tetris for anyone to watch, and accepts challenges and rematches. " +
		"Up to four play Battle together, and one waits for a quick match of it. " +
		"With --enter, they play only that tournament.\n\n" +
		"Examples:\n\n  throwdown bots http://127.0.0.1:8080 --count 3\n  throwdown bots --enter KX7MHC --count 30"
}

func (c *botsCommand) Validate() error {
	if c.Count < 1 || c.Count > maxBots {
		return fmt.Errorf("--count must be from 1 to %d", maxBots)
	}
	return nil
}

func (c *botsCommand) Run(interrupted context.Context) error {
	ctx, stop := context.WithCancelCause(interrupted)
	defer stop(nil)
	if c.Enter == "" {
		c.liven(ctx, stop)
	} else {
		c.compete(ctx, stop)
	}
	if interrupted.Err() != nil {
		return nil
	}
	return context.Cause(ctx)
}

// liven keeps the server lively until ctx ends.
// retire takes why a bot has stopped. The others play on without one that is banned or deleted.
func (c *botsCommand) retire(err error, stop context.CancelCauseFunc) {
	if err == nil {
		return
	}
	said := errors.New(tui.Plain(err.Error())) // it may quote the server
	if errors.Is(err, client.ErrDenied) && c.barred.Add(1) < int64(c.Count) {
		fmt.Fprintln(os.Stderr, said)
	} else {
		stop(said)
	}
}

func (c *botsCommand) liven(ctx context.Context, stop context.CancelCauseFunc) {
	var playing sync.WaitGroup
	var all []*bots.Bot
	for n := 0; n < c.Count && ctx.Err() == nil; n++ {
		if bot, err := bots.Join(ctx, c.URL, n); err != nil {
			stop(err)
		} else {
			all = append(all, bot)
			playing.Go(func() { c.retire(bot.Play(ctx), stop) })
		}
	}
	if ctx.Err() == nil {
		playing.Go(func() { bots.KeepTable(ctx, all) })
		playing.Go(func() { all[0].AwaitQuickMatches(ctx) })
		fmt.Printf("Bots playing: %d. Ctrl-C stops them.\n", c.Count)
	}
	playing.Wait()
}

// compete plays the tournament until no bot has a part in it. The bots enter one by one, so a wrong code costs one guess.
func (c *botsCommand) compete(ctx context.Context, stop context.CancelCauseFunc) {
	var playing sync.WaitGroup
	for n := 0; n < c.Count && ctx.Err() == nil; n++ {
		entrant, err := bots.Enter(ctx, c.URL, n, c.Enter)
		if err != nil {
			stop(err)
			break
		}
		playing.Go(func() { c.retire(entrant.Compete(ctx), stop) })
	}
	if ctx.Err() == nil {
		fmt.Printf("Bots entered: %d. They stop when the tournament is over, or at Ctrl-C.\n", c.Count)
	}
	playing.Wait()
}
