package simulation_test

import (
	"encoding/json"
	"maps"
	"slices"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/engine/battle"
	. "github.com/throwdown-games/throwdown/hub/internal/rig"
	"github.com/throwdown-games/throwdown/hub/internal/rig/party"
)

// quickBattle ends within about half a minute, if its players hardly move.
var quickBattle = battle.New(250 * time.Millisecond)

var partyGames = map[string]engine.Game{"battle": quickBattle, "arena": party.Arena(), "party": party.New()}

// result is how a match ended.
type result struct {
	room  string
	ranks any
}

// gather starts a game of Battle or a fast one, which random steps alone would seldom reach.
func (sim *simulation) gather() {
	tabs := sim.openTabs()
	if len(tabs) == 0 {
		return
	}
	host := draw(sim, tabs...)
	ask := func(tab *Tab, r Request) (room, invite string) {
		sim.send(tab, r)
		answer := tab.Answer(sim.calls[len(sim.calls)-1].id)
		return answer.Topic, answer.Challenge
	}
	room, invite := ask(host, Host(draw(sim, "battle", "arena")))
	for _, tab := range append(tabs[1:], host) {
		ask(tab, Accept(invite))
		ask(tab, Watch(room))
	}
	ask(host, Start(room))
	sim.learn()
}

func (sim *simulation) partyRequest(tab *Tab, room string) Request {
	game, other := draw(sim, slices.Sorted(maps.Keys(partyGames))...), draw(sim, sim.players...).id
	invite := draw(sim, slices.Sorted(maps.Keys(sim.invites))...)
	if room = draw(sim, append(slices.Sorted(maps.Keys(sim.hosted)), room)...); tab.Get(room, "host") != nil && tab.Get(room, "host") == tab.Get(room, "you") {
		return draw(sim, AddBot(room), Kick(room, other), Start(room), Leave(room))
	}
	return draw(sim, Host(game), QueueFor(game), Accept(invite), Accept(invite), Leave(room), Kick(room, other))
}

func (sim *simulation) learnOfParties() {
	for _, c := range sim.calls {
		if answer, _ := c.tab.Answered(c.id); c.text("op") == "challenge" && answer.Topic != "" {
			sim.hosted[answer.Topic], sim.invites[answer.Challenge] = true, c.tab.ID
		}
	}
	for _, tab := range sim.openTabs() {
		for _, room := range tab.Topics() {
			if ranks := tab.Get(room, "ranks"); ranks != nil {
				sim.results[tab.Text(room, "record")] = result{room, ranks}
			}
			if tab.Get(room, "host") != nil { // though the answer that made it may have been lost
				sim.hosted[room] = true
			}
		}
	}
}

// checkSeatIsKept is checkKept for a room with a host, where seats come and go.
func (sim *simulation) checkSeatIsKept(witness *Tab, c *call, room string) {
	look(witness, room, "status")
	seated := func(player string) bool {
		return slices.ContainsFunc(witness.Keys(room, "seats"), func(seat string) bool {
			return witness.Get(room, "seats."+seat+".id") == player && witness.Get(room, "seats."+seat+".left") == nil
		})
	}
	mayHaveFollowed := func(topic string, ops ...string) bool {
		return len(sim.after(&call{Request: Request{"topic": topic}, sent: c.sent}, ops...)) > 0
	}
	kept := true
	switch c.text("op") {
	case "kick":
		kept = !seated(c.text("player"))
	case "leave":
		kept = !seated(witness.ID) || mayHaveFollowed("", "accept")
	case "challenge", "accept": // one who has been away loses their seat to a start or a newcomer
		kept = seated(witness.ID) || mayHaveFollowed(room, "leave", "kick", "start", "add_bot") || mayHaveFollowed("", "accept")
	}
	require.True(sim.T, kept, "lost what was acknowledged: %v\nroom: %s", c.Request, witness.View(room))
	if listed := witness.Get("me", "rooms."+room) != nil; listed || witness.Get(room, "status") != "over" {
		require.Equal(sim.T, seated(witness.ID), listed, "the list and the room disagree: %s\n%s", witness.View("me"), witness.View(room))
	}
}

// checkResultsStand holds each result that anyone saw to its record, and each room to no more games than were started in it.
func (sim *simulation) checkResultsStand() {
	witness, games := sim.Browser().Tab(), map[string]int{}
	defer witness.Drop()
	for id, seen := range sim.results {
		record := sim.Record(id)
		ranks, err := json.Marshal(seen.ranks)
		require.NoError(sim.T, err)
		recorded, err := json.Marshal(record.Result.Ranks)
		require.NoError(sim.T, err)
		require.JSONEq(sim.T, string(ranks), string(recorded))
		if game := partyGames[record.Game]; game != nil {
			require.NoError(sim.T, record.Verify(game))
		}
		games[seen.room]++
	}
	for room, played := range games {
		if record, _ := look(witness, room, "record").(string); sim.results[record].room == "" {
			played++
		}
		started := len(sim.after(&call{Request: Request{"topic": room}}, "start"))
		if !sim.hosted[room] {
			started++
		}
		require.LessOrEqual(sim.T, played, started, "a result was taken back: %s", witness.View(room))
	}
}
