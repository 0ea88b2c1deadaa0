package versus

import (
	"context"
	"math/rand/v2"
	"slices"
	"sync"
	"time"
)

var began = time.Now()

// clock is the time since the process began.
func clock() time.Duration { return time.Since(began) }

// wheel gives each player a turn in every period, from one timer. It makes up for turns that are late.
type wheel struct {
	mu    sync.Mutex
	slots [][]*player // one for each millisecond
	rng   *rand.Rand
}

func newWheel(period time.Duration) *wheel {
	return &wheel{slots: make([][]*player, period.Milliseconds()), rng: rand.New(rand.NewPCG(1, 1))} //nolint:gosec // seeded on purpose
}

func (w *wheel) add(p *player) {
	w.mu.Lock()
	defer w.mu.Unlock()
	slot := &w.slots[w.rng.IntN(len(w.slots))]
	*slot = append(*slot, p)
}

func (w *wheel) remove(gone map[*player]bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for i := range w.slots {
		w.slots[i] = slices.DeleteFunc(w.slots[i], func(p *player) bool { return gone[p] })
	}
}

func (w *wheel) turn(ctx context.Context) {
	for i, due := 0, clock(); len(w.slots) > 0 && ctx.Err() == nil; i, due = (i+1)%len(w.slots), due+time.Millisecond {
		time.Sleep(due - clock())
		w.mu.Lock()
		for _, p := range w.slots[i] {
			p.move(due)
		}
		w.mu.Unlock()
	}
}

func pause(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}
