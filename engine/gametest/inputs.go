package gametest

import (
	"errors"
	"math/rand/v2"

	"github.com/throwdown-games/throwdown/engine"
)

// style is what befalls the players of a trial. It is the trial's seed too.
type style byte

const (
	toTheEnd   style = iota // nothing
	withDelays              // deadlines pass, and others join
	byBots                  // the game's bot, if it has one, plays for them to the end
	withExits               // they forfeit too
	styles
)

func (t *trial) length() int {
	endless := t.info.Endless && t.setup.Seats == 1
	if (t.style == toTheEnd && !endless) || t.bot != nil {
		return maxInputs
	}
	return closeInputs
}

func (t *trial) next(rng *rand.Rand) (engine.Input, error) {
	seat := engine.SeatAt(rng.IntN(t.setup.Seats))
	match, disturbed := t.setup.Seats > 1, t.style == withDelays || t.style == withExits
	switch vacant := t.vacantSeat(); {
	case match && disturbed && vacant != "" && rng.IntN(4) == 0:
		return engine.Input{Kind: engine.Join, Seat: vacant}, nil
	case match && t.style == withExits && rng.IntN(4) == 0:
		return engine.Input{Kind: engine.Forfeit, Seat: seat}, nil
	case disturbed && t.live.Deadline().After > 0 && rng.IntN(8) == 0:
		return engine.Input{Kind: engine.Expire}, nil
	case t.info.Tick > 0 && rng.IntN(2) == 0:
		return engine.Input{Kind: engine.Tick}, nil
	case t.bot != nil:
		return t.askBot(seat, rng)
	}
	in := t.Propose(t.live.View(seat), rng)
	in.Kind, in.Seat = engine.Move, seat
	return in, nil
}

func (t *trial) vacantSeat() engine.Seat {
	for i := range t.info.Seats {
		if t.live.Vacant(engine.SeatAt(i)) {
			return engine.SeatAt(i)
		}
	}
	return ""
}

// askBot returns an input of no kind, which is refused, if the bot has no move or the server would not ask it.
func (t *trial) askBot(seat engine.Seat, rng *rand.Rand) (engine.Input, error) {
	if !t.live.Playing(seat) {
		return engine.Input{}, nil
	}
	in, wait := t.bot.Bot(t.live.View(seat), seat, rng)
	in.Kind, in.Seat = "", seat
	if in.Move != "" {
		in.Kind = engine.Move
	}
	if wait < 0 {
		return in, errors.New("the bot's wait is negative")
	}
	return in, t.mustStand("the bot changed the game through its view")
}
