package directory

import "slices"

// Enqueue puts a member in the queue for a game, and out of any other. If that
// fills the seats it returns their players, and the caller must report back with Matched.
func (d *Directory) Enqueue(m *Member, game string, seats int) (group []*Member) {
	d.ask(func() {
		if m.queue == game {
			return
		}
		d.dequeue(m)
		m.queue = game
		m.show()
		waiting := append(d.queues[game], m) //nolint:gocritic // stored below
		if len(waiting) >= seats {
			group, waiting = slices.Clone(waiting[len(waiting)-seats:]), waiting[:len(waiting)-seats]
		}
		d.queues[game] = waiting
	})
	return group
}

// Matched ends the wait of a group. If its match was not made, all but the last to come go on waiting.
func (d *Directory) Matched(group []*Member, game string, made bool) {
	d.ask(func() {
		for i, m := range group {
			if m.queue != game {
				continue
			}
			d.dequeue(m)
			if !made && i < len(group)-1 {
				m.queue, d.queues[game] = game, append(d.queues[game], m)
			}
			m.show()
		}
	})
}

// Dequeue stops a member's wait for a game or, if game is empty, for any.
func (d *Directory) Dequeue(m *Member, game string) {
	d.ask(func() {
		if game == "" || game == m.queue {
			d.dequeue(m)
			m.show()
		}
	})
}

func (d *Directory) dequeue(m *Member) {
	if m.queue != "" {
		d.queues[m.queue] = slices.DeleteFunc(d.queues[m.queue], func(other *Member) bool { return other == m })
		m.queue = ""
	}
}
