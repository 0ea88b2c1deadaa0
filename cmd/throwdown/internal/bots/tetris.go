package bots

import (
	"context"
	"errors"

	"github.com/throwdown-games/throwdown/client"
	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/engine/battle"
	"github.com/throwdown-games/throwdown/engine/tetris"
)

// playTetris plays one game after another, at the bot's pace.
func (b *Bot) playTetris(ctx context.Context) error {
	room, err := client.Open[tetris.View](ctx, b.Client, "tetris")
	if errors.Is(err, wire.ErrBadRequest) {
		return nil // this server has no Tetris
	}
	if err != nil {
		return err
	}
	defer room.Close()
	for seen := 0; err == nil; {
		var view wire.Room[tetris.View]
		view, err = room.Next(ctx)
		if err != nil {
			break
		}
		switch view.Status {
		case wire.Over:
			pause(ctx, 25*b.pace) // for spectators to see how it ended
			err = room.Start(ctx)
		case wire.Ready:
			err = room.Start(ctx)
		case wire.Playing:
			if view.State.Piece.N != seen {
				seen = view.State.Piece.N
				pause(ctx, 2*b.pace)
			}
			err = b.press(ctx, room)
		}
	}
	return err
}

// press makes the next move, unless the piece is where it should land.
func (b *Bot) press(ctx context.Context, room *client.Room[tetris.View]) error {
	view := room.View()
	move := battle.BestMove(view.State.Rows, view.State.Piece)
	if move == "" || view.Status != wire.Playing {
		return nil
	}
	err := room.Act(ctx, move, map[string]int{"n": view.State.Piece.N})
	if move == "down" {
		pause(ctx, b.pace/2) // a held key repeats faster than a finger taps
	} else {
		pause(ctx, b.pace)
	}
	return err
}
