package simulation_test

import (
	"cmp"
	"slices"
	"time"

	"github.com/stretchr/testify/require"

	. "github.com/throwdown-games/throwdown/hub/internal/rig"
)

func (c *call) text(field string) string {
	text, _ := c.Request[field].(string)
	return text
}

func (c *call) acknowledged() bool {
	answer, answered := c.tab.Answered(c.id)
	return answered && answer.Type != "error"
}

// mayFollow reports whether c can have taken effect after other did.
func (c *call) mayFollow(other *call) bool {
	answer, answered := c.tab.Answered(c.id)
	if !answered || answer.Code == "unavailable" && c.text("topic") != "" { // a room takes back such a write when it can
		return true
	}
	return (answer.Type != "error" || answer.Code == "unavailable") && !answer.At.Before(other.sent)
}

// after returns the calls with one of some ops, on the same topic, that can have taken effect after c.
func (sim *simulation) after(c *call, ops ...string) (later []*call) {
	for _, other := range sim.calls {
		if slices.Contains(ops, other.text("op")) && other.text("topic") == c.text("topic") && other.mayFollow(c) {
			later = append(later, other)
		}
	}
	return later
}

// checkAcknowledged looks for the effect of every request that has succeeded since the run began.
func (sim *simulation) checkAcknowledged() {
	Pass(5 * time.Second) // for the players' request rates
	for _, player := range sim.players {
		witness := player.browser.Tab()
		for _, c := range sim.calls {
			if c.tab.ID == player.id && c.acknowledged() {
				sim.checkKept(witness, c)
			}
		}
		witness.Drop()
	}
	Settle()
}

func (sim *simulation) checkKept(witness *Tab, c *call) {
	kept := true
	answer, _ := c.tab.Answered(c.id)
	if room := cmp.Or(c.text("topic"), answer.Topic); sim.hosted[room] {
		sim.checkSeatIsKept(witness, c, room)
		return
	}
	switch c.text("op") {
	case "name":
		kept = slices.ContainsFunc(sim.after(c, "name"), func(later *call) bool { return later.text("name") == witness.Text("me", "name") })
	case "open":
		kept = witness.Get("me", "rooms."+answer.Topic) != nil
	case "challenge":
		kept = witness.Do(Peek(answer.Challenge)).Type == "ok"
	case "decline":
		kept = witness.Get("me", "challenges."+c.text("challenge")) == nil
	case "accept":
		kept = look(witness, answer.Topic, "status") == "over" || witness.Get("me", "rooms."+answer.Topic) != nil
	case "leave":
		seat, _ := look(witness, c.text("topic"), "you").(string)
		kept = witness.Get(c.text("topic"), "seats."+seat+".left") != nil && witness.Get("me", "rooms."+c.text("topic")) == nil
	case "act":
		kept = sim.pickIsKept(witness, c)
	case "restart":
		round, _ := look(witness, c.text("topic"), "state.round").(float64)
		kept = int(round) <= 1+len(sim.after(c, "act"))
	}
	require.True(sim.T, kept, "lost what was acknowledged: %v\nme: %s\nroom: %s", c.Request, witness.View("me"), witness.View(c.text("topic")))
}

func (sim *simulation) pickIsKept(witness *Tab, c *call) bool {
	args, isPick := c.Request["args"].(Object)
	if !isPick || len(sim.after(c, "start", "restart")) > 0 {
		return true
	}
	room, round := c.text("topic"), float64(args["round"].(int))
	if look(witness, room, "state.last.round") == round {
		return witness.Get(room, "state.last."+witness.Text(room, "you")) == c.text("move")
	}
	return float64(witness.Int(room, "state.round")) > round || witness.Get(room, "state.pick") == c.text("move")
}

// look returns part of a room's view, and watches the room first if need be.
func look(witness *Tab, room, path string) any {
	if witness.View(room) == "" {
		witness.OK(Watch(room))
	}
	return witness.Get(room, path)
}
