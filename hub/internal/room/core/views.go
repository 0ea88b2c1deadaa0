package core

import (
	"bytes"
	"encoding/json"
	"strconv"
	"time"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/hub/internal/op"
	"github.com/throwdown-games/throwdown/hub/internal/view"
)

// View is what one audience was last shown.
type View struct {
	// Shared says that every seat sees the same state.
	Shared bool
	header []byte // a JSON object of the room's own fields
	ack    int64
	state  *view.Encoder
	size   int // of its last JSON
}

// viewSlack is room for a view to be a little longer than the last.
const viewSlack = 32

// JSON returns the whole view.
func (v *View) JSON() []byte {
	whole := appendAck(append(make([]byte, 0, v.size+viewSlack), v.header[:len(v.header)-1]...), v.ack)
	whole = append(v.state.AppendJSON(append(whole, `,"state":`...)), '}')
	v.size = len(whole)
	return whole
}

func appendAck(fields []byte, ack int64) []byte {
	if ack == 0 {
		return fields
	}
	return strconv.AppendInt(append(fields, `,"ack":`...), ack, 10)
}

// parts is which of the views a step must bring up to date.
type parts int8

const (
	ownFields parts = 1 << iota
	gameState
	acks
	everything = ownFields | gameState
)

// views is what has been shown, and what has yet to be.
type views struct {
	stale         parts
	unshown       []asker // to be answered with the next update
	mover         asker   // of the newest change that is shown at once
	events        GameEvents
	droppedEvents bool
	header        header
	listing       Listing
	shared        *view.Encoder
}

func (r *Room) show(stale parts) { r.stale |= stale }

func (r *Room) showChange(by asker) {
	r.reseat(func(string) string { return r.newcomer })
	r.noteEvents()
	r.acknowledge(by)
	deferred := by.op == op.Act && r.game.policy.Publishing == PerFrame
	switch {
	case deferred && by.unawaited:
		r.reply(by, Answer{})
	case by.ticket != nil:
		r.unshown = append(r.unshown, by)
	}
	if !deferred {
		r.mover = by
		r.show(gameState)
	}
}

// acknowledge has a seat's view say that it has taken a numbered move into account.
func (r *Room) acknowledge(by asker) {
	if by.seq == 0 {
		return
	}
	r.presenceOf(by.player).ack = by.seq
	if r.game.policy.Publishing == AtOnce || r.game.phase != wire.Playing {
		r.show(acks)
	}
}

func (r *Room) reply(to asker, answer Answer) {
	if to.op == op.Leave || to.op == op.Join {
		answer.Summary = new(r.game.Summary)
	}
	if to.ticket != nil {
		answer.Ticket = to.ticket
		r.out.Answers = append(r.out.Answers, answer)
	}
}

// publish sends each audience what has changed for it. Who has which seat is looked up afresh each time.
func (r *Room) publish() {
	if r.seats == nil {
		return
	}
	r.redraw()
	if r.stale == 0 {
		return
	}
	if r.game.policy.Publishing == PerFrame { // whose moves so far must go with their acks and events
		r.show(gameState)
	}
	var shared []byte
	if r.game.policy.SharedView && r.watched() {
		shared = r.encodeState(&r.shared, engine.Spectator)
	}
	for i, here := range r.seats {
		if here.watching() {
			patch, events := r.refresh(&here.view, engine.SeatAt(i), here.ack, shared), r.events.For(r.game.audience(engine.SeatAt(i)))
			r.out.Updates = append(r.out.Updates, Update{Player: here.player, Patch: patch, Events: events, View: &here.view, Within: r.mayWait(here.player, events)})
		}
	}
	if s := &r.spectators; len(s.players) > 0 {
		r.refresh(s.view, engine.Spectator, 0, shared)
		r.out.Updates = append(r.out.Updates, Update{Events: r.events.For(engine.Spectator), View: s.view, Status: r.game.phase})
	}
	if r.stale&ownFields != 0 {
		r.list(r.currentListing())
	}
	for _, by := range r.unshown {
		r.reply(by, Answer{Shown: true})
	}
	clear(r.unshown)
	r.stale, r.unshown, r.mover, r.events = 0, r.unshown[:0], asker{}, nil
}

// mayWait returns how long a player's update may be held back, which is only if it shows nothing but another's move.
func (r *Room) mayWait(player string, events []json.RawMessage) time.Duration {
	if r.mover.op != op.Act || r.mover.player == player || len(events) > 0 || r.stale&ownFields != 0 {
		return 0
	}
	return r.game.policy.Batch
}

// refresh brings a view up to date, and returns its patch.
func (r *Room) refresh(v *View, seat engine.Seat, ack int64, shared []byte) []byte {
	state := shared
	if r.game.policy.SharedView {
		v.state, v.Shared = r.shared, true
	} else {
		state = r.encodeState(&v.state, seat)
	}
	start := len(r.out.patches) // each field is appended after a comma, and the first of those becomes the brace
	if r.stale&ownFields != 0 {
		header := append(bytes.TrimSuffix(must(json.Marshal(r.headerFor(seat))), []byte(`,"state":0}`)), '}')
		if v.header != nil {
			r.out.patches = wire.AppendDiff(r.out.patches, v.header, header)
			r.out.patches = r.out.patches[:max(start, len(r.out.patches)-1)]
		}
		v.header = header
	}
	if ack != v.ack {
		v.ack, r.out.patches = ack, appendAck(r.out.patches, ack)
	}
	if len(state) > 0 {
		r.out.patches = append(append(r.out.patches, `,"state":`...), state...)
	}
	if len(r.out.patches) == start {
		return nil
	}
	r.out.patches[start] = '{'
	r.out.patches = append(r.out.patches, '}')
	return r.out.patches[start:]
}

// encodeState brings an encoder, which it makes if need be, up to date with the game's own view. It returns the patch.
func (r *Room) encodeState(encoder **view.Encoder, seat engine.Seat) []byte {
	if r.stale&gameState == 0 {
		return nil
	}
	if *encoder == nil {
		*encoder = &view.Encoder{}
	}
	start := len(r.out.patches)
	r.out.patches = must((*encoder).Update(r.game.view(seat), r.out.patches))
	return r.out.patches[start:]
}
