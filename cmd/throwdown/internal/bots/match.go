package bots

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"github.com/throwdown-games/throwdown/client"
	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/engine/rpsls"
)

// patience is how long a bot stays in a match where nothing happens. It can be in only ten at once.
const patience = 3 * time.Minute

// shapes holds the games in which a bot takes challenges, and their moves.
var shapes = map[string][]rpsls.Shape{
	"rps":   {rpsls.Rock, rpsls.Paper, rpsls.Scissors},
	"rpsls": {rpsls.Rock, rpsls.Paper, rpsls.Scissors, rpsls.Lizard, rpsls.Spock},
}

// playMatch picks at random, which no strategy beats, and agrees to every rematch.
func (b *Bot) playMatch(ctx context.Context, id string) error {
	room, err := client.Watch[rpsls.View](ctx, b.Client, id)
	if err != nil {
		return err
	}
	defer room.Close()
	for err == nil {
		waiting, stop := context.WithTimeout(ctx, patience)
		view, waitErr := room.Next(waiting)
		stop()
		switch err = waitErr; {
		case err == nil:
			err = b.respond(ctx, room, view)
		case errors.Is(err, context.DeadlineExceeded) && room.View().Status == wire.Playing:
			return b.Leave(ctx, id)
		case errors.Is(err, context.DeadlineExceeded):
			err = nil
		}
	}
	return err
}

func (b *Bot) respond(ctx context.Context, room *client.Room[rpsls.View], view wire.Room[rpsls.View]) (err error) {
	switch {
	case view.Status == wire.Playing && view.State.Pick == "":
		pause(ctx, 6*b.pace)
		choices := shapes[view.Game]
		pick := choices[rand.N(len(choices))] //nolint:gosec // the generator is seeded by the system
		err = room.Act(ctx, string(pick), map[string]int{"round": view.State.Round})
	case view.Status == wire.Over && rematchOffered(view):
		err = room.Start(ctx)
	}
	if errors.Is(err, wire.ErrNotAllowed) || errors.Is(err, wire.ErrStaleRound) {
		return nil // the match has moved on, and its next view says how
	}
	return err
}

func rematchOffered(view wire.Room[rpsls.View]) bool {
	for _, seat := range view.Seats {
		if seat.Rematch {
			return !view.Seats[view.You].Rematch
		}
	}
	return false
}
