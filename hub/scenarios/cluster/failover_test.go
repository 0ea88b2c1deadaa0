package cluster_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/throwdown-games/throwdown/hub/internal/rig"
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
	ClusterScenario(t, func(t *testing.T, c *Nodes) {
		ada := c.PlayerOn(0, "Ada")
		solo, falling := ada.OK(Open("rps")).Topic, PlayTetris(ada)
		Settle()
		cutAt := time.Now()
		c.Node[0].Cut()
		Pass(leaseTime + time.Second)
		assert.Equal(t, http.StatusServiceUnavailable, c.Node[0].Readiness())
		assert.Equal(t, http.StatusOK, c.Node[1].Readiness())
		ada.Has(falling, `{"status":"paused"}`)
		y := ada.Int(falling, "state.piece.y")
		for _, r := range []Request{Pick(solo, 1, "rock"), Act(falling, "right"), Name("Eve"), Invite()} {
			assert.Equal(t, "unavailable", ada.DoWithin(failoverTime, r).Code, r)
		}

		Pass(time.Until(cutAt.Add(leaseTime + evictTime - time.Second)))
		ada.OK(Ping())
		ada.Has(falling, `{"state":{"piece":{"y":%d}}}`, y)
		Pass(time.Second)
		ada.Closed(websocket.StatusTryAgainLater)

		c.Node[0].Mend()
		Pass(3 * time.Second)
		assert.Equal(t, http.StatusOK, c.Node[0].Readiness())
		ada = c.TabOn(0, ada, solo, falling)
		ada.Has("me", `{"name":"Ada","challenges":{}}`)
		ada.OK(Pick(solo, 1, "rock"))
		ada.Sees(falling, `{"status":"playing","state":{"piece":{"y":%d}}}`, y+1)
		c.SpectatorOn(1, "lobby").Sees("lobby", `{"players":{%q:{"name":"Ada"}}}`, ada.ID)
	})
}

func TestAGameGoesOnByItselfAfterAShortCut(t *testing.T) {
	ClusterScenario(t, func(t *testing.T, c *Nodes) {
		ada := c.PlayerOn(0, "Ada")
		room := PlayTetris(ada)
		Settle()
		c.Node[0].Cut()
		Pass(12 * time.Second)
		ada.Has(room, `{"status":"paused"}`)
		y := ada.Int(room, "state.piece.y")
		c.Node[0].Mend()
		ada.SeesWithin(5*time.Second, room, `{"status":"playing","state":{"piece":{"y":%d}}}`, y+1)
		ada.OK(Act(room, "right"))
		assert.Zero(t, c.Takeovers())
	})
}

func TestANodeLeavesANATSServerThatAnswersOnlyPings(t *testing.T) {
	ClusterScenario(t, func(t *testing.T, c *Nodes) {
		ada := c.PlayerOn(0, "Ada")
		room := PlayTetris(ada)
		Settle()
		c.Node[0].Lose(func(_, _ string) bool { return !strings.Contains(c.Log.String(), "reconnected to NATS") })
		ada.SeesWithin(leaseTime+2*time.Second, room, `{"status":"paused"}`)
		ada.SeesWithin(evictTime, room, `{"status":"playing"}`)
		ada.OK(Act(room, "right"))
		assert.Zero(t, c.Takeovers())
	})
}

func TestADeadNodesMatchGoesOnElsewhereAndNobodyForfeits(t *testing.T) {
	ClusterScenario(t, func(t *testing.T, c *Nodes) {
		ada, bo, spectator, room := c.MatchOn(0)
		WinRounds(1, room, ada, bo)
		ada.OK(Pick(room, 2, "spock"))
		c.Kill(0, ada, spectator)
		killed := time.Now()

		ada = c.TabOn(2, ada)
		require.Empty(t, ada.DoWithin(failoverTime, Watch(room)).Code, "one watch is enough")
		ada.Has(room, `{"state":{"scores":{"a":1},"pick":"spock"}}`)
		Pass(time.Second) // each node learns of the death at a renewal of its own
		bo.OK(Pick(room, 2, "rock"))
		assert.Less(t, time.Since(killed), failoverTime)
		Pass(Grace + time.Second)
		ada.Has(room, `{"state":{"scores":{"a":2}}}`)
		bo.Has(room, BothPresent)
		assert.Equal(t, 1, c.Takeovers())
	})
}

func TestASuccessorDoesNotWaitForADeadNodeAllOverAgain(t *testing.T) {
	ClusterScenario(t, func(t *testing.T, c *Nodes) {
		ada := c.PlayerOn(0, "Ada")
		room := ada.OK(Open("rps")).Topic
		c.Kill(0, ada)
		Pass(7 * time.Second)

		dead := c.Node[0]
		c.StartNode(0)
		assert.Empty(t, c.TabOn(0, ada).DoWithin(3*time.Second, Watch(room)).Code)
		dead.Mend()
		require.NoError(t, dead.Shutdown(t.Context()))
	})
}

func TestANodeThatLostARoomCanNeitherOverwriteNorAcknowledge(t *testing.T) {
	// The old owner's write is on its way all the while, and arrives after the new owner's.
	for held, hold := range map[string]func(*Nodes){
		"in the network": func(*Nodes) {},
		"in the node":    func(c *Nodes) { c.Disk.Set(Fault{Delay: 14 * time.Second}) },
	} {
		t.Run(held, func(t *testing.T) {
			ClusterScenario(t, func(t *testing.T, c *Nodes) {
				ada, bo, spectator, room := c.MatchOn(0)
				c.Node[0].Cut()
				hold(c)
				stale := ada.Send(Pick(room, 1, "spock"))
				Settle()
				c.Disk.Set(Fault{})
				Pass(failoverTime)
				c.Runs(1, room)
				again := c.TabOn(2, ada, room)
				again.OK(Pick(room, 1, "rock"))
				bo.OK(Pick(room, 1, "lizard"))

				c.Node[0].Mend()
				Pass(failoverTime)
				assert.Equal(t, "unavailable", ada.Answer(stale).Code)
				c.Runs(1, room)
				assert.Regexp(t, `(?s)"picks":\{"a":"rock"\}.*\n.*lizard`, c.Stored("room."+room), "the second pick is appended")
				for _, viewer := range []*Tab{ada, spectator, bo, again} {
					viewer.Has(room, `{"state":{"round":2,"picked":{"a":null},"last":{"a":"rock","b":"lizard"}}}`)
					assert.NotContains(t, Joined(viewer.Frames()), "spock")
				}
				WinRounds(1, room, ada, bo)
			})
		})
	}
}

func TestAnOutageOfNATSCausesNoTakeoverAndNoForfeit(t *testing.T) {
	for back, apart := range map[string]time.Duration{"together": 0, "one by one": time.Second} {
		t.Run(back, func(t *testing.T) {
			ClusterScenario(t, func(t *testing.T, c *Nodes) {
				ada, bo, _, room := c.MatchOn(2)
				ada.OK(Pick(room, 1, "rock"))
				falling := PlayTetris(ada)
				bo.OK(Watch(falling))
				for _, n := range c.Node {
					n.Cut()
				}
				Pass(9 * time.Second)
				for _, n := range c.Node {
					n.Mend()
					Pass(apart)
				}

				Pass(Grace + time.Second)
				assert.Zero(t, c.Takeovers())
				c.Runs(2, room)
				ada.Has(room, BothPresent)
				bo.OK(Pick(room, 1, "lizard"))
				ada.Sees(room, `{"state":{"scores":{"a":1}}}`)
				bo.Has(falling, `{"status":"playing"}`)
			})
		})
	}
}

func TestAForfeitClockStandsWhileNATSIsDown(t *testing.T) {
	ClusterScenario(t, func(_ *testing.T, c *Nodes) {
		ada, bo, _, room := c.MatchOn(0)
		bo.Drop()
		Pass(Grace - 7*time.Second)
		for _, n := range c.Node {
			n.Cut()
		}
		Pass(9 * time.Second)
		for _, n := range c.Node {
			n.Mend()
		}
		Pass(2 * time.Second)
		c.TabOn(1, bo, room)
		Pass(Grace)
		ada.Has(room, BothPresent)
	})
}

func TestShutdownHandsRoomsOverWithinASecondAndRefusesNoPick(t *testing.T) {
	for when, saveTime := range map[string]time.Duration{"at once": 0, "during a save": 100 * time.Millisecond} {
		t.Run(when, func(t *testing.T) {
			ClusterScenario(t, func(t *testing.T, c *Nodes) {
				ada, bo, spectator, room := c.MatchOn(2)
				c.Disk.Set(Fault{Delay: saveTime})
				began, stopped := time.Now(), make(chan error, 1)
				first := ada.Send(Pick(room, 1, "rock"))
				Pass(saveTime / 2)
				go func() { stopped <- c.Node[2].Shutdown(t.Context()) }()
				bo.OK(Pick(room, 1, "lizard"))
				assert.Empty(t, ada.Answer(first).Code)
				require.NoError(t, <-stopped)
				spectator.Closed(websocket.StatusServiceRestart)

				ada.Sees(room, `{"state":{"round":2,"scores":{"a":1}}}`)
				ada.OK(Pick(room, 2, "rock"))
				assert.Less(t, time.Since(began), time.Second)
				assert.Equal(t, 1, c.Takeovers())
				bo.Sees(room, BothPresent)
			})
		})
	}
}

func TestShutdownHandsTetrisOverExactlyAsItStands(t *testing.T) {
	ClusterScenario(t, func(t *testing.T, c *Nodes) {
		ada := c.PlayerOn(0, "Ada")
		room := PlayTetris(ada)
		bo := c.SpectatorOn(1, room)
		Pass(25 * time.Second)
		ada.OK(Act(room, "right"))
		began, state := time.Now(), ada.Get(room, "state")
		require.NoError(t, c.Node[0].Shutdown(t.Context()))

		ada = c.TabOn(2, ada, room)
		assert.Equal(t, state, ada.Get(room, "state"))
		ada.OK(Act(room, "right"))
		assert.Less(t, time.Since(began), time.Second)
		bo.Sees(room, `{"status":"playing","state":{"piece":{"x":%d}}}`, ada.Int(room, "state.piece.x"))
	})
}
