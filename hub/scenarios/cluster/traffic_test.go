package cluster_test

import (
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/throwdown-games/throwdown/hub/internal/rig"
)

const toNode = "throwdown.v1.node."

// withoutBeats returns the text of the messages between nodes that say something.
func withoutBeats(messages []*nats.Msg) (said []string) {
	for _, m := range messages {
		if text := string(m.Data); strings.Contains(text, `"body"`) {
			said = append(said, text)
		}
	}
	return said
}

func TestScenariosPutTwoPlayersAndASpectatorOnThreeNodes(t *testing.T) {
	ClusterScenario(t, func(t *testing.T, c *Nodes) {
		_, _, room := c.Match()
		c.Browser().Get("/")
		c.Spectator(room)
		for _, n := range c.Node {
			connections, _ := Sample(t, n.Admin(), "connections")
			assert.InDelta(t, 1, connections, 0)
		}
	})
}

func TestAnUpdateCrossesToANodeOnceHoweverManyWatchThere(t *testing.T) {
	ClusterScenario(t, func(t *testing.T, c *Nodes) {
		ada := c.PlayerOn(0, "Ada")
		room := PlayTetris(ada)
		var spectators []*Tab
		for range 50 {
			spectators = append(spectators, c.SpectatorOn(1, room))
		}
		Pass(2 * time.Second)
		updates := withoutBeats(c.NATS.Tap(toNode + "*").During(func() { Pass(5 * time.Second) }))
		assert.Len(t, updates, 5, "one for each tick")
		for _, spectator := range spectators {
			spectator.Sees(room, `{"watchers":50,"state":{"piece":{"y":%d}}}`, ada.Int(room, "state.piece.y"))
		}
	})
}

func TestAPickReachesOnlyItsPlayerAndTheRoomsOwner(t *testing.T) {
	for where, owner := range map[string]int{"on the player's node": 0, "on a third node": 2} {
		t.Run(where, func(t *testing.T) {
			ClusterScenario(t, func(t *testing.T, c *Nodes) {
				tap := c.NATS.Tap("throwdown.v1.>")
				ada, bo, spectator, room := c.MatchOn(owner)
				elsewhere := c.TabOn(1, ada, room)
				elsewhere.OK(Unwatch(room))
				Settle() // until the owner has heard of it
				ada.OK(Pick(room, 1, "spock"))
				ada.Has(room, `{"state":{"pick":"spock"}}`)
				others := []*Tab{bo, spectator, elsewhere, c.TabOn(0, bo, room), c.SpectatorOn(0, room), c.SpectatorOn(1, room)}
				Pass(2 * time.Second)
				bo.Has(room, `{"state":{"picked":{"a":true}}}`)

				told := func() (subjects []string) {
					for _, m := range tap.Heard() {
						if strings.Contains(string(m.Data), "spock") {
							subjects = append(subjects, m.Subject)
						}
					}
					return subjects
				}
				assert.Subset(t, []string{toNode + c.Node[0].Name, toNode + c.Node[owner].Name}, told())
				for _, other := range others {
					assert.NotContains(t, Joined(other.Frames()), "spock")
				}

				elsewhere.OK(Watch(room))
				assert.Contains(t, told(), toNode+c.Node[1].Name, "it follows the player")
				assert.NotContains(t, Joined(bo.Frames()), "spock")
			})
		})
	}
}

func TestASoloGameRunsWhereItsPlayerIs(t *testing.T) {
	ClusterScenario(t, func(t *testing.T, c *Nodes) {
		tap := c.NATS.Tap(toNode + "*")
		ada := c.PlayerOn(0, "Ada")
		room := PlayTetris(ada)
		playsOn := func(node int) (crossed []string) {
			Pass(2 * time.Second)
			c.Runs(node, room)
			return withoutBeats(tap.During(func() {
				x := ada.Int(room, "state.piece.x")
				ada.OK(Act(room, "right"))
				ada.Has(room, `{"state":{"piece":{"x":%d}}}`, x+1)
			}))
		}
		assert.Empty(t, playsOn(0))

		ada.Close()
		ada = c.TabOn(1, ada, room)
		assert.Empty(t, playsOn(1), "after a reconnect")

		lingering := ada
		ada = c.TabOn(2, ada, room)
		lingering.Drop()
		assert.Empty(t, playsOn(2), "after a reconnect while the old socket lingered")
		ada.Has(room, `{"status":"playing","state":{"piece":{"x":3}}}`)
	})
}

func TestASoloGameLeavesTheNodeOfASpectatorWhoCameFirst(t *testing.T) {
	ClusterScenario(t, func(t *testing.T, c *Nodes) {
		ada := c.Player("Ada")
		room := PlayTetris(ada)
		c.Restart()
		c = c.Nodes
		bo := c.SpectatorOn(1, room)
		c.Runs(1, room)

		ada = c.TabOn(0, ada, room)
		Pass(2 * time.Second)
		c.Runs(0, room)
		tap := c.NATS.Tap(toNode + "*")
		crossed := withoutBeats(tap.During(func() { ada.OK(Act(room, "right")) }))
		require.Len(t, crossed, 1)
		assert.Contains(t, crossed[0], `"kind":"view"`)
		bo.Sees(room, `{"status":"playing","state":{"piece":{"x":1}}}`)

		bo.OK(Unwatch(room))
		assert.Empty(t, withoutBeats(tap.During(func() { ada.OK(Act(room, "right")) })))
	})
}

func TestAHandoverReadsEachRoomOnceAndUnlistsNoPlayerSingly(t *testing.T) {
	ClusterScenario(t, func(t *testing.T, c *Nodes) {
		ada := c.PlayerOn(0, "Ada")
		room := PlayTetris(ada)
		Pass(2 * time.Second)
		presence, reads := c.NATS.Tap("$KV.throwdown_presence.>"), c.NATS.Tap("$JS.API.STREAM.MSG.GET.KV_throwdown_store")
		require.NoError(t, c.Node[0].Shutdown(t.Context()))
		assert.Empty(t, presence.Heard())

		ada = c.TabOn(1, ada)
		watch := reads.During(func() { ada.OK(Watch(room)) })
		require.Len(t, watch, 1)
		assert.Contains(t, string(watch[0].Data), "room."+room)
		ada.Has(room, `{"status":"playing","seats":{"a":{"name":"Ada"}}}`)
		c.Runs(1, room)
	})
}

func TestIdleTrafficDoesNotGrowWithRooms(t *testing.T) {
	ClusterScenario(t, func(t *testing.T, c *Nodes) {
		tap := c.NATS.Tap(">")
		idle := func() (messages, leaseWrites int) {
			Pass(8 * time.Second) // clear of each half minute, when NATS on the fake clock expires every lease
			heard := tap.During(func() { Pass(20 * time.Second) })
			for _, m := range heard {
				if len(m.Data) == 0 { // a probe or its answer, of which a late renewal brings more
					continue
				}
				messages++
				if strings.HasPrefix(m.Subject, "throwdown.v1.lease.") {
					leaseWrites++
				}
			}
			return messages, leaseWrites
		}
		messages, leaseWrites := idle()
		assert.Equal(t, 20*NodeCount, leaseWrites)

		for range 10 {
			ada, bo, _ := c.Match()
			bo.OK(Watch(ada.OK(Open("rps")).Topic))
		}
		require.InDelta(t, 20, c.Metric("rooms"), 0)
		messagesNow, leaseWritesNow := idle()
		assert.Equal(t, leaseWrites, leaseWritesNow)
		assert.InDelta(t, messages, messagesNow, 10, "less than one for each room")
	})
}

func TestALostUpdateIsRepairedByAFreshState(t *testing.T) {
	for which, followed := range map[string]bool{"the last": false, "one that others follow": true} {
		t.Run(which, func(t *testing.T) {
			ClusterScenario(t, func(t *testing.T, c *Nodes) {
				ada, bo, _, room := c.MatchOn(0)
				before := len(bo.Frames())
				c.Node[0].Lose(func(subject, _ string) bool { return subject == toNode+c.Node[1].Name })
				ada.OK(Pick(room, 1, "rock"))
				Settle()
				bo.Has(room, `{"state":{"picked":{"a":null}}}`)
				c.Node[0].Lose(nil)
				if followed {
					ada.OK(Name("Grace"))
					Settle()
				} else {
					Pass(time.Second)
				}

				bo.Has(room, `{"state":{"picked":{"a":true}}}`)
				assert.Contains(t, Joined(bo.Frames()[before:]), `"type":"state","topic":"`+room)
				assert.InDelta(t, 1, c.Metric("cluster_gaps_total"), 0)
				bo.OK(Pick(room, 1, "lizard"))
				ada.Sees(room, `{"state":{"scores":{"a":1}},"seats":{"b":{"away":null}}}`)
			})
		})
	}
}

func TestALostRequestOrAnswerIsUnavailableAndTheViewTellsWhatHappened(t *testing.T) {
	for lost, want := range map[string]struct {
		from int
		pick string
	}{"request": {1, "null"}, "answer": {0, `"rock"`}} {
		t.Run(lost, func(t *testing.T) {
			ClusterScenario(t, func(t *testing.T, c *Nodes) {
				_, bo, _, room := c.MatchOn(0)
				c.Node[want.from].Lose(func(subject, _ string) bool { return strings.HasPrefix(subject, toNode) })
				picked := bo.Send(Pick(room, 1, "rock"))
				Settle()
				c.Node[want.from].Lose(nil)
				assert.Equal(t, "unavailable", bo.Answer(picked).Code)
				Settle()
				bo.Has(room, `{"state":{"pick":%s}}`, want.pick)
			})
		})
	}
}
