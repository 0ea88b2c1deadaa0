package bots

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/throwdown-games/throwdown/client"
	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/engine/battle"
)

const (
	gameBattle = "battle"
	tableSize  = 4
	// tableCheck is how often the bots make sure of their seats.
	tableCheck = 30 * time.Second
	// queueTime is well short of the wait after which the server would pair a bot with bots of its own.
	queueTime = 6 * time.Second
)

// fight plays as the game's own bot does, until it is out or the game stops. With
// the best moves, as in Tetris, all the bots would build the same board from the same pieces.
func fight(ctx context.Context, room *client.Room[battle.View], view wire.Room[battle.View]) (err error) {
	player, rng := battle.New(0).(engine.BotPlayer), rand.New(rand.NewPCG(rand.Uint64(), 0)) //nolint:gosec // it only varies the play
	for seat := engine.Seat(view.You); err == nil && ctx.Err() == nil; view = room.View() {
		if board := view.State.Boards[seat]; view.Status != wire.Playing || board == nil || board.Out {
			return nil
		}
		in, wait := player.Bot(&view.State, seat, rng)
		if in.Move != "" {
			err = room.Act(ctx, in.Move, in.Args)
		}
		pause(ctx, wait)
		err = cmp.Or(err, room.Err())
	}
	return err
}

// KeepTable seats the last few of the bots in a room of Battle, until ctx ends. [Bot.Play] does the playing.
func KeepTable(ctx context.Context, bots []*Bot) {
	table := slices.Clone(bots[max(0, len(bots)-tableSize):])
	for invite := ""; len(table) > 1 && ctx.Err() == nil; {
		var err error
		asked := 0
		if invite == "" {
			_, invite, err = table[0].Host(ctx, gameBattle, nil)
		}
		for i := 0; i < len(table) && err == nil; i++ {
			asked = i
			_, err = table[i].Accept(ctx, invite)
		}
		switch {
		case err == nil:
			pause(ctx, tableCheck)
		case errors.Is(err, wire.ErrBadRequest):
			return // this server has no Battle
		case errors.Is(err, client.ErrClosed):
			table = slices.Delete(table, asked, asked+1)
		case errors.Is(err, wire.ErrNotFound), invite != "" && table[0].hasClosed(ctx, invite):
			invite = ""
		default:
			pause(ctx, retryTime)
		}
	}
}

// hasClosed reports whether an invite leads to a room that everybody has left, or that an operator has ended.
func (b *Bot) hasClosed(ctx context.Context, invite string) bool {
	_, status, _ := b.Peek(ctx, invite)
	return status == wire.Withdrawn
}

// AwaitQuickMatches keeps the bot in Battle's queue until ctx ends, so that whoever joins it has an opponent.
func (b *Bot) AwaitQuickMatches(ctx context.Context) {
	for ctx.Err() == nil {
		if err := b.Queue(ctx, gameBattle); errors.Is(err, wire.ErrBadRequest) || errors.Is(err, client.ErrClosed) {
			return
		}
		pause(ctx, queueTime)
		_ = b.Unqueue(ctx) // an opponent may have been found
	}
}
