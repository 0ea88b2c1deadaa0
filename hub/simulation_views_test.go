package hub_test

import (
	"fmt"

	"github.com/stretchr/testify/require"
)

// checkViewsAgreeWithTheServer compares what each tab has patched together with what a new one is sent.
func (sim *simulation) checkViewsAgreeWithTheServer() {
	tabs := sim.openTabs()
	patched := make([]map[string]string, len(tabs)) // taken first, since connecting can repair a view
	for i, tab := range tabs {
		patched[i] = map[string]string{}
		for _, topic := range tab.Topics() {
			patched[i][topic] = tab.View(topic)
		}
	}
	for i, tab := range tabs {
		fresh := tab.NewTab()
		for _, topic := range tab.Topics() {
			require.JSONEq(sim.t, sim.freshView(tab, fresh, topic), patched[i][topic], "a view of %s is not the server's", topic)
		}
		fresh.Drop()
	}
	settle()
}

// checkViewsAgreeWithEachOther holds what several views say of one thing to be the same.
func (sim *simulation) checkViewsAgreeWithEachOther() {
	online, queued := map[string]*tab{}, map[string]bool{}
	for _, tab := range sim.openTabs() {
		online[tab.ID] = tab
		if tab.Get("me", "queue") != nil {
			queued[tab.ID] = true
		}
	}
	require.Less(sim.t, len(queued), 2, "players wait in the queue beside each other")
	for _, tab := range sim.openTabs() {
		for id, other := range online {
			sim.checkAgreesAbout(tab, id, other)
		}
		if tab.View("lobby") != "" {
			require.Len(sim.t, online, tab.Int("lobby", "online"), "the lobby's count is wrong")
		}
		for _, room := range tab.Keys("me", "rooms") {
			if status := tab.Get(room, "status"); status != nil && tab.Get(room, "seats.b") != nil {
				require.Equal(sim.t, status == "over", tab.Get("me", "rooms."+room+".over") != nil, "the list and the room disagree: %s", tab.View(room))
			}
		}
	}
}

func (sim *simulation) checkAgreesAbout(tab *tab, id string, other *tab) {
	sameName := func(topic, path string) {
		if shown := tab.Get(topic, path+".name"); shown != nil {
			require.Equal(sim.t, other.Text("me", "name"), shown, "an old name at %s in %s", path, topic)
		}
	}
	sameName("lobby", "players."+id)
	for _, room := range tab.Keys("me", "rooms") {
		sameName("me", "rooms."+room+".players."+id)
		for _, seat := range []string{"seats.a", "seats.b"} {
			if tab.Get(room, seat+".id") == id && tab.Get(room, "status") != "over" {
				sameName(room, seat)
				require.Contains(sim.t, other.Keys("me", "rooms"), room, "only one side lists a running match")
			}
		}
	}
	for _, challenge := range tab.Keys("me", "challenges") {
		for _, side := range []string{"challenges." + challenge + ".from", "challenges." + challenge + ".to"} {
			if tab.Get("me", side+".id") == id {
				sameName("me", side)
				require.Contains(sim.t, other.Keys("me", "challenges"), challenge, "only one side lists a challenge")
			}
		}
	}
}

// checkRestartChangesNothing sometimes restarts a healthy server. Only the queue and the clocks may differ afterwards.
func (sim *simulation) checkRestartChangesNothing() {
	if draw(sim, true, false) {
		before := sim.lastingViews()
		sim.restartAndReconnect()
		require.Equal(sim.t, before, sim.lastingViews(), "a restart changed a view")
	}
}

func (sim *simulation) lastingViews() object {
	views := object{}
	for i, tab := range sim.openTabs() {
		for _, topic := range tab.Topics() {
			paths := []string{"you", "winner", "record", "state", "seats.a.left", "seats.b.left", "seats.a.rematch", "seats.b.rematch"}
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
