package topic

import (
	"time"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/hub/internal/cborpatch"
)

// Sub is one connection's subscription to one topic. The views given to it must never change afterwards.
type Sub struct {
	outbox *Outbox
	topic  string
	relay  func(Relayed) // in place of a connection

	// Guarded by the outbox's mutex.
	audience *Audience
	seq      int64
	newest   []byte // the view that a slow reader is owed
	closed   bool
	urgent   bool
	// On the compact subprotocol: its channel, or 0, and how many of its audience's paths the client knows, or 0 before their state.
	channel    uint8
	knownPaths int32
}

// Subscribe returns a subscription to a topic, whose name needs no escaping in JSON.
func (o *Outbox) Subscribe(topic string) *Sub { return &Sub{outbox: o, topic: topic} }

// Relayed is a whole view on its way to another node. A nil one means Gone.
type Relayed struct {
	View   []byte
	Events Events
	Re     int64
	Seated bool // or else it is a crowd's
}

// Relay returns a subscription for an audience's use only, which hands each view to a function that never waits.
func Relay(to func(Relayed)) *Sub { return &Sub{outbox: &Outbox{}, relay: to} }

// ExpectAnswers has each view check that the client is still there, for a game that would go on without them.
func (s *Sub) ExpectAnswers(urgent bool) {
	s.outbox.mu.Lock()
	defer s.outbox.mu.Unlock()
	s.urgent = urgent
}

func (s *Sub) assign(to *Audience) {
	s.outbox.mu.Lock()
	defer s.outbox.mu.Unlock()
	if s.audience != to {
		s.audience, s.knownPaths = to, 0
	}
}

// message is a state or a patch, which answers request re unless that is 0.
type message struct {
	kind   string
	data   []byte
	events Events
	re     int64
	within time.Duration // how long it may wait for others
	// A patch that has a compact form has both of these.
	paths *cborpatch.Paths
	body  []byte
}

func (s *Sub) state(from *Audience, view []byte) {
	s.deliver(from, &message{kind: wire.TypeState, data: view}, func() []byte { return view })
}

// deliver reports false if the message was dropped, so that its request still needs an answer. Only a slow reader needs the view.
func (s *Sub) deliver(from *Audience, m *message, view func() []byte) bool {
	o := s.outbox
	o.mu.Lock()
	defer o.mu.Unlock()
	if s.closed || s.audience != from {
		return false
	}
	if s.relay != nil {
		s.relay(Relayed{View: view(), Events: m.events, Re: m.re, Seated: from.yield == nil})
		return true
	}
	if s.urgent {
		o.conn.ProbeIfQuiet()
	}
	if !o.behind() {
		o.writeView(s, m)
		return true
	}
	if s.newest == nil {
		o.held = append(o.held, held{sub: s})
		o.metrics.Resyncs.Inc()
	}
	s.newest = view()
	return false
}

// Close ends the subscription: nothing more is taken for it.
func (s *Sub) Close() {
	s.outbox.mu.Lock()
	defer s.outbox.mu.Unlock()
	s.close()
}

func (s *Sub) close() {
	s.outbox.channels.free(s.channel)
	s.closed, s.channel = true, 0
}

// Gone ends the subscription, and tells a client that has had a view that the topic no longer exists.
func (s *Sub) Gone() {
	if s.relay != nil {
		s.relay(Relayed{})
		return
	}
	s.outbox.mu.Lock()
	defer s.outbox.mu.Unlock()
	if !s.closed && (s.seq > 0 || s.newest != nil) {
		s.outbox.send(wire.Message{Type: wire.TypeGone, Topic: s.topic})
	}
	s.close()
}

// Closed reports whether the subscription has ended.
func (s *Sub) Closed() bool {
	s.outbox.mu.Lock()
	defer s.outbox.mu.Unlock()
	return s.closed
}
