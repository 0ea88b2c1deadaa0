package hub_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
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
	clusterScenario(t, func(t *testing.T, c *nodes) {
		_, _, room := c.match()
		c.Browser().Get("/")
		c.spectator(room)
		for _, n := range c.node {
			connections, _ := sample(t, n.Admin(), "connections")
			assert.InDelta(t, 1, connections, 0)
		}
	})
}

func TestAnUpdateCrossesToANodeOnceHoweverManyWatchThere(t *testing.T) {
	clusterScenario(t, func(t *testing.T, c *nodes) {
		ada := c.playerOn(0, "Ada")
		room := playTetris(ada)
		var spectators []*tab
		for range 50 {
			spectators = append(spectators, c.spectatorOn(1, room))
		}
		pass(2 * time.Second)
		updates := withoutBeats(c.nats.Tap(toNode + "*").During(func() { pass(5 * time.Second) }))
		assert.Len(t, updates, 5, "one for each tick")
		for _, spectator := range spectators {
			spectator.Sees(room, `{"watchers":50,"state":{"piece":{"y":%d}}}`, ada.Int(room, "state.piece.y"))
		}
	})
}

func TestAPickReachesOnlyItsPlayerAndTheRoomsOwner(t *testing.T) {
	for where, owner := range map[string]int{"on the player's node": 0, "on a third node": 2} {
		t.Run(where, func(t *testing.T) {
			clusterScenario(t, func(t *testing.T, c *nodes) {
				tap := c.nats.Tap("throwdown.v1.>")
				ada, bo, spectator, room := c.matchOn(owner)
				elsewhere := c.tabOn(1, ada, room)
				elsewhere.OK(unwatch(room))
				settle() // until the owner has heard of it
				ada.OK(pick(room, 1, "spock"))
				ada.Has(room, `{"state":{"pick":"spock"}}`)
				others := []*tab{bo, spectator, elsewhere, c.tabOn(0, bo, room), c.spectatorOn(0, room), c.spectatorOn(1, room)}
				pass(2 * time.Second)
				bo.Has(room, `{"state":{"picked":{"a":true}}}`)

				told := func() (subjects []string) {
					for _, m := range tap.Heard() {
						if strings.Contains(string(m.Data), "spock") {
							subjects = append(subjects, m.Subject)
						}
					}
					return subjects
				}
				assert.Subset(t, []string{toNode + c.node[0].name, toNode + c.node[owner].name}, told())
				for _, other := range others {
					assert.NotContains(t, joined(other.Frames()), "spock")
				}

				elsewhere.OK(watch(room))
				assert.Contains(t, told(), toNode+c.node[1].name, "it follows the player")
				assert.NotContains(t, joined(bo.Frames()), "spock")
			})
		})
	}
}

func TestASoloGameRunsWhereItsPlayerIs(t *testing.T) {
	clusterScenario(t, func(t *testing.T, c *nodes) {
		tap := c.nats.Tap(toNode + "*")
		ada := c.playerOn(0, "Ada")
		room := playTetris(ada)
		playsOn := func(node int) (crossed []string) {
			pass(2 * time.Second)
			c.runs(node, room)
			return withoutBeats(tap.During(func() {
				x := ada.Int(room, "state.piece.x")
				ada.OK(act(room, "right"))
				ada.Has(room, `{"state":{"piece":{"x":%d}}}`, x+1)
			}))
		}
		assert.Empty(t, playsOn(0))

		ada.Close()
		ada = c.tabOn(1, ada, room)
		assert.Empty(t, playsOn(1), "after a reconnect")

		lingering := ada
		ada = c.tabOn(2, ada, room)
		lingering.Drop()
		assert.Empty(t, playsOn(2), "after a reconnect while the old socket lingered")
		ada.Has(room, `{"status":"playing","state":{"piece":{"x":3}}}`)
	})
}

func TestASoloGameLeavesTheNodeOfASpectatorWhoCameFirst(t *testing.T) {
	clusterScenario(t, func(t *testing.T, c *nodes) {
		ada := c.Player("Ada")
		room := playTetris(ada)
		c.restart()
		c = c.nodes
		bo := c.spectatorOn(1, room)
		c.runs(1, room)

		ada = c.tabOn(0, ada, room)
		pass(2 * time.Second)
		c.runs(0, room)
		tap := c.nats.Tap(toNode + "*")
		crossed := withoutBeats(tap.During(func() { ada.OK(act(room, "right")) }))
		require.Len(t, crossed, 1)
		assert.Contains(t, crossed[0], `"kind":"view"`)
		bo.Sees(room, `{"status":"playing","state":{"piece":{"x":1}}}`)

		bo.OK(unwatch(room))
		assert.Empty(t, withoutBeats(tap.During(func() { ada.OK(act(room, "right")) })))
	})
}

func TestIdleTrafficDoesNotGrowWithRooms(t *testing.T) {
	clusterScenario(t, func(t *testing.T, c *nodes) {
		tap := c.nats.Tap(">")
		idle := func() (messages, leaseWrites int) {
			pass(5 * time.Second)
			heard := tap.During(func() { pass(20 * time.Second) })
			messages = len(heard)
			return messages, len(slices.DeleteFunc(heard, func(m *nats.Msg) bool { return !strings.HasPrefix(m.Subject, "$KV.throwdown_leases.") }))
		}
		messages, leaseWrites := idle()
		assert.Equal(t, 20*nodeCount, leaseWrites)

		for range 10 {
			ada, bo, _ := c.match()
			bo.OK(watch(ada.OK(open("rps")).Topic))
		}
		require.InDelta(t, 20, c.metric("rooms"), 0)
		messagesNow, leaseWritesNow := idle()
		assert.Equal(t, leaseWrites, leaseWritesNow)
		assert.InDelta(t, messages, messagesNow, 10, "less than one for each room")
	})
}

func TestALostUpdateIsRepairedByAFreshState(t *testing.T) {
	for which, followed := range map[string]bool{"the last": false, "one that others follow": true} {
		t.Run(which, func(t *testing.T) {
			clusterScenario(t, func(t *testing.T, c *nodes) {
				ada, bo, _, room := c.matchOn(0)
				before := len(bo.Frames())
				c.node[0].Lose(func(subject, _ string) bool { return subject == toNode+c.node[1].name })
				ada.OK(pick(room, 1, "rock"))
				settle()
				bo.Has(room, `{"state":{"picked":{"a":null}}}`)
				c.node[0].Lose(nil)
				if followed {
					ada.OK(name("Grace"))
					settle()
				} else {
					pass(time.Second)
				}

				bo.Has(room, `{"state":{"picked":{"a":true}}}`)
				assert.Contains(t, joined(bo.Frames()[before:]), `"type":"state","topic":"`+room)
				assert.InDelta(t, 1, c.metric("cluster_gaps_total"), 0)
				bo.OK(pick(room, 1, "lizard"))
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
			clusterScenario(t, func(t *testing.T, c *nodes) {
				_, bo, _, room := c.matchOn(0)
				c.node[want.from].Lose(func(subject, _ string) bool { return strings.HasPrefix(subject, toNode) })
				picked := bo.Send(pick(room, 1, "rock"))
				settle()
				c.node[want.from].Lose(nil)
				assert.Equal(t, "unavailable", bo.Answer(picked).Code)
				settle()
				bo.Has(room, `{"state":{"pick":%s}}`, want.pick)
			})
		})
	}
}
