package store

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"go.etcd.io/bbolt"

	"github.com/throwdown-games/throwdown/hub/internal/loop"
	"github.com/throwdown-games/throwdown/hub/internal/metrics"
	"github.com/throwdown-games/throwdown/hub/internal/when"
)

var (
	errClosed = errors.New("the store is closed")
	errHung   = errors.New("the disk has stopped answering")
)

// A commit costs much the same CPU however little it holds. So after one that writes have shared, which shows
// that the server is busy, the next begins pace times its length after it began, or maxPace after if that is sooner.
const pace, maxPace = 4, 2 * time.Millisecond

// write is one Put, Append or Delete.
type write struct {
	apply   func(*tables) (Rev, error)
	rev     Rev
	err     error
	due     time.Time // when its commit should begin
	done    chan struct{}
	timeout *time.Timer
}

// committer groups writes: all that arrive during one commit share the next, and its two fsyncs.
type committer struct {
	db      *bbolt.DB
	tails   *tails
	metrics *metrics.Set
	workers *loop.Pool          // whose stacks have grown to bbolt's depth
	queue   *loop.Inbox[*write] // in which nil is the alarm
	stopped chan struct{}
	spare   sync.Pool // of *write
	// began is when the commit under way started, or nil.
	began atomic.Pointer[time.Time]

	// These belong to the queue's receiver.
	batch       []*write
	due, rested time.Time
	alarm       loop.Alarm
	// The log is next trimmed at trimDue, from the entry trimmed on.
	trimDue time.Time
	trimmed []byte
}

func startCommitter(db *bbolt.DB, known *tails, m *metrics.Set) *committer {
	c := &committer{db: db, tails: known, metrics: m, workers: loop.NewPool(), stopped: make(chan struct{}), trimDue: time.Now()}
	c.spare.New = func() any { return &write{done: make(chan struct{}, 1), timeout: time.NewTimer(Timeout)} }
	c.queue = loop.NewInbox(c.workers, c.gather, c.end)
	c.alarm.Ring = func() { c.queue.Post(nil) }
	return c
}

func (c *committer) submit(ctx context.Context, apply func(*tables) (Rev, error)) (Rev, error) {
	if began := c.began.Load(); began != nil && time.Since(*began) >= Timeout {
		return 0, errHung // or retries would pile up behind it
	}
	w := c.spare.Get().(*write)
	w.apply, w.rev, w.due = apply, 0, time.Now()
	if since, unhurried := ctx.Value(unhurriedKey{}).(time.Time); unhurried {
		w.due = since.Add(maxDelay)
	}
	if !c.queue.Post(w) {
		return 0, errClosed
	}
	w.timeout.Reset(Timeout)
	select {
	case <-w.done:
		defer c.spare.Put(w)
		w.timeout.Stop()
		w.apply = nil
		return w.rev, w.err
	case <-w.timeout.C:
		return 0, context.DeadlineExceeded
	case <-ctx.Done():
		return 0, ctx.Err()
	}
}

// gather holds writes back until one of them is due. A commit costs as much CPU as dozens of moves.
func (c *committer) gather(writes []*write) {
	for _, w := range writes {
		if w == nil {
			c.alarm.Set(time.Time{})
		} else {
			c.batch, c.due = append(c.batch, w), when.Earliest(c.due, w.due)
		}
	}
	if len(c.batch) == 0 {
		return
	}
	if due := when.Latest(c.due, c.rested); !when.Due(due, time.Now()) {
		c.alarm.Set(due)
		return
	}
	c.alarm.Set(time.Time{})
	// On one core a commit holds up all else, so without this each write would get one of its own, and the rest would queue.
	runtime.Gosched()
	c.batch = slices.DeleteFunc(c.queue.TakeMore(c.batch), func(w *write) bool { return w == nil })
	c.commit()
}

func (c *committer) commit() {
	began := time.Now()
	c.began.Store(&began)
	defer c.began.Store(nil)
	c.applyAll(c.batch)
	took := time.Since(began)
	c.metrics.StoreLatency.Observe(took.Seconds())
	if len(c.batch) > 1 {
		c.rested = began.Add(min(pace*took, maxPace))
	}
	for _, w := range c.batch {
		w.done <- struct{}{}
	}
	clear(c.batch)
	c.batch, c.due = c.batch[:0], time.Time{}
	if when.Due(c.trimDue, began) {
		c.trim()
	}
}

func (c *committer) applyAll(batch []*write) {
	err := update(c.db, c.tails, func(t *tables) error {
		for _, w := range batch {
			w.err = guarded(func() (err error) {
				w.rev, err = w.apply(t)
				return err
			})
		}
		return nil
	})
	if errors.Is(err, ErrDamaged) && len(batch) > 1 { // a delete has tried to merge its page with a damaged one, which must spoil no other write
		c.applyAll(batch[:len(batch)/2])
		c.applyAll(batch[len(batch)/2:])
	} else if err != nil {
		for _, w := range batch {
			w.rev, w.err = 0, err
		}
	}
}

// trim has a commit of its own, so that damage in the log's old pages costs only their space.
func (c *committer) trim() {
	var last []byte
	more := false
	err := update(c.db, c.tails, func(t *tables) error {
		last, more = t.trim(c.trimmed)
		if last == nil {
			return ErrUnchanged
		}
		return nil
	})
	if last != nil && errors.Is(err, ErrDamaged) {
		c.trimmed = slices.Concat(last, []byte{0})
	}
	c.trimDue = time.Now().Add(trimEvery)
	if more {
		c.trimDue = time.Now().Add(trimAgain)
	}
}

func (c *committer) end() {
	c.alarm.Set(time.Time{})
	if len(c.batch) > 0 {
		c.commit()
	}
	close(c.stopped)
}

func (c *committer) stop() {
	c.queue.Close()
	<-c.stopped
	c.workers.Close()
}
