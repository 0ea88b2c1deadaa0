package gametest

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/throwdown-games/throwdown/engine"
)

// shortestDeadline is the least that the server waits.
const shortestDeadline = 10 * time.Millisecond

func (t *trial) checkState() error {
	value := reflect.ValueOf(t.state)
	if value.Kind() != reflect.Pointer || value.Elem().Kind() != reflect.Struct {
		return fmt.Errorf("the state is a %T, not a pointer to a struct", t.state)
	}
	events := reflect.TypeFor[engine.Events]()
	for field := range value.Elem().Type().Fields() {
		if field.Type == reflect.PointerTo(events) || (field.Type == events && !field.Anonymous) {
			return errors.New("the state must embed engine.Events, with no name and no pointer")
		}
	}
	if _, ticks := t.state.(engine.Ticker); ticks != (t.info.Tick > 0) {
		return errors.New("the state must be a Ticker if, and only if, Info has a Tick")
	}
	if _, joins := t.state.(engine.Joiner); joins && t.info.MinSeats == 0 {
		return errors.New("nobody can join unless Info has a MinSeats")
	}
	if t.anyMethods {
		return nil
	}
	return checkMethods(t.Game, t.state)
}

func (t *trial) checkResult() error {
	result, reason := t.live.Result(), t.live.Reason()
	switch solo := t.setup.Seats == 1; {
	case result.Over && solo && t.info.Endless:
		return errors.New("an Endless game has ended")
	case result.Over && !slices.Contains([]engine.Reason{engine.Played, engine.Forfeited, engine.Abandoned, engine.TimedOut}, reason):
		return fmt.Errorf("the reason %q is not one of the engine's", reason)
	case result.Winner == "":
		return nil
	case !result.Over || solo:
		return errors.New("only a match that is over has a winner")
	case !t.live.Playing(result.Winner):
		return fmt.Errorf("the winner %q is not a seat in the game", result.Winner)
	case t.live.Ranks()[result.Winner] != 1:
		return fmt.Errorf("the winner %q is not first in the ranks %v (a lower Rank is better)", result.Winner, t.live.Ranks())
	}
	return nil
}

func (t *trial) checkSeats() error {
	if t.last.Kind == engine.Join {
		delete(t.out, t.last.Seat)
		if !t.live.Playing(t.last.Seat) {
			return fmt.Errorf("seat %s has joined, but is Out", t.last.Seat)
		}
	}
	for i := range t.setup.Seats {
		if seat := engine.SeatAt(i); !t.live.Playing(seat) {
			t.out[seat] = true
		} else if t.out[seat] {
			return fmt.Errorf("seat %s was Out, and is back in", seat)
		}
	}
	if len(t.out) == t.setup.Seats && !t.live.Result().Over && t.info.Tick == 0 && t.live.Deadline().After == 0 {
		return errors.New("everybody is out, but the game is not over")
	}
	return nil
}

func (t *trial) checkDeadline() error {
	if after := t.live.Deadline().After; after != 0 && after < shortestDeadline {
		return fmt.Errorf("the deadline is after %v, and the shortest is %v", after, shortestDeadline)
	}
	return nil
}

func (t *trial) checkEvents() error {
	for _, event := range t.live.Events() {
		switch encoded, err := json.Marshal(event.Value); {
		case err != nil:
			return fmt.Errorf("an event cannot be encoded: %w", err)
		case len(encoded) > engine.MaxEventSize:
			return fmt.Errorf("an event has %d bytes, and may have %d", len(encoded), engine.MaxEventSize)
		case event.To != engine.Spectator && (event.To.Index() < 0 || event.To.Index() >= t.setup.Seats):
			return fmt.Errorf("an event is for %q, which is not a seat", event.To)
		}
	}
	t.unsentEvents += len(t.live.Events())
	if t.unsentEvents > engine.MaxEvents {
		return fmt.Errorf("a patch has %d events, and may have %d", t.unsentEvents, engine.MaxEvents)
	}
	if t.endsFrame() {
		t.unsentEvents = 0
	}
	return nil
}
