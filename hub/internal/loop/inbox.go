// Package loop has what every loop needs: an inbox that never makes a sender
// wait, an alarm, and a way to run work beside it.
package loop

import "sync"

// Inbox is a queue with many senders and one receiver, which has a goroutine only while there are
// messages. It has no bound of its own: each sender keeps only a bounded number of messages in it.
type Inbox[T any] struct {
	pool  *Pool
	drain func()

	mu           sync.Mutex
	queue, spare []T
	awake        bool
	closed       bool
}

// NewInbox returns an inbox that calls receive with each batch of messages, one
// call at a time, and ended when it is closed and empty.
func NewInbox[T any](pool *Pool, receive func([]T), ended func()) *Inbox[T] {
	in := &Inbox[T]{pool: pool}
	in.drain = func() {
		batch, closed := in.take()
		for ; len(batch) > 0; batch, closed = in.take() {
			receive(batch)
			clear(batch)
		}
		if closed {
			ended()
		}
	}
	return in
}

func (in *Inbox[T]) take() (batch []T, closed bool) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if len(in.queue) == 0 {
		in.awake = in.closed // so that nothing wakes it after its end
		return nil, in.closed
	}
	batch = in.queue
	in.queue, in.spare = in.spare[:0], batch
	return batch, false
}

// Post adds a message, and reports false if the inbox is closed.
func (in *Inbox[T]) Post(message T) bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.closed {
		return false
	}
	in.queue = append(in.queue, message)
	in.wake()
	return true
}

func (in *Inbox[T]) wake() {
	if !in.awake {
		in.awake = true
		in.pool.Go(in.drain)
	}
}

// TakeMore appends to batch what has been posted since the receiver was called. Only the receiver may call it.
func (in *Inbox[T]) TakeMore(batch []T) []T {
	in.mu.Lock()
	defer in.mu.Unlock()
	batch = append(batch, in.queue...)
	clear(in.queue)
	in.queue = in.queue[:0]
	return batch
}

// CloseIfEmpty closes the inbox unless a message waits, and reports whether it did. Only the receiver may call it.
func (in *Inbox[T]) CloseIfEmpty() bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.closed = in.closed || len(in.queue) == 0
	return in.closed
}

// Close refuses further posts. What was posted is still received.
func (in *Inbox[T]) Close() {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.closed = true
	in.wake()
}
