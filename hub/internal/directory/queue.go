package directory

import (
	"slices"

	"github.com/throwdown-games/throwdown/client/wire"
)

// ErrPaired refuses a change of mind that comes too late.
var ErrPaired = wire.ErrNotAllowed.Errorf("An opponent has been found, and your match is about to begin.")

// Enqueue puts a member in the queue for a game, and out of any other. If that
// fills the seats it returns their players, and the caller must report back with Matched.
func (d *Directory) Enqueue(m *Member, game string, seats int) (group []*Member, err error) {
	d.ask(func() {
		if m.paired {
			err = ErrPaired
		}
		if m.paired || m.queue == game {
			return
		}
		d.dequeue(m)
		m.queue = game
		m.show()
		d.queues[game] = append(d.queues[game], m)
		group = d.takeGroup(game, seats)
	})
	return group, err
}

// takeGroup takes the first of a queue out of it, if there are enough to fill the seats.
func (d *Directory) takeGroup(game string, seats int) []*Member {
	waiting := d.queues[game]
	if len(waiting) < seats {
		return nil
	}
	d.queues[game] = slices.Clone(waiting[seats:])
	for _, m := range waiting[:seats] {
		m.paired = true
	}
	return waiting[:seats]
}

// Matched ends the wait of a group. If its match was not made, all but the last to come go on
// waiting. That may fill the seats again, and then the caller has the next group as if from Enqueue.
func (d *Directory) Matched(group []*Member, game string, made bool) (next []*Member) {
	d.ask(func() {
		for i, m := range group {
			if m.paired = false; m.queue != game {
				continue
			}
			d.dequeue(m)
			if !made && i < len(group)-1 {
				m.queue, d.queues[game] = game, append(d.queues[game], m)
			}
			m.show()
		}
		next = d.takeGroup(game, len(group))
	})
	return next
}

// Dequeue stops a member's wait for a game or, if game is empty, for any.
func (d *Directory) Dequeue(m *Member, game string) (err error) {
	d.ask(func() {
		switch {
		case game != "" && game != m.queue:
		case m.paired:
			err = ErrPaired
		default:
			d.dequeue(m)
			m.show()
		}
	})
	return err
}

func (d *Directory) dequeue(m *Member) {
	if m.queue != "" {
		d.queues[m.queue] = slices.DeleteFunc(d.queues[m.queue], func(other *Member) bool { return other == m })
		m.queue = ""
	}
}
