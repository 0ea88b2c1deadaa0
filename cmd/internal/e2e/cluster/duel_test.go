//go:build unix

package cluster_test

import (
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/cmd/internal/e2e/rig"
)

// duel is a scripted match that the victim of a fault owns, between players on the two other nodes.
// B has picked paper before the fault, and wins if every pick that was acknowledged counts, and no other.
type duel struct {
	*trial
	victim *node
	room   string
	a, b   *rig.Tab
	// These are on the victim. Stray is a second tab of a's.
	stray, spectator *rig.Tab
}

func (tr *trial) newDuel(victim int) *duel {
	t, n := tr.t, tr.node(victim)
	d := &duel{trial: tr, victim: n, a: rig.NewTab(t, tr.node(victim+1).URL), b: rig.NewTab(t, tr.node(victim+2).URL), spectator: rig.NewTab(t, n.URL)}
	d.stray = &rig.Tab{Cookie: d.a.Cookie}
	d.stray.Connect(t, n.URL)
	invite := d.insist(d.a, wire.Request{Op: "challenge", Options: map[string]int{"first_to": 2}}).Challenge
	d.room = d.insist(d.b, wire.Request{Op: "accept", Challenge: invite}).Topic
	for _, c := range d.tabs() {
		d.insist(c, rig.InRoom("watch", d.room))
		c.OnView = func(topic string) {
			if topic == d.room {
				assert.NotEqual(t, "scissors", rig.ViewOf[rig.Standing](c, d.room).State.Last.A, "the stray pick was shown")
			}
		}
	}
	d.insist(d.b, rig.Picking(d.room, "paper", 1))
	require.Equal(t, n.name, tr.ownerOf(d.room), "the first node to watch a match owns it")
	return d
}

func (d *duel) tabs() []*rig.Tab { return []*rig.Tab{d.spectator, d.stray, d.a, d.b} }

// insist asks again for as long as the answer is `unavailable`. A pick that is then stale had gone through.
func (tr *trial) insist(c *rig.Tab, request wire.Request) (answer wire.Message) {
	tr.t.Helper()
	var err error
	tries := 0
	tr.until(request.Op+" is taken", func() bool {
		if tries++; tries > 1 {
			<-time.After(rig.BotPace)
		}
		answer, err = c.Ask(request)
		return !rig.RefusedAs(err, wire.ErrUnavailable)
	})
	if tries == 1 || !rig.RefusedAs(err, wire.ErrStaleRound) {
		require.NoError(tr.t, err)
	}
	return answer
}

const strayID = 1000

// sendStrayPick sends the victim a pick that would win the first round.
func (d *duel) sendStrayPick() {
	request := rig.Picking(d.room, "scissors", 1)
	request.ID = strayID
	require.NoError(d.t, d.stray.Send(request))
}

func (d *duel) strayAnswer() (answer wire.Message) {
	for answer.Re != strayID {
		var err error
		answer, err = d.stray.Read()
		require.NoError(d.t, err)
	}
	return answer
}

// goOn ends the first round and begins the second without the victim. It returns when the game first took a move.
func (d *duel) goOn() time.Time {
	d.insist(d.a, rig.Picking(d.room, "rock", 1))
	moved := time.Now()
	d.insist(d.a, rig.Picking(d.room, "spock", 2))
	require.NotEqual(d.t, d.victim.name, d.ownerOf(d.room))
	d.expect("secret pick", d.a, 1, "rock", "paper")
	return moved
}

// awaitVictimsWatchers has those on the victim catch up by themselves, and checks that it has not written itself back in.
func (d *duel) awaitVictimsWatchers() {
	for _, c := range []*rig.Tab{d.stray, d.spectator} {
		require.NoError(d.t, c.Await(func() bool {
			view := rig.ViewOf[rig.Standing](c, d.room)
			return view.State.Round == 2 && view.Picked(0)
		}), "a watcher on the victim is behind")
		d.expect("match", c, 1, "rock", "paper")
	}
	require.NotEqual(d.t, d.victim.name, d.ownerOf(d.room))
}

// end plays the last round, which watchers see too.
func (d *duel) end(watchers ...*rig.Tab) {
	d.insist(d.b, rig.Picking(d.room, "lizard", 2))
	for _, c := range append(watchers, d.a, d.b) {
		require.NoError(d.t, c.Await(func() bool { return rig.ViewOf[rig.Standing](c, d.room).Status == wire.Over }))
		d.expect("match", c, 2, "spock", "lizard")
	}
	d.ledger.ExpectRecord(rig.ViewOf[rig.Standing](d.b, d.room).Record)
	for _, c := range []*rig.Tab{d.stray, d.a, d.b} {
		_ = c.Conn.CloseNow()
	}
}

// expect checks that b has won each round so far, and the last with these picks.
func (d *duel) expect(kind string, c *rig.Tab, round int, a, b string) {
	found := rig.ViewOf[rig.Standing](c, d.room)
	last := found.State.Last
	d.ledger.Check(kind, last.Round == round && last.A == a && last.B == b && found.State.Scores.B == round, []any{round, a, b}, found)
}
