package hub_test

import (
	"time"

	"github.com/throwdown-games/throwdown/hub/internal/hubtest"
)

// The words that scenarios are written in.

type (
	tab     = hubtest.Tab
	request = hubtest.Request
	object  = map[string]any
)

var pass, settle = hubtest.Pass, hubtest.Settle

const instant = time.Millisecond

func ping() request                { return request{"op": "ping"} }
func name(name string) request     { return request{"op": "name", "name": name} }
func find(name string) request     { return request{"op": "find", "name": name} }
func open(game string) request     { return request{"op": "open", "game": game} }
func watch(topic string) request   { return request{"op": "watch", "topic": topic} }
func unwatch(topic string) request { return request{"op": "unwatch", "topic": topic} }
func start(room string) request    { return request{"op": "start", "topic": room} }
func restart(room string) request  { return request{"op": "restart", "topic": room} }
func leave(room string) request    { return request{"op": "leave", "topic": room} }
func invite() request              { return request{"op": "challenge"} }
func challenge(to *tab) request    { return request{"op": "challenge", "to": to.ID} }
func peek(id string) request       { return request{"op": "peek", "challenge": id} }
func accept(id string) request     { return request{"op": "accept", "challenge": id} }
func decline(id string) request    { return request{"op": "decline", "challenge": id} }

func act(room, move string) request { return request{"op": "act", "topic": room, "move": move} }

func pick(room string, round int, shape string) request {
	return with(act(room, shape), "args", object{"round": round})
}

func with(r request, field string, value any) request {
	r[field] = value
	return r
}

func firstTo(wins int, r request) request { return with(r, "options", object{"first_to": wins}) }

// agree has b accept a's challenge. Neither watches the room yet.
func agree(a, b *tab) (room string) {
	return b.OK(accept(a.OK(challenge(b)).Challenge)).Topic
}

// match returns Ada in seat a and Bo in seat b of a match that both are watching.
func (s *server) match() (ada, bo *tab, room string) {
	ada, bo = s.Player("Ada"), s.Player("Bo")
	room = agree(ada, bo)
	ada.OK(watch(room))
	bo.OK(watch(room))
	ada.Sees(room, `{"seats":{"b":{"away":null}}}`)
	settle() // their coming is saved
	return ada, bo, room
}

// spectator returns a new player who watches a topic.
func (s *server) spectator(topic string) *tab {
	spectator := s.Player("Spectator")
	spectator.OK(watch(topic))
	return spectator
}

// playTetris starts a game in the player's Tetris room.
func playTetris(player *tab) (room string) {
	room = player.OK(open("tetris")).Topic
	player.OK(start(room))
	return room
}

// dropUntilOver hurries each piece down until the Tetris game has a record.
func dropUntilOver(player *tab, room string) {
	for player.Get(room, "record") == nil {
		for range 20 {
			player.Tell(act(room, "down"))
		}
		pass(time.Second)
	}
}

// winRounds has winner take the next rounds of a match.
func winRounds(rounds int, room string, winner, loser *tab) {
	for range rounds {
		round := winner.Int(room, "state.round")
		loser.OK(pick(room, round, "lizard"))
		winner.OK(pick(room, round, "rock"))
		loser.Sees(room, `{"state":{"last":{"round":%d}}}`, round)
	}
}

// untilStacked is longer than any Tetris game that is left alone.
const untilStacked = 5 * time.Minute

// aLongWhile outlasts the grace time, an idle room and a challenge. It is shorter in a cluster, whose every second takes work.
func (s *server) aLongWhile() time.Duration {
	if s.nodes != nil {
		return 150 * time.Second
	}
	return time.Hour
}

// lobbyTime is how long a room's count of watchers may take to reach the lobby: a second in the room, and the lobby's own delay.
func (s *server) lobbyTime() time.Duration {
	if s.nodes != nil {
		return 4 * time.Second
	}
	return 2 * time.Second
}
