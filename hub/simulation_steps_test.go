package hub_test

import (
	"fmt"
	"maps"
	"slices"
	"time"
)

const slowestWrite = 2 * time.Second

// The seats pick from different shapes, so that a pick in the wrong view is noticed.
var shapesOfSeat = map[any][]string{"a": {"rock", "paper"}, "b": {"scissors", "spock"}, nil: {"lizard"}}

// draw returns one of the choices, or the zero value if there are none.
func draw[T any](sim *simulation, choices ...T) (choice T) {
	if len(choices) > 0 {
		choice = choices[sim.dice.IntN(len(choices))]
	}
	return choice
}

func (sim *simulation) step() {
	player := draw(sim, sim.players...)
	tab := draw(sim, player.tabs...)
	switch roll := sim.dice.IntN(100); {
	case tab == nil || (roll < 3 && len(player.tabs) < 3):
		sim.connect(player, "lobby")
	case roll < 6:
		tab.Drop()
	case roll < 8:
		sim.stall(tab)
	case roll < 11:
		tab.Resume()
	case roll < 18:
		delay := draw(sim, 0, 5*instant, 300*instant, slowestWrite)
		sim.disk.set(draw(sim, fault{}, fault{}, fault{delay: delay}, fault{delay: delay}, fault{delay: delay, fail: true}, fault{delay: delay, lie: true}))
	case roll < 19:
		sim.crash()
	case roll < 29:
		pass(draw(sim, 10*instant, 400*instant, 400*instant, time.Second, 3*time.Second, 3*time.Second, grace+time.Second))
	case roll < 40:
		sim.everyoneAtOnce()
	default:
		sim.send(tab, sim.request(tab))
	}
}

// stall stops a tab reading. Half the time it then asks for so much that it falls behind.
func (sim *simulation) stall(tab *tab) {
	if draw(sim, true, false) {
		tab.Stall()
		return
	}
	tab.Choke()
	for range 80 {
		sim.send(tab, watch("lobby"))
	}
}

// crash is a restart during which nothing more reaches the disk.
func (sim *simulation) crash() {
	sim.disk.set(fault{fail: true})
	sim.restartAndReconnect()
}

func (sim *simulation) everyoneAtOnce() {
	tabs := sim.openTabs()
	requests := make([]request, len(tabs))
	for i, tab := range tabs {
		requests[i] = sim.request(tab)
	}
	for i, tab := range tabs {
		sim.send(tab, requests[i])
	}
}

func (sim *simulation) request(tab *tab) request {
	own, offered := draw(sim, tab.Keys("me", "rooms")...), draw(sim, tab.Keys("me", "challenges")...)
	switch roll := sim.dice.IntN(100); {
	case roll < 48 && own != "":
		return sim.play(tab, own)
	case roll < 52:
		return open(draw(sim, "tetris", "tetris", "rpsls", "rps"))
	case roll < 58:
		return name(fmt.Sprint("Name ", len(sim.calls), " ", tab.ID[:4]))
	case roll < 66:
		return firstTo(draw(sim, 1, 2), request{"op": "challenge", "to": draw(sim, sim.players...).id})
	case roll < 68:
		return firstTo(1, invite())
	case roll < 78:
		return draw(sim, accept(offered), accept(offered), decline(offered))
	case roll < 81:
		link := draw(sim, slices.Sorted(maps.Keys(sim.invites))...)
		return draw(sim, accept(link), accept(link), peek(link))
	case roll < 86:
		return request{"op": draw(sim, "queue", "queue", "queue", "unqueue"), "game": "rpsls"}
	case roll < 89:
		return draw(sim, leave(own), restart(own))
	case roll < 92:
		return unwatch(draw(sim, slices.DeleteFunc(tab.Topics(), func(topic string) bool { return topic == "me" })...))
	case roll < 94:
		return sim.move(tab, draw(sim, sim.rooms...))
	default:
		return draw(sim, watch(draw(sim, sim.rooms...)), watch(draw(sim, sim.rooms...)), watch("lobby"))
	}
}

// play is what a player would do next in a room of their own.
func (sim *simulation) play(tab *tab, room string) request {
	switch tab.Get(room, "status") {
	case nil:
		return watch(room)
	case "playing":
		return sim.move(tab, room)
	default:
		return start(room)
	}
}

func (sim *simulation) move(tab *tab, room string) request {
	if round, inRounds := tab.Get(room, "state.round").(float64); inRounds {
		return pick(room, int(round), draw(sim, shapesOfSeat[tab.Get(room, "you")]...))
	}
	return act(room, draw(sim, "left", "right", "down"))
}
