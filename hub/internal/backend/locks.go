package backend

import (
	"context"
	"sync"
)

// Locks is [Backend.Lock] within one process.
type Locks struct {
	held sync.Map // a name to a channel that closes on release
}

// Lock waits for a name.
func (l *Locks) Lock(_ context.Context, name string) (release func()) {
	released := make(chan struct{})
	for {
		other, taken := l.held.LoadOrStore(name, released)
		if !taken {
			break
		}
		<-other.(chan struct{})
	}
	return func() {
		l.held.Delete(name)
		close(released)
	}
}
