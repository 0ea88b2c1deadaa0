package room

import (
	"bytes"
	"encoding/json"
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
	case r.table.session == nil:
		return wire.Ready
	case !r.table.running():
		return wire.Over
	case r.tick > 0 && absent > 0:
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
	if len(r.spectators.tabs) > 0 {
		r.spectators.head = encodeHead(frame)
	}
	for i := range r.seats {
		if frame.You = string(engine.SeatAt(i)); r.seats[i].present() {
			r.seats[i].head = encodeHead(frame)
		}
	}
	r.list(r.currentListing())
	return r.show(request, true)
}

// showState is showAll for a change to nothing but the game's own state.
func (r *Room) showState(request *Request) (answered bool) { return r.show(request, false) }

func (r *Room) show(request *Request, newHeads bool) (answered bool) {
	var asker *topic.Sub
	var re int64
	if request != nil {
		asker, re = request.Sub, request.Re
	}
	for i := range r.seats {
		seat := &r.seats[i]
		if !seat.present() {
			continue
		}
		view, patch := r.view(&seat.lens, engine.SeatAt(i))
		if newHeads {
			patch = seat.audience.PatchTo(view)
		}
		answered = seat.audience.Answer(view, patch, asker, re) || answered
	}
	if len(r.spectators.tabs) > 0 {
		view, _ := r.view(&r.spectators.lens, engine.Spectator)
		r.crowd.Show(view, string(r.status()))
	}
	return answered
}

// frame returns the hub's fields of the spectators' view.
func (r *Room) frame(now time.Time) wire.Room[int] {
	frame := wire.Room[int]{
		Game: r.table.Game, Status: r.status(), Seats: map[string]wire.Seat{}, Watchers: r.spectators.shown, Record: r.table.Record,
	}
	if frame.Status == wire.Over && !r.table.Solo() {
		frame.Winner = string(r.table.session.Result().Winner)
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

// lens is what it takes to make one audience's view.
type lens struct {
	head  []byte // the hub's part
	state view.Encoder
}

// view returns an audience's view and, until the next call, the patch for the game's own part of it.
func (r *Room) view(l *lens, seat engine.Seat) (whole, patch []byte) {
	var state any
	if r.table.session == nil {
		state = r.table.game.Info().Ready
	} else {
		state = r.table.session.View(seat)
	}
	const opening = `{"state":`
	if r.patch = must(l.state.Update(state, append(r.patch[:0], opening...))); len(r.patch) > len(opening) {
		r.patch = append(r.patch, '}')
		patch = r.patch
	}
	whole = append(make([]byte, 0, len(l.head)+l.state.Size()+1), l.head...)
	return append(l.state.AppendJSON(whole), '}'), patch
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
