package main

import (
	"context"
	"fmt"
	"sync"

	"github.com/throwdown-games/throwdown/cmd/throwdown/internal/bots"
)

const maxBots = 200

type botsCommand struct {
	URL   string `arg:"" optional:"" default:"http://127.0.0.1:8080" help:"The server; by default ${default}."`
	Count int    `default:"12" help:"How many bots, from 1 to 200."`
}

func (*botsCommand) Help() string {
	return "Each bot plays Tetris for anyone to watch, and accepts challenges and rematches.\n\n" +
		"Example:\n\n  throwdown bots http://127.0.0.1:8080 --count 3"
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
	var playing sync.WaitGroup
	for n := 0; n < c.Count && ctx.Err() == nil; n++ {
		if bot, err := bots.Join(ctx, c.URL, n); err != nil {
			stop(err)
		} else {
			playing.Go(func() { stop(bot.Play(ctx)) })
		}
	}
	if ctx.Err() == nil {
		fmt.Printf("Bots playing: %d. Ctrl-C stops them.\n", c.Count)
	}
	playing.Wait()
	if interrupted.Err() != nil {
		return nil
	}
	return context.Cause(ctx)
}
