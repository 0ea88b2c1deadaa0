package engine

// A patch carries at most MaxEvents events, each at most MaxEventSize bytes of JSON. The server drops the rest, and logs that.
const (
	MaxEvents    = 64
	MaxEventSize = 1024
)

// Event is something that happened once. It is no part of a view, so whoever is not watching then never hears of it.
type Event struct {
	// To is the one seat that is told, or [Spectator] if everybody is.
	To Seat
	// Value is sent as JSON.
	Value any
}

// Events is embedded in a [State] that sends events. It is not saved.
type Events struct{ pending []Event }

// Emit sends a value to everybody, with the patch that shows the input under way.
func (e *Events) Emit(value any) { e.EmitTo(Spectator, value) }

// EmitTo sends a value to one seat.
func (e *Events) EmitTo(seat Seat, value any) { e.pending = append(e.pending, Event{seat, value}) }

func (e *Events) events() *Events { return e }

type emitter interface{ events() *Events }

// Events returns those of the last input, or of the start.
func (s *Session) Events() []Event {
	if e, emits := s.state.(emitter); emits {
		return e.events().pending
	}
	return nil
}

func (s *Session) clearEvents() {
	if e, emits := s.state.(emitter); emits {
		e.events().pending = nil
	}
}
