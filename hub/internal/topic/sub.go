package topic

import "github.com/throwdown-games/throwdown/client/wire"

// Sub is one connection's subscription to one topic. The views given to it must never change afterwards.
type Sub struct {
	outbox *Outbox
	topic  string
	relay  func(view []byte, re int64) // in place of an outbox

	// Guarded by the outbox's mutex.
	seq    int64
	newest []byte // the view that a slow reader is owed
	closed bool
}

// Subscribe returns a subscription to a topic, whose name needs no escaping in JSON.
func (o *Outbox) Subscribe(topic string) *Sub { return &Sub{outbox: o, topic: topic} }

// Relay returns a subscription for an audience's use only, which hands each whole view to a
// function that never waits, with the request that it answers. A nil view means Gone.
func Relay(to func(view []byte, re int64)) *Sub { return &Sub{relay: to} }

// State sends a whole view.
func (s *Sub) State(view []byte) { s.deliver(wire.TypeState, view, func() []byte { return view }, 0) }

// Patch sends the patch that leads to view, which only a slow reader needs, as the answer to request re unless
// that is 0. It reports false if the patch was dropped, so that re still needs its answer.
func (s *Sub) Patch(patch []byte, view func() []byte, re int64) bool {
	return s.deliver(wire.TypePatch, patch, view, re)
}

func (s *Sub) deliver(kind string, data []byte, view func() []byte, re int64) bool {
	if s.relay != nil {
		s.relay(view(), re)
		return true
	}
	o := s.outbox
	o.mu.Lock()
	defer o.mu.Unlock()
	if s.closed {
		return false
	}
	if !o.behind() {
		o.writeView(kind, s, re, data)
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
	s.closed = true
}

// Gone ends the subscription, and tells a client that has had a view that the topic no longer exists.
func (s *Sub) Gone() {
	if s.relay != nil {
		s.relay(nil, 0)
		return
	}
	s.outbox.mu.Lock()
	defer s.outbox.mu.Unlock()
	if !s.closed && (s.seq > 0 || s.newest != nil) {
		s.outbox.send(wire.Message{Type: wire.TypeGone, Topic: s.topic})
	}
	s.closed = true
}

// Closed reports whether the subscription has ended.
func (s *Sub) Closed() bool {
	s.outbox.mu.Lock()
	defer s.outbox.mu.Unlock()
	return s.closed
}
