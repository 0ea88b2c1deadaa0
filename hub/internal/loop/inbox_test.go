package loop_test

import (
	"sync"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"

	"github.com/throwdown-games/throwdown/hub/internal/loop"
)

func TestAnInboxKeepsEachSendersOrderAndEndsOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pool := loop.NewPool()
		defer pool.Close()
		const senders, each = 8, 500
		var received [senders]int // unguarded, so the race detector sees two receivers at once
		ends := 0
		inbox := loop.NewInbox(pool, func(batch [][2]int) {
			for _, message := range batch {
				assert.Equal(t, received[message[0]], message[1])
				received[message[0]]++
			}
		}, func() { ends++ })

		var sending sync.WaitGroup
		for sender := range senders {
			sending.Go(func() {
				for n := range each {
					assert.True(t, inbox.Post([2]int{sender, n}))
				}
			})
		}
		sending.Wait()
		for range 2 {
			inbox.Close()
			synctest.Wait()
		}
		assert.False(t, inbox.Post([2]int{}))
		assert.Equal(t, [senders]int{each, each, each, each, each, each, each, each}, received)
		assert.Equal(t, 1, ends)
	})
}

func TestStuckLoopsHoldUpNoOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pool, stuck, served := loop.NewPool(), make(chan struct{}), false
		defer pool.Close()
		defer close(stuck)
		for range 1000 {
			loop.NewInbox(pool, func([]int) { <-stuck }, nil).Post(0)
		}
		loop.NewInbox(pool, func([]int) { served = true }, nil).Post(0)
		synctest.Wait()
		assert.True(t, served)
	})
}
