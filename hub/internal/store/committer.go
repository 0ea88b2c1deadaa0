package store

import (
	"context"
	"errors"
	"runtime"
	"sync/atomic"
	"time"

	"go.etcd.io/bbolt"

	"github.com/throwdown-games/throwdown/hub/internal/loop"
	"github.com/throwdown-games/throwdown/hub/internal/metrics"
)

var (
	errClosed = errors.New("the store is closed")
	errHung   = errors.New("the disk has stopped answering")
)

// write is one Put or Delete.
type write struct {
	key    string
	value  []byte
	remove bool
	rev    Rev // the one expected, and afterwards the new one
	err    error
	done   chan struct{}
	due    time.Time // when its commit should begin
}

// committer groups writes: all that arrive during one commit share the next, and its two fsyncs.
type committer struct {
	db      *bbolt.DB
	metrics *metrics.Set
	queue   *loop.Mailbox[*write]
	stopped chan struct{}
	// began is when the commit under way started, or nil.
	began atomic.Pointer[time.Time]
}

func startCommitter(db *bbolt.DB, m *metrics.Set) *committer {
	c := &committer{db: db, metrics: m, queue: loop.NewMailbox[*write](), stopped: make(chan struct{})}
	go c.run()
	return c
}

// Put implements [Store].
func (c *committer) Put(ctx context.Context, key string, value []byte, rev Rev) (Rev, error) {
	return c.submit(ctx, &write{key: key, value: value, rev: rev})
}

// Delete implements [Store].
func (c *committer) Delete(ctx context.Context, key string, rev Rev) error {
	_, err := c.submit(ctx, &write{key: key, remove: true, rev: rev})
	return err
}

func (c *committer) submit(ctx context.Context, w *write) (Rev, error) {
	if began := c.began.Load(); began != nil && time.Since(*began) >= Timeout {
		return 0, errHung // or retries would pile up behind it
	}
	w.done = make(chan struct{})
	if since, unhurried := ctx.Value(unhurriedKey{}).(time.Time); unhurried {
		w.due = since.Add(maxDelay)
	}
	if !c.queue.Post(w) {
		return 0, errClosed
	}
	ctx, cancel := context.WithTimeout(ctx, Timeout)
	defer cancel()
	select {
	case <-w.done:
		return w.rev, w.err
	case <-ctx.Done():
		return 0, ctx.Err()
	}
}

func (c *committer) run() {
	defer close(c.stopped)
	for batch := c.queue.Take(nil); len(batch) > 0; batch = c.queue.Take(batch) {
		batch = c.gather(batch)
		// On one core a commit holds up all else, so without this each write would get one of its own, and the rest would queue.
		runtime.Gosched()
		batch = c.queue.TakeMore(batch, time.Time{})
		began := time.Now()
		c.began.Store(&began)
		err := guarded(func() error { return c.db.Update(func(tx *bbolt.Tx) error { return applyAll(tx, batch) }) })
		c.began.Store(nil)
		c.metrics.StoreLatency.Observe(time.Since(began).Seconds())
		for _, w := range batch {
			if err != nil {
				w.err = err
			}
			close(w.done)
		}
	}
}

// gather adds to a batch until one of its writes is due. A commit costs as much CPU as dozens of moves.
func (c *committer) gather(batch []*write) []*write {
	due := batch[0].due
	for checked := 0; ; batch = c.queue.TakeMore(batch, due) {
		for _, w := range batch[checked:] {
			if w.due.Before(due) {
				due = w.due
			}
		}
		if checked = len(batch); !due.After(time.Now()) {
			return batch
		}
	}
}

func applyAll(tx *bbolt.Tx, batch []*write) error {
	items := tx.Bucket(itemsBucket)
	for _, w := range batch {
		w.err = guarded(func() error { return w.apply(items) })
	}
	return nil
}

func (w *write) apply(items *bbolt.Bucket) error {
	key := []byte(w.key)
	if item := items.Get(key); revOf(item) != w.rev || (item != nil && w.rev == 0) { // a damaged item may have lost its revision
		return ErrConflict
	}
	if w.remove {
		return items.Delete(key)
	}
	next, err := items.NextSequence()
	if err != nil {
		return err
	}
	w.rev = Rev(next)
	return items.Put(key, newItem(w.value, w.rev))
}

func (c *committer) stop() {
	c.queue.Close()
	<-c.stopped
}
