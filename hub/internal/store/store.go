// Package store keeps what must outlive the process, as versioned documents
// that change by compare-and-set on one key.
package store

import (
	"context"
	"errors"
	"time"
)

// Rev identifies one value of a key. Zero stands for a key that does not exist.
type Rev uint64

// The errors that callers tell apart. After any other error from a write, it is unknown whether it took effect.
var (
	ErrNotFound = errors.New("not in the store")
	ErrConflict = errors.New("changed by another writer")
	ErrDamaged  = errors.New("damaged or unreadable")
)

// Timeout is how long a caller waits for one read or write.
const Timeout = 10 * time.Second

// Store is a key-value store that is safe for concurrent use. A write that
// returns no error is durable.
type Store interface {
	// Get returns a key's value and revision.
	Get(ctx context.Context, key string) ([]byte, Rev, error)
	// Put replaces the value that has revision rev, and returns the new, higher revision.
	Put(ctx context.Context, key string, value []byte, rev Rev) (Rev, error)
	// Append adds data to the end of the value that has revision rev, which must exist, and returns
	// the new, higher revision. It costs what data does, however long the value is.
	Append(ctx context.Context, key string, data []byte, rev Rev) (Rev, error)
	// Delete removes the value that has revision rev.
	Delete(ctx context.Context, key string, rev Rev) error
	// Keys calls visit with every key that has the prefix, until visit returns an error. Visit may use the store.
	Keys(ctx context.Context, prefix string, visit func(key string) error) error
	// Aged is Keys for the keys that were last put or appended to at or after from, which may be zero, and before to.
	// The prefix is a kind's name and a dot. It costs what it visits, however many other keys there are. It may
	// visit a key twice, or one that has changed since.
	Aged(ctx context.Context, prefix string, from, to time.Time, visit func(key string) error) error
	// Close finishes the writes that are under way.
	Close() error
}

// maxDelay is how long after its change an unhurried write may wait for others to share a commit. The wait
// overlaps the commit under way, and leaves most of the promised second for its own.
const maxDelay = 250 * time.Millisecond

type unhurriedKey struct{}

// Unhurried marks the writes made with the returned context as ones that no player waits for, of a change made at since.
func Unhurried(ctx context.Context, since time.Time) context.Context {
	return context.WithValue(ctx, unhurriedKey{}, since)
}
