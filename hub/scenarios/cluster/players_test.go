package cluster_test

import (
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"

	. "github.com/throwdown-games/throwdown/hub/internal/rig"
)

func TestAPlayerOnTwoNodesCountsOnce(t *testing.T) {
	ClusterScenario(t, func(_ *testing.T, c *Nodes) {
		ada := c.PlayerOn(0, "Ada")
		room := PlayTetris(ada)
		ada.OK(Watch("lobby"))
		bo := c.SpectatorOn(1, room)
		boAgain := c.TabOn(2, bo, room)
		counted := func(online, watchers int) {
			Pass(3 * time.Second)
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
	ClusterScenario(t, func(_ *testing.T, c *Nodes) {
		ada := c.PlayerOn(0, "Ada")
		var onNode1 []*Tab
		for range 15 {
			onNode1 = append(onNode1, c.TabOn(1, ada))
		}
		Settle()
		for range NodeCount {
			extra, _ := ada.Browser.Dial("/ws")
			extra.Closed(websocket.StatusTryAgainLater)
		}
		c.Kill(1, onNode1...)
		Pass(failoverTime)
		c.TabOn(2, ada).OK(Ping())
	})
}

func TestMeAndAPlaceInTheQueueAreTheSameOnEveryNode(t *testing.T) {
	ClusterScenario(t, func(_ *testing.T, c *Nodes) {
		first := c.PlayerOn(0, "Ada")
		second := c.TabOn(1, first)
		first.OK(Name("Grace"))
		solo, offer := first.OK(Open("rps")).Topic, first.OK(Invite()).Challenge
		first.OK(QueueFor("rpsls"))
		Settle()
		second.Has("me", `{"name":"Grace","queue":"rpsls","rooms":{%q:{"game":"rps"}},"challenges":{%q:{"game":"rpsls"}}}`, solo, offer)
		second.Is("me", "%s", first.View("me"))

		second.OK(Request{"op": "unqueue"})
		first.Sees("me", `{"queue":null}`)
		first.OK(QueueFor("rpsls"))
		first.Close()
		Pass(failoverTime)
		second.Has("me", `{"queue":"rpsls"}`)
		bo := c.PlayerOn(2, "Bo")
		bo.OK(QueueFor("rpsls"))
		second.Sees("me", `{"queue":null,"rooms":{%q:{"game":"rpsls"}}}`, bo.Keys("me", "rooms")[0])
	})
}

func TestAWaitInTheQueueDoesNotEndBeforeItsMatchAppears(t *testing.T) {
	ClusterScenario(t, func(t *testing.T, c *Nodes) {
		ada, bo := c.PlayerOn(0, "Ada"), c.PlayerOn(1, "Bo")
		ada.OK(QueueFor("rpsls"))
		Settle()
		c.Node[1].Lose(func(subject, _ string) bool { return subject == "throwdown.v1.player."+ada.ID })
		bo.OK(QueueFor("rpsls"))
		ada.Sees("me", `{"queue":null}`)
		assert.Len(t, ada.Keys("me", "rooms"), 1)
	})
}

func TestADeadNodesPlayersLeaveTheLobbyAndTheQueue(t *testing.T) {
	ClusterScenario(t, func(t *testing.T, c *Nodes) {
		ada, bo := c.PlayerOn(0, "Ada"), c.SpectatorOn(1, "lobby")
		room := PlayTetris(ada)
		ada.OK(QueueFor("rpsls"))
		bo.Sees("lobby", `{"online":2,"rooms":{%q:{"title":"Ada"}}}`, room)

		c.Kill(0, ada)
		Pass(failoverTime)
		bo.Has("lobby", `{"online":1,"rooms":{},"players":{%q:null}}`, ada.ID)
		assert.NotContains(t, bo.OK(Find("Ada")).Raw, ada.ID)
		bo.Refused("not_allowed", Challenge(ada))
		bo.OK(QueueFor("rpsls"))
		bo.Has("me", `{"queue":"rpsls","rooms":{}}`)
		c.TabOn(2, ada).Has("me", `{"queue":null}`)
	})
}

func TestABurstOfAcceptsOnAllNodesStopsAtTheAcceptersLimit(t *testing.T) {
	ClusterScenario(t, func(t *testing.T, c *Nodes) {
		ada := c.Player("Ada")
		for range 8 {
			Agree(ada, c.Player("Bo"))
		}
		invites, accepts := map[*Tab]string{}, map[*Tab]int{}
		for i := range 2 * NodeCount {
			invites[c.TabOn(i, ada)] = c.Player("Cy").OK(Invite()).Challenge
		}
		c.Disk.Set(Fault{Delay: 10 * Instant}) // so that they overlap
		for tab, id := range invites {
			accepts[tab] = tab.Send(Accept(id))
		}
		codes := map[string]int{}
		for tab, id := range accepts {
			codes[tab.Answer(id).Code]++
		}
		Pass(time.Second)
		assert.Equal(t, map[string]int{"": 2, "not_allowed": 4}, codes)
		assert.Len(t, ada.Keys("me", "rooms"), 10)
	})
}

func TestCrossedAcceptsThatOverlapOnTwoNodesMakeOneMatch(t *testing.T) {
	ClusterScenario(t, func(t *testing.T, c *Nodes) {
		for lead := range 6 {
			ada, bo := c.PlayerOn(0, "Ada"), c.PlayerOn(1, "Bo")
			toBo, toAda := ada.OK(Challenge(bo)).Challenge, bo.OK(Challenge(ada)).Challenge
			c.Disk.Set(Fault{Delay: 10 * Instant})
			adas := ada.Send(Accept(toAda))
			Pass(time.Duration(lead) * 5 * Instant)
			bos := bo.Send(Accept(toBo))
			first, second := ada.Answer(adas), bo.Answer(bos)
			Pass(time.Second)
			assert.ElementsMatch(t, []string{"", "not_allowed"}, []string{first.Code, second.Code})
			for _, player := range []*Tab{ada, bo} {
				assert.Equal(t, []string{first.Topic + second.Topic}, player.Keys("me", "rooms"))
				player.Has("me", `{"challenges":{}}`)
			}
		}
	})
}

func TestTheSweepSparesPlayersWhoAreOnAnyNode(t *testing.T) {
	ClusterScenario(t, func(t *testing.T, c *Nodes) {
		keysOf := func(player *Tab) []string {
			room := player.OK(Open("rps")).Topic
			player.OK(Pick(room, 1, "rock"))
			player.OK(Unwatch(room))
			return []string{"player." + player.ID, "room." + room}
		}
		var kept []string
		for node := range NodeCount {
			kept = append(kept, keysOf(c.PlayerOn(node, "Stays"))...)
		}
		leaver := c.Player("Leaves")
		expired := keysOf(leaver)
		leaver.Close()
		Pass(3 * time.Minute)
		for _, key := range kept {
			assert.NotEmpty(t, c.Stored(key), key)
		}
		for _, key := range expired {
			assert.Empty(t, c.Stored(key), key)
		}
	}, Retention(time.Minute))
}
