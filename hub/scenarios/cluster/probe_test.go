package cluster_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	. "github.com/throwdown-games/throwdown/hub/internal/rig"
)

const stalled, notStalled = `{"stalled":true}`, `{"stalled":null}`

func TestTheMatchOfANodeWhoseProcessHasGoneGoesOnWithinASecond(t *testing.T) {
	ClusterScenario(t, func(t *testing.T, c *Nodes) {
		ada, bo, spectator, room := c.MatchOn(2)
		fan := c.SpectatorOn(0, room)
		ada.OK(Pick(room, 1, "spock"))
		c.Node[2].Break()
		Pass(300 * time.Millisecond)
		ada.Has(room, `{"stalled":true,"state":{"pick":"spock"}}`)
		bo.Has(room, `{"stalled":true,"state":{"pick":null}}`)
		fan.Has(room, stalled)
		assert.Zero(t, c.Takeovers())

		Pass(500 * time.Millisecond)
		for _, viewer := range []*Tab{ada, bo, fan} {
			viewer.Has(room, notStalled)
		}
		bo.OK(Pick(room, 1, "rock"))
		ada.Sees(room, `{"state":{"scores":{"a":1}}}`)
		assert.Equal(t, 1, c.Takeovers())
		c.SpectatorOn(0, "lobby").SeesWithin(time.Second, "lobby", `{"players":{%q:null}}`, spectator.ID)
	})
}

func TestTwoNodesThatGoTogetherAreBothNoticed(t *testing.T) {
	ClusterScenario(t, func(_ *testing.T, c *Nodes) {
		rooms := map[string]*Tab{}
		for node := range 2 {
			player := c.PlayerOn(node, fmt.Sprint("Player ", node))
			room := player.OK(Open("rps")).Topic
			rooms[room] = c.TabOn(2, player, room)
		}
		c.Node[0].Break()
		c.Node[1].Break()
		Pass(800 * time.Millisecond)
		for room := range rooms {
			c.Runs(2, room)
		}
	})
}

func TestANodeThatReconnectsAtOnceKeepsItsRooms(t *testing.T) {
	ClusterScenario(t, func(t *testing.T, c *Nodes) {
		ada, bo, _, room := c.MatchOn(2)
		for range 10 {
			c.Node[2].Break()
			c.Node[2].Mend()
			Pass(1530 * time.Millisecond)
			ada.Has(room, notStalled)
		}
		assert.Zero(t, c.Takeovers())
		WinRounds(1, room, ada, bo)
	})
}

func TestWithoutItsServersWordANodeIsLeftToItsLease(t *testing.T) {
	ClusterScenario(t, func(t *testing.T, c *Nodes) {
		ada, _, _, room := c.MatchOn(2)
		for _, n := range c.Node {
			n.Lose(func(subject, _ string) bool { return strings.HasPrefix(subject, "$SYS.") })
		}
		c.Node[2].Break()
		Pass(leaseTime)
		ada.Has(room, stalled)
		assert.Zero(t, c.Takeovers())
		ada.SeesWithin(leaseTime, room, notStalled)
		assert.Equal(t, 1, c.Takeovers())
	})
}

func TestALiveNodeThatWasTakenForDeadChecksItsRooms(t *testing.T) {
	ClusterScenario(t, func(_ *testing.T, c *Nodes) {
		ada, bo, spectator, room := c.MatchOn(0)
		c.Node[0].Break()
		Pass(time.Second)
		c.Runs(1, room)
		c.TabOn(2, ada, room).OK(Pick(room, 1, "rock"))
		bo.OK(Pick(room, 1, "lizard"))

		c.Node[0].Mend() // long before its lease would have lapsed
		Pass(2500 * time.Millisecond)
		for _, viewer := range []*Tab{ada, spectator} {
			viewer.Has(room, `{"stalled":null,"state":{"round":2,"last":{"a":"rock","b":"lizard"}}}`)
		}
		WinRounds(1, room, ada, bo)
		c.Runs(1, room)
	})
}

func TestTheRoomsOfASilentNodeAreStalledUntilItIsBack(t *testing.T) {
	ClusterScenario(t, func(t *testing.T, c *Nodes) {
		ada, bo, _, room := c.MatchOn(2)
		c.Node[2].Cut()
		ada.SeesWithin(3500*time.Millisecond, room, stalled)
		c.Node[2].Mend()
		ada.SeesWithin(2*time.Second, room, notStalled)
		assert.Zero(t, c.Takeovers())
		WinRounds(1, room, ada, bo)
	})
}

func TestANodeThatIsCutOffShowsTheOthersRoomsAsStalled(t *testing.T) {
	ClusterScenario(t, func(_ *testing.T, c *Nodes) {
		ada, bo, _, room := c.MatchOn(2)
		c.Node[0].Cut()
		ada.SeesWithin(leaseTime+2*time.Second, room, stalled)
		bo.Has(room, notStalled)
		c.Node[0].Mend()
		ada.SeesWithin(failoverTime, room, notStalled)
	})
}
