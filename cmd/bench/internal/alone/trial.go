package alone

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// A trial is one run of a workload. Its first error ends it: every later step
// returns at once with zero values, and end reports the error in place of any figure.
type trial struct {
	ctx  context.Context
	fail context.CancelCauseFunc

	profiles   string // a folder, or empty
	servers    []*server
	unanswered atomic.Int64
	turnedAway atomic.Int64 // starts that a busy server refused
}

func newTrial(ctx context.Context) *trial {
	t := &trial{}
	t.ctx, t.fail = context.WithCancelCause(ctx)
	return t
}

// check ends the trial on an error, and reports whether it goes on.
func (t *trial) check(err error) bool {
	if err != nil {
		t.fail(err)
	}
	return t.running()
}

func (t *trial) running() bool { return t.ctx.Err() == nil }

// end closes every connection and server.
func (t *trial) end() error {
	t.settle()
	for _, s := range t.servers {
		t.check(s.CheckStore(t.ctx))
	}
	err := context.Cause(t.ctx)
	t.fail(nil)
	for _, s := range t.servers {
		s.Stop()
	}
	return err
}

// settle waits until each request is answered, or one has failed the trial by taking too long.
func (t *trial) settle() {
	for t.unanswered.Load() > 0 && t.running() {
		t.rest(10 * time.Millisecond)
	}
}

func (t *trial) rest(d time.Duration) {
	select {
	case <-time.After(d):
	case <-t.ctx.Done():
	}
}

// schedule calls step, which must not wait, perSecond times a second for d. It makes up for steps that are late.
func (t *trial) schedule(perSecond float64, d time.Duration, step func(i int)) {
	began := time.Now()
	for i := 0; t.running(); i++ {
		due := time.Duration(float64(i) / perSecond * float64(time.Second))
		t.rest(min(due, d) - time.Since(began))
		if due >= d || !t.running() {
			return
		}
		step(i)
	}
}

// gather makes n of something, many at a time so that they share the store's commits.
func gather[T any](n int, one func() T) []T { return gatherEach(n, func(int) T { return one() }) }

// gatherEach is gather that tells each its number.
func gatherEach[T any](n int, one func(i int) T) []T {
	const atOnce = 200
	all := make([]T, n)
	var workers sync.WaitGroup
	for first := range atOnce {
		workers.Go(func() {
			for i := first; i < n; i += atOnce {
				all[i] = one(i)
			}
		})
	}
	workers.Wait()
	return all
}

// delays collects measurements from many goroutines.
type delays struct {
	mu  sync.Mutex
	all []time.Duration
}

func (d *delays) add(delay time.Duration) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.all = append(d.all, delay)
}

// take returns what was added since the last take, in ascending order.
func (d *delays) take() []time.Duration {
	d.mu.Lock()
	all := d.all
	d.all = nil
	d.mu.Unlock()
	slices.Sort(all)
	return all
}

// percentile returns the least of the sorted delays that p in 100 do not exceed.
func percentile(sorted []time.Duration, p int) time.Duration {
	if len(sorted) == 0 {
		return 0
	}
	return sorted[(len(sorted)*p+99)/100-1]
}
