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

// betweenGames is how long a host waits: for its players to come, and for spectators to see a result.
const betweenGames = 4 * time.Second

// shapes holds the moves of the games in which a bot picks one.
var shapes = map[string][]rpsls.Shape{
	"rps":   {rpsls.Rock, rpsls.Paper, rpsls.Scissors},
	"rpsls": {rpsls.Rock, rpsls.Paper, rpsls.Scissors, rpsls.Lizard, rpsls.Spock},
}

// takesOn reports whether a bot plays matches of a game.
func takesOn(game string) bool { return shapes[game] != nil || game == gameBattle }

func (b *Bot) playMatch(ctx context.Context, id, game string) error {
	if game == gameBattle {
		return stayIn(ctx, b, id, fight)
	}
	return stayIn(ctx, b, id, b.pick)
}

// turn is what a bot does about a view of a game that is playing.
type turn[S any] func(ctx context.Context, room *client.Room[S], view wire.Room[S]) error

// stayIn plays a match, agrees to every rematch, and as a host starts one game after another.
func stayIn[S any](ctx context.Context, b *Bot, id string, play turn[S]) error {
	room, err := client.Watch[S](ctx, b.Client, id)
	if err != nil {
		return err
	}
	defer room.Close()
	for err == nil {
		waiting, stop := context.WithTimeout(ctx, patience)
		var view wire.Room[S]
		view, err = room.Next(waiting)
		stop()
		switch {
		case err == nil:
			err = respond(ctx, room, view, play)
		case errors.Is(err, context.DeadlineExceeded) && room.View().Status == wire.Playing:
			return b.Leave(ctx, id)
		case errors.Is(err, context.DeadlineExceeded):
			err = nil
		}
	}
	return err
}

func respond[S any](ctx context.Context, room *client.Room[S], view wire.Room[S], play turn[S]) (err error) {
	switch between := view.Status == wire.Ready || view.Status == wire.Over; {
	case view.Status == wire.Playing:
		err = play(ctx, room, view)
	case between && view.Host != "" && view.Host == view.You:
		pause(ctx, betweenGames)
		err = room.Start(ctx)
	case between && rematchOffered(view.Seats, view.You):
		err = room.Start(ctx)
	}
	if errors.Is(err, wire.ErrNotAllowed) || errors.Is(err, wire.ErrStaleRound) {
		return nil // the match has moved on, and its next view says how
	}
	return err
}

// pick chooses at random, which no strategy beats.
func (b *Bot) pick(ctx context.Context, room *client.Room[rpsls.View], view wire.Room[rpsls.View]) error {
	if view.State.Pick != "" {
		return nil
	}
	thought := 6 * b.pace
	if view.DeadlineIn > 0 {
		thought = min(thought, time.Duration(view.DeadlineIn)*time.Second/3)
	}
	pause(ctx, thought)
	choices := shapes[view.Game]
	pick := choices[rand.N(len(choices))] //nolint:gosec // the generator is seeded by the system
	return room.Act(ctx, string(pick), map[string]int{"round": view.State.Round})
}

func rematchOffered(seats map[string]wire.Seat, you string) bool {
	for _, seat := range seats {
		if seat.Rematch && !seat.Bot {
			return !seats[you].Rematch
		}
	}
	return false
}
