package relay

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/throwdown-games/throwdown/hub/internal/op"
	"github.com/throwdown-games/throwdown/hub/internal/store"
	"github.com/throwdown-games/throwdown/hub/internal/topic"
)

// The pause between attempts at a link doubles from the shortest. A room that is on the move is worth asking for more often than a store that is down.
const (
	shortestPause = 5 * time.Millisecond
	longestPause  = 200 * time.Millisecond
	failurePause  = time.Second
)

type linkState int

const (
	unlinked linkState = iota
	severed            // but the owner may be the same
	locating
	linked
	draining // the room has moved, and the calls that were sent have yet to be answered
)

// link is a mirror's attachment to the room's owner.
type link struct {
	state   linkState
	linkID  int64
	owner   string // the last one, which may still have a guest for this mirror
	seats   []string
	pause   time.Duration
	retryAt time.Time
}

func (m *mirror) send(message *Message) {
	message.Room, message.Link = m.id, m.linkID
	m.relay.send(m.owner, message)
}

// cut gives up a link that can no longer be trusted. Nobody knows what became of the calls
// that were sent on it, so only the watches, which are safe to repeat, wait for the next.
func (m *mirror) cut() {
	switch m.state {
	case linked:
		m.state = severed
	case unlinked, draining:
		m.state, m.retryAt = unlinked, time.Time{}
	}
	sent := m.sent
	m.sent = nil
	for _, c := range sent {
		if c.Op == op.Watch {
			m.waiting = append(m.waiting, c)
		} else {
			m.refuse(c, topic.ErrOutOfReach)
		}
	}
}

// recall is cut for an owner that has acted on none of those calls, which wait for the next.
func (m *mirror) recall() {
	m.sent, m.waiting = nil, append(m.sent, m.waiting...)
	m.cut()
}

func (m *mirror) detach() {
	if m.owner != "" {
		m.send(&Message{Kind: kindDetach})
		m.owner = ""
		m.cut()
	}
}

// maintain takes the next step towards a link.
func (m *mirror) maintain(now time.Time) {
	if m.relay.withdrawn.Load() {
		m.retryAt = time.Time{}
		return
	}
	if m.state == severed { // without the store, which may be between leaders while forfeit clocks run
		m.attach(m.owner, m.seats)
	}
	if m.state == draining && len(m.sent) == 0 {
		m.state, m.retryAt = unlinked, now.Add(m.pause)
		m.pause = min(max(2*m.pause, shortestPause), longestPause)
	}
	if m.state == unlinked && !m.retryAt.After(now) {
		m.state, m.retryAt = locating, time.Time{}
		m.relay.locators.Go(m.locate)
	}
}

// locate runs beside the loop.
func (m *mirror) locate(ctx context.Context) {
	r, former := m.relay, ""
	r.locating <- struct{}{}
	defer func() { <-r.locating }()
	placed, err := r.host.rooms.Claim(m.id, func(owner string) (bool, error) {
		former = owner
		return r.leases.Vacant(ctx, owner)
	})
	if placed.Claimed && former != "" {
		r.Takeovers.Add(1)
		r.bus.Send(former, &Message{Kind: kindTaken, Room: m.id})
	}
	m.inbox.Post(func() {
		if err != nil {
			m.lost(err)
		} else {
			m.attach(placed.Owner, placed.Players)
		}
	})
}

func (m *mirror) lost(err error) {
	m.state, m.retryAt = unlinked, time.Now().Add(failurePause)
	m.refuseWaiting(err)
	if errors.Is(err, store.ErrNotFound) {
		m.dismiss()
	}
}

func (m *mirror) attach(owner string, seats []string) {
	if owner != m.owner {
		m.detach()
	}
	if !m.relay.leases.Alive(owner) { // its death will not be reported again
		m.state = unlinked
		return
	}
	m.state, m.owner, m.linkID, m.seats = linked, owner, m.relay.lastID.Add(1), seats
	clear(m.restated)
	m.notePlaying()
	// Seats first, so that spectators are not shown a game that is paused for want of its player.
	players := slices.SortedFunc(maps.Keys(m.tabs), func(a, b string) int { return slices.Index(m.seats, b) - slices.Index(m.seats, a) })
	m.send(&Message{Kind: kindAttach, Seats: m.seats, Players: players})
}
