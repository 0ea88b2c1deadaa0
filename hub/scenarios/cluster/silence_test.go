package cluster_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	. "github.com/throwdown-games/throwdown/hub/internal/rig"
)

// heardWhileCutOff has a player of Tetris fall silent, and be heard again while her node's lease has lapsed.
func heardWhileCutOff(c *Nodes) (ada, fan *Tab, room string) {
	ada = c.PlayerOn(0, "Ada")
	room = PlayTetris(ada)
	fan = c.SpectatorOn(0, room)
	ada.Stall()
	fan.SeesWithin(5*time.Second, room, `{"status":"paused"}`)
	c.Node[0].Cut()
	Pass(leaseTime + time.Second)
	ada.Resume()
	Pass(2 * time.Second)
	ada.OK(Ping())
	return ada, fan, room
}

func TestALinkThatIsHeardAgainWaitsForAGameThatIsOutOfReach(t *testing.T) {
	ClusterScenario(t, func(t *testing.T, c *Nodes) {
		ada, fan, room := heardWhileCutOff(c)
		assert.Equal(t, "unavailable", ada.Do(Act(room, "right")).Code)
		c.Node[0].Mend()
		fan.SeesWithin(5*time.Second, room, `{"status":"playing"}`)
		ada.OK(Act(room, "right"))
		fan.Sees(room, `{"status":"playing","state":{"piece":{"x":1}}}`)
	})
}

func TestALinkThatEndsWhileItWaitsForAGameIsNotPutBack(t *testing.T) {
	ClusterScenario(t, func(_ *testing.T, c *Nodes) {
		ada, fan, room := heardWhileCutOff(c)
		ada.Drop()
		c.Node[0].Mend()
		Pass(failoverTime)
		fan.Has(room, `{"status":"paused"}`)
	})
}
