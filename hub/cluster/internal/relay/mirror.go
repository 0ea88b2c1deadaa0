package relay

import (
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/hub/internal/loop"
	"github.com/throwdown-games/throwdown/hub/internal/room"
	"github.com/throwdown-games/throwdown/hub/internal/topic"
)

// callTime outlasts the takeover of a dead node's room.
const callTime = 10 * time.Second

var errOutOfReach = wire.ErrUnavailable.Errorf("This game is out of reach at the moment. Try again.")

// mirror stands for a room on a node whose connections use it. It is a loop, and waits for nothing but its inbox.
type mirror struct {
	relay *Relay
	id    string
	inbox *loop.Inbox[func()]
	// playing says that the first seat's player watches here.
	playing atomic.Bool

	// The rest belongs to the loop.
	link
	watchers
	waiting []*call // for a link
	sent    []*call
	alarm   loop.Alarm
}

// call is a request that the room's owner has to answer.
type call struct {
	*room.Request
	id       int64
	deadline time.Time
}

func newMirror(r *Relay, id string) *mirror {
	m := &mirror{relay: r, id: id, watchers: watchers{
		subs: map[*topic.Sub]*watcher{}, tabs: map[string]int{}, seated: map[string]*topic.Audience{}, restated: map[string]bool{},
	}}
	m.inbox = loop.NewInbox(r.crew, m.turn, m.end)
	m.alarm.Ring = func() { m.inbox.Post(func() { m.alarm.Set(time.Time{}) }) }
	return m
}

// Post implements [room.Door].
func (m *mirror) Post(request *room.Request) {
	if !m.take(request) {
		request.Refuse(room.ErrStopped)
	}
}

func (m *mirror) take(request *room.Request) bool {
	request.Room = m
	return m.inbox.Post(func() { m.serve(request) })
}

func (m *mirror) serve(request *room.Request) {
	switch {
	case request.Op == room.Unwatch && request.Sub != nil:
		m.forget(request.Sub)
		request.Finish(false, nil)
	case m.relay.withdrawn.Load():
		request.Refuse(room.ErrStopped)
	case m.relay.leases.Tenure() == 0:
		request.Refuse(errOutOfReach)
	default:
		if request.Op == room.Watch {
			m.expect(request.Sub, request.Player)
		}
		m.waiting = append(m.waiting, &call{request, m.relay.lastID.Add(1), time.Now().Add(callTime)})
	}
}

func (m *mirror) turn(jobs []func()) {
	for _, job := range jobs {
		job()
	}
	now := time.Now()
	m.expire(now)
	if m.inUse() {
		m.maintain(now)
		m.dispatch()
	}
	if !m.inUse() {
		m.detach()
		m.relay.retire(m)
	}
	wake := m.retryAt
	for _, c := range slices.Concat(m.sent, m.waiting) {
		wake = loop.Earliest(wake, c.deadline)
	}
	m.alarm.Set(wake)
}

func (m *mirror) inUse() bool { return len(m.subs)+len(m.waiting)+len(m.sent) > 0 }

func (m *mirror) end() {
	m.alarm.Set(time.Time{})
	m.relay.loops.Done()
}

func (m *mirror) expire(now time.Time) {
	overdue := func(c *call) bool { return loop.Due(c.deadline, now) }
	if slices.ContainsFunc(m.sent, overdue) {
		m.cut()
	}
	m.waiting = slices.DeleteFunc(m.waiting, func(c *call) bool {
		if overdue(c) {
			m.refuse(c, errOutOfReach)
		}
		return overdue(c)
	})
}

// dispatch sends the calls that wait, if there is a link.
func (m *mirror) dispatch() {
	if m.state != linked {
		if m.relay.withdrawn.Load() {
			m.refuseWaiting(room.ErrStopped)
		}
		return
	}
	for _, c := range m.waiting {
		if c.Op == room.Unwatch { // of a room that is not watched, which asks only whether it exists
			c.Finish(false, nil)
			continue
		}
		m.sent = append(m.sent, c)
		m.send(&Message{Kind: kindRequest, Call: c.id, Op: c.Op, Player: c.Player, Watching: c.Sub != nil, Move: c.Move, Args: c.Args})
	}
	m.waiting = nil
}

func (m *mirror) receive(message *Message) {
	if message.Link != m.linkID || m.state < linked {
		return
	}
	var c *call
	if at := slices.IndexFunc(m.sent, func(c *call) bool { return c.id == message.Call }); at >= 0 {
		c = m.sent[at]
		m.sent = slices.Delete(m.sent, at, at+1)
	}
	switch {
	case message.Kind == kindMoved:
		m.state = draining
	case message.Kind == kindView:
		m.pause = 0
		m.show(message.Player, message.View, c)
	case c != nil:
		m.answer(c, message)
	}
}

func (m *mirror) answer(c *call, message *Message) {
	switch err := message.Fault.err(); {
	case errors.Is(err, room.ErrMoved): // it had no effect, so the next owner can have it
		m.state, m.waiting = draining, append(m.waiting, c)
	case err != nil:
		m.refuse(c, err)
	case c.Op == room.Watch:
		m.admit(c)
	default:
		if message.Summary != nil {
			c.Summary = *message.Summary
		}
		c.Finish(false, nil)
	}
}

func (m *mirror) refuse(c *call, err error) {
	if w := m.subs[c.Sub]; c.Op == room.Watch && w != nil && !w.admitted {
		m.forget(c.Sub)
	}
	c.Refuse(err)
}

func (m *mirror) refuseWaiting(err error) {
	for _, c := range m.waiting {
		m.refuse(c, err)
	}
	m.waiting = nil
}
