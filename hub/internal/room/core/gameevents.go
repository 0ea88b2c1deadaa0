package core

import (
	"encoding/json"
	"fmt"

	"github.com/throwdown-games/throwdown/engine"
)

// GameEvents are those that go with one patch.
type GameEvents []gameEvent

type gameEvent struct {
	to    engine.Seat
	value json.RawMessage
}

// AppendEvents encodes what a game has emitted. The error is for those that are dropped.
func AppendEvents(events GameEvents, emitted []engine.Event) (_ GameEvents, dropped error) {
	for _, event := range emitted {
		value, err := json.Marshal(event.Value)
		switch {
		case err != nil:
			dropped = err
		case len(value) > engine.MaxEventSize:
			dropped = fmt.Errorf("an event has %d bytes, and may have %d", len(value), engine.MaxEventSize)
		case len(events) >= engine.MaxEvents:
			return events, fmt.Errorf("a patch may carry %d events", engine.MaxEvents)
		default:
			events = append(events, gameEvent{event.To, value})
		}
	}
	return events, dropped
}

// For returns the events that a seat, or the spectators, are told.
func (events GameEvents) For(seat engine.Seat) (values []json.RawMessage) {
	for _, event := range events {
		if event.to == engine.Spectator || event.to == seat {
			values = append(values, event.value)
		}
	}
	return values
}

// noteEvents keeps what the game has emitted for the patch that shows it. Only a room's first loss is logged.
func (r *Room) noteEvents() {
	events, dropped := AppendEvents(r.events, r.game.emitted)
	r.events, r.game.emitted = events, nil
	if dropped != nil && !r.droppedEvents {
		r.droppedEvents, r.out.Fault = true, &Fault{"a game's events were dropped", r.game.Game, dropped}
	}
}
