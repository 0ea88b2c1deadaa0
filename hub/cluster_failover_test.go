package hub_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	// leaseTime is how long a node goes on after its last renewal.
	leaseTime = 4 * time.Second
	// evictTime is how long a node keeps its sockets once it has paused its games.
	evictTime = 20 * time.Second
	// failoverTime is the promise for the games of a dead node.
	failoverTime = 10 * time.Second
)

func TestANodeThatIsCutOffPausesRefusesEvictsAndRecovers(t *testing.T) {
	clusterScenario(t, func(t *testing.T, c *nodes) {
		ada := c.playerOn(0, "Ada")
		solo, falling := ada.OK(open("rps")).Topic, playTetris(ada)
		settle()
		cutAt := time.Now()
		c.node[0].Cut()
		pass(leaseTime + time.Second)
		assert.Equal(t, http.StatusServiceUnavailable, c.node[0].readiness())
		assert.Equal(t, http.StatusOK, c.node[1].readiness())
		ada.Has(falling, `{"status":"paused"}`)
		y := ada.Int(falling, "state.piece.y")
		for _, r := range []request{pick(solo, 1, "rock"), act(falling, "right"), name("Eve"), invite()} {
			assert.Equal(t, "unavailable", ada.DoWithin(failoverTime, r).Code, r)
		}

		pass(time.Until(cutAt.Add(leaseTime + evictTime - time.Second)))
		ada.OK(ping())
		ada.Has(falling, `{"state":{"piece":{"y":%d}}}`, y)
		pass(time.Second)
		ada.Closed(websocket.StatusTryAgainLater)

		c.node[0].Mend()
		pass(3 * time.Second)
		assert.Equal(t, http.StatusOK, c.node[0].readiness())
		ada = c.tabOn(0, ada, solo, falling)
		ada.Has("me", `{"name":"Ada","challenges":{}}`)
		ada.OK(pick(solo, 1, "rock"))
		ada.Sees(falling, `{"status":"playing","state":{"piece":{"y":%d}}}`, y+1)
		c.spectatorOn(1, "lobby").Sees("lobby", `{"players":{%q:{"name":"Ada"}}}`, ada.ID)
	})
}

func TestAGameGoesOnByItselfAfterAShortCut(t *testing.T) {
	clusterScenario(t, func(t *testing.T, c *nodes) {
		ada := c.playerOn(0, "Ada")
		room := playTetris(ada)
		settle()
		c.node[0].Cut()
		pass(12 * time.Second)
		ada.Has(room, `{"status":"paused"}`)
		y := ada.Int(room, "state.piece.y")
		c.node[0].Mend()
		ada.SeesWithin(5*time.Second, room, `{"status":"playing","state":{"piece":{"y":%d}}}`, y+1)
		ada.OK(act(room, "right"))
		assert.Zero(t, c.takeovers())
	})
}

func TestANodeLeavesANATSServerThatAnswersOnlyPings(t *testing.T) {
	clusterScenario(t, func(t *testing.T, c *nodes) {
		ada := c.playerOn(0, "Ada")
		room := playTetris(ada)
		settle()
		c.node[0].Lose(func(_, _ string) bool { return !strings.Contains(c.log.String(), "reconnected to NATS") })
		ada.SeesWithin(leaseTime+2*time.Second, room, `{"status":"paused"}`)
		ada.SeesWithin(evictTime, room, `{"status":"playing"}`)
		ada.OK(act(room, "right"))
		assert.Zero(t, c.takeovers())
	})
}

func TestADeadNodesMatchGoesOnElsewhereAndNobodyForfeits(t *testing.T) {
	clusterScenario(t, func(t *testing.T, c *nodes) {
		ada, bo, spectator, room := c.matchOn(0)
		winRounds(1, room, ada, bo)
		ada.OK(pick(room, 2, "spock"))
		c.kill(0, ada, spectator)
		killed := time.Now()

		ada = c.tabOn(2, ada)
		require.Empty(t, ada.DoWithin(failoverTime, watch(room)).Code, "one watch is enough")
		ada.Has(room, `{"state":{"scores":{"a":1},"pick":"spock"}}`)
		pass(time.Second) // each node learns of the death at a renewal of its own
		bo.OK(pick(room, 2, "rock"))
		assert.Less(t, time.Since(killed), failoverTime)
		pass(grace + time.Second)
		ada.Has(room, `{"state":{"scores":{"a":2}}}`)
		bo.Has(room, bothPresent)
		assert.Equal(t, 1, c.takeovers())
	})
}

func TestASuccessorDoesNotWaitForADeadNodeAllOverAgain(t *testing.T) {
	clusterScenario(t, func(t *testing.T, c *nodes) {
		ada := c.playerOn(0, "Ada")
		room := ada.OK(open("rps")).Topic
		c.kill(0, ada)
		pass(7 * time.Second)

		dead := c.node[0]
		c.startNode(0)
		assert.Empty(t, c.tabOn(0, ada).DoWithin(3*time.Second, watch(room)).Code)
		dead.Mend()
		require.NoError(t, dead.Shutdown(t.Context()))
	})
}

func TestANodeThatLostARoomCanNeitherOverwriteNorAcknowledge(t *testing.T) {
	// The old owner's write is on its way all the while, and arrives after the new owner's.
	for held, hold := range map[string]func(*nodes){
		"in the network": func(*nodes) {},
		"in the node":    func(c *nodes) { c.disk.set(fault{delay: 14 * time.Second}) },
	} {
		t.Run(held, func(t *testing.T) {
			clusterScenario(t, func(t *testing.T, c *nodes) {
				ada, bo, spectator, room := c.matchOn(0)
				c.node[0].Cut()
				hold(c)
				stale := ada.Send(pick(room, 1, "spock"))
				settle()
				c.disk.set(fault{})
				pass(failoverTime)
				c.runs(1, room)
				again := c.tabOn(2, ada, room)
				again.OK(pick(room, 1, "rock"))
				bo.OK(pick(room, 1, "lizard"))

				c.node[0].Mend()
				pass(failoverTime)
				assert.Equal(t, "unavailable", ada.Answer(stale).Code)
				c.runs(1, room)
				assert.Contains(t, c.stored("room."+room), `"a":"rock","b":"lizard"`)
				for _, viewer := range []*tab{ada, spectator, bo, again} {
					viewer.Has(room, `{"state":{"round":2,"picked":{"a":null},"last":{"a":"rock","b":"lizard"}}}`)
					assert.NotContains(t, joined(viewer.Frames()), "spock")
				}
				winRounds(1, room, ada, bo)
			})
		})
	}
}

func TestAnOutageOfNATSCausesNoTakeoverAndNoForfeit(t *testing.T) {
	for back, apart := range map[string]time.Duration{"together": 0, "one by one": time.Second} {
		t.Run(back, func(t *testing.T) {
			clusterScenario(t, func(t *testing.T, c *nodes) {
				ada, bo, _, room := c.matchOn(2)
				ada.OK(pick(room, 1, "rock"))
				falling := playTetris(ada)
				bo.OK(watch(falling))
				for _, n := range c.node {
					n.Cut()
				}
				pass(9 * time.Second)
				for _, n := range c.node {
					n.Mend()
					pass(apart)
				}

				pass(grace + time.Second)
				assert.Zero(t, c.takeovers())
				c.runs(2, room)
				ada.Has(room, bothPresent)
				bo.OK(pick(room, 1, "lizard"))
				ada.Sees(room, `{"state":{"scores":{"a":1}}}`)
				bo.Has(falling, `{"status":"playing"}`)
			})
		})
	}
}

func TestAForfeitClockStandsWhileNATSIsDown(t *testing.T) {
	clusterScenario(t, func(_ *testing.T, c *nodes) {
		ada, bo, _, room := c.matchOn(0)
		bo.Drop()
		pass(grace - 7*time.Second)
		for _, n := range c.node {
			n.Cut()
		}
		pass(9 * time.Second)
		for _, n := range c.node {
			n.Mend()
		}
		pass(2 * time.Second)
		c.tabOn(1, bo, room)
		pass(grace)
		ada.Has(room, bothPresent)
	})
}

func TestShutdownHandsRoomsOverWithinASecondAndRefusesNoPick(t *testing.T) {
	for when, saveTime := range map[string]time.Duration{"at once": 0, "during a save": 100 * time.Millisecond} {
		t.Run(when, func(t *testing.T) {
			clusterScenario(t, func(t *testing.T, c *nodes) {
				ada, bo, spectator, room := c.matchOn(2)
				c.disk.set(fault{delay: saveTime})
				began, stopped := time.Now(), make(chan error, 1)
				first := ada.Send(pick(room, 1, "rock"))
				pass(saveTime / 2)
				go func() { stopped <- c.node[2].Shutdown(t.Context()) }()
				bo.OK(pick(room, 1, "lizard"))
				assert.Empty(t, ada.Answer(first).Code)
				require.NoError(t, <-stopped)
				spectator.Closed(websocket.StatusServiceRestart)

				ada.Sees(room, `{"state":{"round":2,"scores":{"a":1}}}`)
				ada.OK(pick(room, 2, "rock"))
				assert.Less(t, time.Since(began), time.Second)
				assert.Equal(t, 1, c.takeovers())
				bo.Sees(room, bothPresent)
			})
		})
	}
}

func TestShutdownHandsTetrisOverExactlyAsItStands(t *testing.T) {
	clusterScenario(t, func(t *testing.T, c *nodes) {
		ada := c.playerOn(0, "Ada")
		room := playTetris(ada)
		bo := c.spectatorOn(1, room)
		pass(25 * time.Second)
		ada.OK(act(room, "right"))
		began, state := time.Now(), ada.Get(room, "state")
		require.NoError(t, c.node[0].Shutdown(t.Context()))

		ada = c.tabOn(2, ada, room)
		assert.Equal(t, state, ada.Get(room, "state"))
		ada.OK(act(room, "right"))
		assert.Less(t, time.Since(began), time.Second)
		bo.Sees(room, `{"status":"playing","state":{"piece":{"x":%d}}}`, ada.Int(room, "state.piece.x"))
	})
}
