package room

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/hub/internal/loop"
	"github.com/throwdown-games/throwdown/hub/internal/topic"
	"github.com/throwdown-games/throwdown/hub/internal/view"
)

func (r *Room) status() wire.Status {
	switch _, absent := r.attendance(); {
	case r.table.session() == nil:
		return wire.Ready
	case !r.table.running():
		return wire.Over
	case r.tick > 0 && (absent > 0 || r.held):
		return wire.Paused
	default:
		return wire.Playing
	}
}

// showAll sends every audience its view after any kind of change. It reports
// whether the patch answered request, which may be nil.
func (r *Room) showAll(request *Request, now time.Time) (answered bool) {
	if r.closed == nil {
		r.setClocks(now)
	}
	if loop.Due(r.spectators.recountAt(), now) {
		r.spectators.shown, r.spectators.shownAt = len(r.spectators.tabs), now
	}
	frame := r.frame(now)
	r.list(r.currentListing())
	return r.show(request, &frame)
}

// show without a frame is for a change to nothing but the game's own state.
func (r *Room) show(request *Request, frame *wire.Room[int]) (answered bool) {
	var asker *topic.Sub
	var re int64
	if request != nil {
		asker, re = request.Sub, request.Re
	}
	for i := range r.seats {
		if seat := &r.seats[i]; seat.present() {
			patch := r.focusAndDiff(&seat.lens, engine.SeatAt(i), frame)
			answered = seat.audience.Send(patch, seat.whole, asker, re) || answered
		}
	}
	if len(r.spectators.tabs) > 0 {
		r.focus(&r.spectators.lens, engine.Spectator, frame)
		r.crowd.Show(r.spectators.whole(), string(r.status()))
	}
	return answered
}

// frame returns the hub's fields of the spectators' view.
func (r *Room) frame(now time.Time) wire.Room[int] {
	frame := wire.Room[int]{
		Game: r.table.Game, Status: r.status(), Seats: map[string]wire.Seat{}, Watchers: r.spectators.shown, Record: r.table.Record,
	}
	if frame.Status == wire.Over && !r.table.Solo() {
		frame.Winner = string(r.table.session().Result().Winner)
	}
	for i, seat := range r.table.Seats {
		here := &r.seats[i]
		here.shownSeconds = here.secondsLeft(now)
		frame.Seats[string(engine.SeatAt(i))] = wire.Seat{
			ID: seat.Player, Name: here.name, Rematch: seat.Rematch, Left: seat.Left,
			Away: !r.table.Solo() && !seat.Left && !here.present(), ForfeitIn: here.shownSeconds,
		}
	}
	return frame
}

// encodeHead returns a view's JSON up to the value of "state", its last field.
func encodeHead(frame wire.Room[int]) []byte {
	return bytes.TrimSuffix(must(json.Marshal(frame)), []byte("0}"))
}

// lens holds one audience's view, in two parts.
type lens struct {
	head  []byte // the hub's
	state view.Encoder
}

func (l *lens) whole() []byte { return append(l.state.AppendJSON(slices.Clip(l.head)), '}') }

// focus brings a lens up to date with the game and, unless it is nil, the frame.
// It returns the patch for the game's own part, which is valid until the next call.
func (r *Room) focus(l *lens, seat engine.Seat, frame *wire.Room[int]) (patch []byte) {
	if frame != nil {
		frame.You = string(seat)
		l.head = encodeHead(*frame)
	}
	state := r.table.info.Ready
	if r.table.session() != nil {
		state = r.table.session().View(seat)
	}
	const opening = `{"state":`
	if r.patch = must(l.state.Update(state, append(r.patch[:0], opening...))); len(r.patch) == len(opening) {
		return nil
	}
	r.patch = append(r.patch, '}')
	return r.patch
}

// focusAndDiff is focus with the patch for the whole view. A crowd needs none: it makes its own, beside the loop.
func (r *Room) focusAndDiff(l *lens, seat engine.Seat, frame *wire.Room[int]) (patch []byte) {
	if frame == nil {
		return r.focus(l, seat, nil)
	}
	before := []byte("{}")
	if l.head != nil {
		before = l.whole()
	}
	r.focus(l, seat, frame)
	return wire.AppendDiff(nil, before, l.whole())
}

func (r *Room) currentListing() Listing {
	if r.status() != wire.Playing {
		return Listing{}
	}
	names := make([]string, len(r.seats))
	for i := range r.seats {
		names[i] = r.seats[i].name
	}
	return Listing{
		Listing: wire.Listing{Game: r.table.Game, Title: strings.Join(names, " vs "), Watchers: r.spectators.shown},
		Solo:    r.table.Solo(),
	}
}

func (r *Room) list(listing Listing) {
	if listing != r.listing {
		r.listing = listing
		r.keeper.List(r, listing)
	}
}
