//go:build unix

package main

import (
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/client/wire"
)

// duel is a scripted match that the victim of a fault owns, between players on the two other nodes.
// B has picked paper before the fault, and wins if every pick that was acknowledged counts, and no other.
type duel struct {
	*trial
	victim *rigNode
	room   string
	a, b   *tab
	// These are on the victim. Stray is a second tab of a's.
	stray, spectator *tab
}

func (tr *trial) newDuel(victim int) *duel {
	t, n := tr.t, tr.node(victim)
	d := &duel{trial: tr, victim: n, a: newTab(t, tr.node(victim+1).url), b: newTab(t, tr.node(victim+2).url), spectator: newTab(t, n.url)}
	d.stray = &tab{cookie: d.a.cookie}
	d.stray.connect(t, n.url)
	invite := d.insist(d.a, wire.Request{Op: "challenge", Options: map[string]int{"first_to": 2}}).Challenge
	d.room = d.insist(d.b, wire.Request{Op: "accept", Challenge: invite}).Topic
	for _, c := range d.tabs() {
		d.insist(c, inRoom("watch", d.room))
		c.onView = func(topic string) {
			if topic == d.room {
				assert.NotEqual(t, "scissors", viewOf[standing](c, d.room).State.Last.A, "the stray pick was shown")
			}
		}
	}
	d.insist(d.b, picking(d.room, "paper", 1))
	require.Equal(t, n.name, tr.ownerOf(d.room), "the first node to watch a match owns it")
	return d
}

func (d *duel) tabs() []*tab { return []*tab{d.spectator, d.stray, d.a, d.b} }

// insist asks again for as long as the answer is `unavailable`. A pick that is then stale had gone through.
func (tr *trial) insist(c *tab, request wire.Request) (answer wire.Message) {
	tr.t.Helper()
	var err error
	tries := 0
	tr.until(request.Op+" is taken", func() bool {
		if tries++; tries > 1 {
			<-time.After(botPace)
		}
		answer, err = c.ask(request)
		return !refusedAs(err, wire.ErrUnavailable)
	})
	if tries == 1 || !refusedAs(err, wire.ErrStaleRound) {
		require.NoError(tr.t, err)
	}
	return answer
}

const strayID = 1000

// sendStrayPick sends the victim a pick that would win the first round.
func (d *duel) sendStrayPick() {
	request := picking(d.room, "scissors", 1)
	request.ID = strayID
	require.NoError(d.t, d.stray.send(request))
}

func (d *duel) strayAnswer() (answer wire.Message) {
	for answer.Re != strayID {
		var err error
		answer, err = d.stray.read()
		require.NoError(d.t, err)
	}
	return answer
}

// goOn ends the first round and begins the second without the victim. It returns when the game first took a move.
func (d *duel) goOn() time.Time {
	d.insist(d.a, picking(d.room, "rock", 1))
	moved := time.Now()
	d.insist(d.a, picking(d.room, "spock", 2))
	require.NotEqual(d.t, d.victim.name, d.ownerOf(d.room))
	d.expect("secret pick", d.a, 1, "rock", "paper")
	return moved
}

// awaitVictimsWatchers has those on the victim catch up by themselves, and checks that it has not written itself back in.
func (d *duel) awaitVictimsWatchers() {
	for _, c := range []*tab{d.stray, d.spectator} {
		require.NoError(d.t, c.await(func() bool {
			view := viewOf[standing](c, d.room)
			return view.State.Round == 2 && view.picked(0)
		}), "a watcher on the victim is behind")
		d.expect("match", c, 1, "rock", "paper")
	}
	require.NotEqual(d.t, d.victim.name, d.ownerOf(d.room))
}

// end plays the last round, which watchers see too.
func (d *duel) end(watchers ...*tab) {
	d.insist(d.b, picking(d.room, "lizard", 2))
	for _, c := range append(watchers, d.a, d.b) {
		require.NoError(d.t, c.await(func() bool { return viewOf[standing](c, d.room).Status == wire.Over }))
		d.expect("match", c, 2, "spock", "lizard")
	}
	d.ledger.expectRecord(viewOf[standing](d.b, d.room).Record)
	for _, c := range []*tab{d.stray, d.a, d.b} {
		_ = c.conn.CloseNow()
	}
}

// expect checks that b has won each round so far, and the last with these picks.
func (d *duel) expect(kind string, c *tab, round int, a, b string) {
	found := viewOf[standing](c, d.room)
	last := found.State.Last
	d.ledger.check(kind, last.Round == round && last.A == a && last.B == b && found.State.Scores.B == round, []any{round, a, b}, found)
}
