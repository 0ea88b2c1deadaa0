package relay

import (
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"github.com/throwdown-games/throwdown/hub/internal/loop"
	"github.com/throwdown-games/throwdown/hub/internal/op"
	"github.com/throwdown-games/throwdown/hub/internal/room/core"
	"github.com/throwdown-games/throwdown/hub/internal/topic"
	"github.com/throwdown-games/throwdown/hub/internal/when"
)

// callTime outlasts the takeover of a dead node's room.
const callTime = 10 * time.Second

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
	*topic.Request
	id       int64
	deadline time.Time
}

func newMirror(r *Relay, id string) *mirror {
	m := &mirror{relay: r, id: id, watchers: watchers{
		subs: map[*topic.Sub]*watcher{}, tabs: map[string]int{}, seated: map[string]*topic.Audience{}, restated: map[string]bool{},
		views: map[string][]byte{},
	}}
	m.inbox = loop.NewInbox(r.pool, m.turn, m.end)
	m.alarm.Ring = func() { m.inbox.Post(func() { m.alarm.Set(time.Time{}) }) }
	return m
}

// Post implements [topic.Handler].
func (m *mirror) Post(request *topic.Request) {
	taken := m.take(request)
	if !taken {
		request.Refuse(core.ErrStopped)
	}
}

func (m *mirror) take(request *topic.Request) bool {
	request.Handler = m
	return m.inbox.Post(func() { m.serve(request) })
}

func (m *mirror) serve(request *topic.Request) {
	switch {
	case request.Op == op.Unwatch && request.Sub != nil:
		m.forget(request.Sub)
		request.Finish(false, nil)
	case m.relay.withdrawn.Load():
		request.Refuse(core.ErrStopped)
	case m.relay.leases.Tenure() == 0:
		request.Refuse(topic.ErrOutOfReach)
	default:
		if request.Op == op.Watch {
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
		wake = when.Earliest(wake, c.deadline)
	}
	m.alarm.Set(wake)
}

func (m *mirror) inUse() bool { return len(m.subs)+len(m.waiting)+len(m.sent) > 0 }

func (m *mirror) end() {
	m.alarm.Set(time.Time{})
	m.relay.loops.Done()
}

func (m *mirror) expire(now time.Time) {
	overdue := func(c *call) bool { return when.Due(c.deadline, now) }
	if slices.ContainsFunc(m.sent, overdue) {
		m.cut()
	}
	m.waiting = slices.DeleteFunc(m.waiting, func(c *call) bool {
		if overdue(c) {
			m.refuse(c, topic.ErrOutOfReach)
		}
		return overdue(c)
	})
}

// dispatch sends the calls that wait, if there is a link.
func (m *mirror) dispatch() {
	if m.state != linked {
		if m.relay.withdrawn.Load() {
			m.refuseWaiting(core.ErrStopped)
		}
		return
	}
	for _, c := range m.waiting {
		if c.Op == op.Unwatch { // of a room that is not watched, which asks only whether it exists
			c.Finish(false, nil)
			continue
		}
		m.sent = append(m.sent, c)
		m.send(&Message{Kind: kindRequest, Call: c.id, Op: c.Op, Player: c.Player, Watching: c.Sub != nil, Details: c.Details})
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
		m.show(message, c)
	case message.Kind == kindUnseated:
		m.unseat(message.Player)
	case c != nil:
		m.answer(c, message)
	}
}

func (m *mirror) answer(c *call, message *Message) {
	switch err := message.Fault.err(); {
	case errors.Is(err, core.ErrMoved): // it had no effect, so the next owner can have it
		m.state, m.waiting = draining, append(m.waiting, c)
	case err != nil:
		m.refuse(c, err)
	case c.Op == op.Watch:
		m.admit(c)
	default:
		c.Reply = message.Reply
		c.Finish(false, nil)
	}
}

func (m *mirror) refuse(c *call, err error) {
	if w := m.subs[c.Sub]; c.Op == op.Watch && w != nil && !w.admitted {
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
