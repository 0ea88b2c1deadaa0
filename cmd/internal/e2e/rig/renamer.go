package rig

import (
	"math/rand/v2"
	"strconv"
	"testing"
)

// Renamer is a player who keeps changing their name.
type Renamer struct {
	*Tab
	id, seen, asked string
}

// NewRenamer connects a new player.
func NewRenamer(t *testing.T, url string) *Renamer {
	c := NewTab(t, url)
	return &Renamer{Tab: c, id: c.Me().ID, seen: c.Me().Name}
}

// Resume implements [Actor].
func (r *Renamer) Resume(l *Ledger, url string) {
	r.Connect(l.T, url)
	me := r.Me()
	l.Check("name", me.ID == r.id && (me.Name == r.seen || me.Name == r.asked), r.seen, me)
	r.seen = me.Name
}

// Step implements [Actor].
func (r *Renamer) Step(rng *rand.Rand) error {
	if rng.IntN(3) > 0 {
		return nil
	}
	r.asked = "Ada " + strconv.Itoa(rng.IntN(1e9))
	_, err := r.Ask(Renaming(r.asked))
	return err
}

// Settle implements [Actor].
func (r *Renamer) Settle() {
	_ = r.Drain()
	r.seen = r.Me().Name
}
