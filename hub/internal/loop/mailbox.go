// Package loop has what every loop needs: an inbox that never makes a sender
// wait, an alarm, and a way to run work beside it.
package loop

import (
	"sync"
	"time"
)

// Mailbox is a queue with many senders and one receiver. It has no bound of
// its own: each sender keeps only a bounded number of messages in it.
type Mailbox[T any] struct {
	mu     sync.Mutex
	queue  []T
	closed bool
	wake   chan struct{}
}

// NewMailbox returns an open, empty mailbox.
func NewMailbox[T any]() *Mailbox[T] {
	return &Mailbox[T]{wake: make(chan struct{}, 1)}
}

// Post adds a message, and reports false if the mailbox is closed.
func (m *Mailbox[T]) Post(message T) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.closed {
		return false
	}
	m.queue = append(m.queue, message)
	Signal(m.wake)
	return true
}

// Take waits for messages and returns them all, or none once the mailbox is
// closed and empty. It reuses spent, the batch that it returned last.
func (m *Mailbox[T]) Take(spent []T) []T {
	clear(spent)
	for {
		m.mu.Lock()
		if batch := m.queue; len(batch) > 0 || m.closed {
			m.queue = spent[:0]
			m.mu.Unlock()
			return batch
		}
		m.mu.Unlock()
		<-m.wake
	}
}

// TakeMore waits for a post, or until the deadline, and adds to a batch what has come since. That may be nothing.
func (m *Mailbox[T]) TakeMore(batch []T, deadline time.Time) []T {
	select {
	case <-m.wake:
	case <-time.After(time.Until(deadline)):
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	batch = append(batch, m.queue...)
	clear(m.queue)
	m.queue = m.queue[:0]
	return batch
}

// Close refuses further posts. What was posted can still be taken.
func (m *Mailbox[T]) Close() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.closed = true
	Signal(m.wake)
}

// Signal wakes the receiver of a channel that has one place, without waiting. Signals that it has yet to take count as one.
func Signal(wake chan<- struct{}) {
	select {
	case wake <- struct{}{}:
	default:
	}
}
