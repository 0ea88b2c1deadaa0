package simulation_test

import (
	"cmp"
	"fmt"

	"github.com/stretchr/testify/require"

	. "github.com/throwdown-games/throwdown/hub/internal/rig"
)

// checkViewsAgreeWithTheServer compares what each tab has patched together with what a new one is sent.
func (sim *simulation) checkViewsAgreeWithTheServer() {
	tabs := sim.openTabs()
	patched := make([]map[string]string, len(tabs)) // taken first, since connecting can repair a view
	for i, tab := range tabs {
		tab.OK(Ping()) // its answer brings with it any patch that waits for its batch
		patched[i] = map[string]string{}
		for _, topic := range tab.Topics() {
			patched[i][topic] = tab.View(topic)
		}
	}
	for i, tab := range tabs {
		fresh := tab.NewTab()
		for _, topic := range tab.Topics() {
			require.JSONEq(sim.T, sim.FreshView(tab, fresh, topic), patched[i][topic], "a view of %s is not the server's", topic)
		}
		fresh.Drop()
	}
	Settle()
}

// checkViewsAgreeWithEachOther holds what several views say of one thing to be the same.
func (sim *simulation) checkViewsAgreeWithEachOther() {
	online, queued := map[string]*Tab{}, map[any]string{}
	for _, tab := range sim.openTabs() {
		online[tab.ID] = tab
		if game := tab.Get("me", "queue"); game != nil {
			queued[game] = cmp.Or(queued[game], tab.ID)
			require.Equal(sim.T, queued[game], tab.ID, "players wait in the queue beside each other")
		}
	}
	for _, tab := range sim.openTabs() {
		for id, other := range online {
			sim.checkAgreesAbout(tab, id, other)
		}
		if tab.View("lobby") != "" {
			require.Len(sim.T, online, tab.Int("lobby", "online"), "the lobby's count is wrong")
		}
		for _, room := range tab.Keys("me", "rooms") {
			if status := tab.Get(room, "status"); status != nil && tab.Get(room, "seats.b") != nil {
				waiting := tab.Get(room, "seats."+tab.Text(room, "you")+".waiting")
				require.Equal(sim.T, waiting, tab.Get("me", "rooms."+room+".ready"), "the list and the room disagree: %s", tab.View(room))
				require.Equal(sim.T, status == "over" && waiting == nil, tab.Get("me", "rooms."+room+".over") != nil, "the list and the room disagree: %s", tab.View(room))
			}
		}
	}
}

func (sim *simulation) checkAgreesAbout(tab *Tab, id string, other *Tab) {
	sameName := func(topic, path string) {
		if shown := tab.Get(topic, path+".name"); shown != nil {
			require.Equal(sim.T, other.Text("me", "name"), shown, "an old name at %s in %s", path, topic)
		}
	}
	sameName("lobby", "players."+id)
	for _, room := range tab.Keys("me", "rooms") {
		sameName("me", "rooms."+room+".players."+id)
		for _, seat := range []string{"seats.a", "seats.b", "seats.c", "seats.d"} {
			if tab.Get(room, seat+".id") == id && tab.Get(room, seat+".left") == nil && tab.Get(room, "status") != "over" {
				sameName(room, seat)
				require.Contains(sim.T, other.Keys("me", "rooms"), room, "only one side lists a running match")
			}
		}
	}
	for _, challenge := range tab.Keys("me", "challenges") {
		for _, side := range []string{"challenges." + challenge + ".from", "challenges." + challenge + ".to"} {
			if tab.Get("me", side+".id") == id {
				sameName("me", side)
				require.Contains(sim.T, other.Keys("me", "challenges"), challenge, "only one side lists a challenge")
			}
		}
	}
}

// checkRestartChangesNothing sometimes restarts a healthy server. Only the queue and the clocks may differ afterwards.
func (sim *simulation) checkRestartChangesNothing() {
	if draw(sim, true, false) {
		before := sim.lastingViews()
		sim.restartAndReconnect()
		require.Equal(sim.T, before, sim.lastingViews(), "a restart changed a view")
	}
}

func (sim *simulation) lastingViews() Object {
	views := Object{}
	for i, tab := range sim.openTabs() {
		for _, topic := range tab.Topics() {
			paths := []string{"you", "host", "winner", "ranks", "record", "state", "seats.a.left", "seats.b.left", "seats.a.rematch", "seats.b.rematch"}
			if topic == "me" {
				paths = []string{"id", "name", "challenges", "rooms"}
			}
			for _, path := range paths {
				views[fmt.Sprint(i, " ", topic, " ", path)] = tab.Get(topic, path)
			}
		}
	}
	return views
}
