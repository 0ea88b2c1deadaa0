package loop

import "sync"

// Inbox is a [Mailbox] whose receiver has a goroutine only while there are messages.
type Inbox[T any] struct {
	crew  *Crew
	drain func()

	mu           sync.Mutex
	queue, spare []T
	awake        bool
	closed       bool
	posts        uint64

	taken uint64 // posts at the last batch; the receiver's own
}

// NewInbox returns an inbox that calls receive with each batch of messages, one
// call at a time, and ended when it is closed and empty.
func NewInbox[T any](crew *Crew, receive func([]T), ended func()) *Inbox[T] {
	in := &Inbox[T]{crew: crew}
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
	batch, in.taken = in.queue, in.posts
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
	in.posts++
	in.wake()
	return true
}

func (in *Inbox[T]) wake() {
	if !in.awake {
		in.awake = true
		in.crew.Go(in.drain)
	}
}

// Mark identifies all that has been received so far. Only the receiver may call it.
func (in *Inbox[T]) Mark() uint64 { return in.taken }

// CloseAt closes the inbox unless something was posted after mark, and reports whether it is closed.
func (in *Inbox[T]) CloseAt(mark uint64) bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.posts == mark {
		in.closed = true
		in.wake()
	}
	return in.closed
}

// Close refuses further posts. What was posted is still received.
func (in *Inbox[T]) Close() {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.closed = true
	in.wake()
}
