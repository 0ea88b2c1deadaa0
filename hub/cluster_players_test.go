package hub_test

import (
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
)

func TestAPlayerOnTwoNodesCountsOnce(t *testing.T) {
	clusterScenario(t, func(_ *testing.T, c *nodes) {
		ada := c.playerOn(0, "Ada")
		room := playTetris(ada)
		ada.OK(watch("lobby"))
		bo := c.spectatorOn(1, room)
		boAgain := c.tabOn(2, bo, room)
		counted := func(online, watchers int) {
			pass(3 * time.Second)
			ada.Has(room, `{"watchers":%d}`, watchers)
			ada.Has("lobby", `{"online":%d,"rooms":{%q:{"watchers":%d}}}`, online, room, watchers)
		}
		counted(2, 1)
		bo.Close()
		counted(2, 1)
		boAgain.Close()
		counted(1, 0)
	})
}

func TestAPlayersConnectionsAreLimitedOverAllNodes(t *testing.T) {
	clusterScenario(t, func(_ *testing.T, c *nodes) {
		ada := c.playerOn(0, "Ada")
		var onNode1 []*tab
		for range 15 {
			onNode1 = append(onNode1, c.tabOn(1, ada))
		}
		settle()
		for range nodeCount {
			extra, _ := ada.Browser.Dial("/ws")
			extra.Closed(websocket.StatusTryAgainLater)
		}
		c.kill(1, onNode1...)
		pass(failoverTime)
		c.tabOn(2, ada).OK(ping())
	})
}

func TestMeAndAPlaceInTheQueueAreTheSameOnEveryNode(t *testing.T) {
	clusterScenario(t, func(_ *testing.T, c *nodes) {
		first := c.playerOn(0, "Ada")
		second := c.tabOn(1, first)
		first.OK(name("Grace"))
		solo, offer := first.OK(open("rps")).Topic, first.OK(invite()).Challenge
		first.OK(queueFor("rpsls"))
		settle()
		second.Has("me", `{"name":"Grace","queue":"rpsls","rooms":{%q:{"game":"rps"}},"challenges":{%q:{"game":"rpsls"}}}`, solo, offer)
		second.Is("me", "%s", first.View("me"))

		second.OK(request{"op": "unqueue"})
		first.Sees("me", `{"queue":null}`)
		first.OK(queueFor("rpsls"))
		first.Close()
		pass(failoverTime)
		second.Has("me", `{"queue":"rpsls"}`)
		bo := c.playerOn(2, "Bo")
		bo.OK(queueFor("rpsls"))
		second.Sees("me", `{"queue":null,"rooms":{%q:{"game":"rpsls"}}}`, bo.Keys("me", "rooms")[0])
	})
}

func TestAWaitInTheQueueDoesNotEndBeforeItsMatchAppears(t *testing.T) {
	clusterScenario(t, func(t *testing.T, c *nodes) {
		ada, bo := c.playerOn(0, "Ada"), c.playerOn(1, "Bo")
		ada.OK(queueFor("rpsls"))
		settle()
		c.node[1].Lose(func(subject, _ string) bool { return subject == "throwdown.v1.player."+ada.ID })
		bo.OK(queueFor("rpsls"))
		ada.Sees("me", `{"queue":null}`)
		assert.Len(t, ada.Keys("me", "rooms"), 1)
	})
}

func TestADeadNodesPlayersLeaveTheLobbyAndTheQueue(t *testing.T) {
	clusterScenario(t, func(t *testing.T, c *nodes) {
		ada, bo := c.playerOn(0, "Ada"), c.spectatorOn(1, "lobby")
		room := playTetris(ada)
		ada.OK(queueFor("rpsls"))
		bo.Sees("lobby", `{"online":2,"rooms":{%q:{"title":"Ada"}}}`, room)

		c.kill(0, ada)
		pass(failoverTime)
		bo.Has("lobby", `{"online":1,"rooms":{},"players":{%q:null}}`, ada.ID)
		assert.NotContains(t, bo.OK(find("Ada")).Raw, ada.ID)
		bo.Refused("not_allowed", challenge(ada))
		bo.OK(queueFor("rpsls"))
		bo.Has("me", `{"queue":"rpsls","rooms":{}}`)
		c.tabOn(2, ada).Has("me", `{"queue":null}`)
	})
}

func TestABurstOfAcceptsOnAllNodesStopsAtTheAcceptersLimit(t *testing.T) {
	clusterScenario(t, func(t *testing.T, c *nodes) {
		ada := c.Player("Ada")
		for range 8 {
			agree(ada, c.Player("Bo"))
		}
		invites, accepts := map[*tab]string{}, map[*tab]int{}
		for i := range 2 * nodeCount {
			invites[c.tabOn(i, ada)] = c.Player("Cy").OK(invite()).Challenge
		}
		c.disk.set(fault{delay: 10 * instant}) // so that they overlap
		for tab, id := range invites {
			accepts[tab] = tab.Send(accept(id))
		}
		codes := map[string]int{}
		for tab, id := range accepts {
			codes[tab.Answer(id).Code]++
		}
		pass(time.Second)
		assert.Equal(t, map[string]int{"": 2, "not_allowed": 4}, codes)
		assert.Len(t, ada.Keys("me", "rooms"), 10)
	})
}

func TestCrossedAcceptsThatOverlapOnTwoNodesMakeOneMatch(t *testing.T) {
	clusterScenario(t, func(t *testing.T, c *nodes) {
		for lead := range 6 {
			ada, bo := c.playerOn(0, "Ada"), c.playerOn(1, "Bo")
			toBo, toAda := ada.OK(challenge(bo)).Challenge, bo.OK(challenge(ada)).Challenge
			c.disk.set(fault{delay: 10 * instant})
			adas := ada.Send(accept(toAda))
			pass(time.Duration(lead) * 5 * instant)
			bos := bo.Send(accept(toBo))
			first, second := ada.Answer(adas), bo.Answer(bos)
			pass(time.Second)
			assert.ElementsMatch(t, []string{"", "not_allowed"}, []string{first.Code, second.Code})
			for _, player := range []*tab{ada, bo} {
				assert.Equal(t, []string{first.Topic + second.Topic}, player.Keys("me", "rooms"))
				player.Has("me", `{"challenges":{}}`)
			}
		}
	})
}

func TestTheSweepSparesPlayersWhoAreOnAnyNode(t *testing.T) {
	clusterScenario(t, func(t *testing.T, c *nodes) {
		keysOf := func(player *tab) []string {
			room := player.OK(open("rps")).Topic
			player.OK(pick(room, 1, "rock"))
			player.OK(unwatch(room))
			return []string{"player." + player.ID, "room." + room}
		}
		var kept []string
		for node := range nodeCount {
			kept = append(kept, keysOf(c.playerOn(node, "Stays"))...)
		}
		leaver := c.Player("Leaves")
		expired := keysOf(leaver)
		leaver.Close()
		pass(3 * time.Minute)
		for _, key := range kept {
			assert.NotEmpty(t, c.stored(key), key)
		}
		for _, key := range expired {
			assert.Empty(t, c.stored(key), key)
		}
	}, retention(time.Minute))
}
