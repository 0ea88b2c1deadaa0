package backlog_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/throwdown-games/throwdown/hub/internal/backlog"
	"github.com/throwdown-games/throwdown/hub/internal/room/core"
)

// show notes a change that was shown some time ago, and is saved after some more.
func show(b *backlog.Backlog, room string, ago, savedIn time.Duration) {
	b.Set(room, core.Unsaved{Since: time.Now().Add(-ago), Shown: true}, time.Now())
	time.AfterFunc(savedIn, func() { b.Set(room, core.Unsaved{}, time.Now()) })
}

func heldFor(b *backlog.Backlog) float64 {
	began := time.Now()
	b.Yield(began)
	return time.Since(began).Seconds()
}

func TestPlayGoesOnWhileSavesAreInTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := backlog.New()
		show(b, "a", 300*time.Millisecond, 50*time.Millisecond)
		assert.Zero(t, heldFor(b))
		assert.False(t, b.Behind(time.Now()))
	})
}

func TestOneLateSaveHoldsPlayUntilAllThatWasShownIsSaved(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b, latecomer := backlog.New(), make(chan float64)
		show(b, "late", 410*time.Millisecond, 50*time.Millisecond)
		show(b, "young", 0, 200*time.Millisecond)
		time.AfterFunc(100*time.Millisecond, func() { latecomer <- heldFor(b) })
		assert.InDelta(t, 0.2, heldFor(b), 0.02)
		assert.InDelta(t, 0.1, <-latecomer, 0.02)
		assert.True(t, b.Behind(time.Now()))
	})
}

func TestAHungDiskHoldsPlayOnlyWhileThePromiseCanBeKept(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := backlog.New()
		show(b, "a", 500*time.Millisecond, time.Hour)
		assert.InDelta(t, 0.5, heldFor(b), 0.02)
		assert.Zero(t, heldFor(b))
	})
}

func TestOnlyTheFirstTickWaitsForALateSave(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b, ticked := backlog.New(), make(chan time.Time, 3)
		tick := func() { b.After(time.Now(), func() { ticked <- time.Now() }) }
		began := time.Now()
		show(b, "late", 410*time.Millisecond, 200*time.Millisecond)
		go tick()
		synctest.Wait()
		tick()
		assert.Equal(t, began, time.Now())
		for range 2 {
			assert.InDelta(t, 0.2, (<-ticked).Sub(began).Seconds(), 0.02)
		}
		tick()
		assert.Len(t, ticked, 1)
	})
}
