package simulation_test

import (
	"fmt"
	"maps"
	"slices"
	"time"

	. "github.com/throwdown-games/throwdown/hub/internal/rig"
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
		delay := draw(sim, 0, 5*Instant, 300*Instant, slowestWrite)
		sim.Disk.Set(draw(sim, Fault{}, Fault{}, Fault{Delay: delay}, Fault{Delay: delay}, Fault{Delay: delay, Fail: true}, Fault{Delay: delay, Lie: true}))
	case roll < 19:
		sim.crash()
	case roll < 29:
		Pass(draw(sim, 10*Instant, 400*Instant, 400*Instant, time.Second, 3*time.Second, 3*time.Second, Grace+time.Second))
	case roll < 40:
		sim.everyoneAtOnce()
	default:
		sim.send(tab, sim.request(tab))
	}
}

// stall stops a tab reading. Half the time it then asks for so much that it falls behind.
func (sim *simulation) stall(tab *Tab) {
	if draw(sim, true, false) {
		tab.Stall()
		return
	}
	tab.Choke()
	for range 80 {
		sim.send(tab, Watch("lobby"))
	}
}

// crash is a restart during which nothing more reaches the disk.
func (sim *simulation) crash() {
	sim.Disk.Set(Fault{Fail: true})
	sim.restartAndReconnect()
}

func (sim *simulation) everyoneAtOnce() {
	tabs := sim.openTabs()
	requests := make([]Request, len(tabs))
	for i, tab := range tabs {
		requests[i] = sim.request(tab)
	}
	for i, tab := range tabs {
		sim.send(tab, requests[i])
	}
}

func (sim *simulation) request(tab *Tab) Request {
	own, offered := draw(sim, tab.Keys("me", "rooms")...), draw(sim, tab.Keys("me", "challenges")...)
	switch roll := sim.dice.IntN(100); {
	case roll < 10:
		return sim.partyRequest(tab, own)
	case roll < 48 && own != "":
		return sim.play(tab, own)
	case roll < 52:
		return Open(draw(sim, "tetris", "tetris", "rpsls", "rps"))
	case roll < 58:
		return Name(fmt.Sprint("Name ", len(sim.calls), " ", tab.ID[:4]))
	case roll < 66:
		return FirstTo(draw(sim, 1, 2), Request{"op": "challenge", "to": draw(sim, sim.players...).id})
	case roll < 68:
		return FirstTo(1, Invite())
	case roll < 78:
		return draw(sim, Accept(offered), Accept(offered), Decline(offered))
	case roll < 81:
		link := draw(sim, slices.Sorted(maps.Keys(sim.invites))...)
		return draw(sim, Accept(link), Accept(link), Peek(link))
	case roll < 86:
		return Request{"op": draw(sim, "queue", "queue", "queue", "unqueue"), "game": "rpsls"}
	case roll < 89:
		return draw(sim, Leave(own), Restart(own))
	case roll < 92:
		return Unwatch(draw(sim, slices.DeleteFunc(tab.Topics(), func(topic string) bool { return topic == "me" })...))
	case roll < 94:
		return sim.move(tab, draw(sim, sim.rooms...))
	default:
		return draw(sim, Watch(draw(sim, sim.rooms...)), Watch(draw(sim, sim.rooms...)), Watch("lobby"))
	}
}

// play is what a player would do next in a room of their own.
func (sim *simulation) play(tab *Tab, room string) Request {
	switch tab.Get(room, "status") {
	case nil:
		return Watch(room)
	case "playing":
		return sim.move(tab, room)
	default:
		return Start(room)
	}
}

func (sim *simulation) move(tab *Tab, room string) Request {
	if round, inRounds := tab.Get(room, "state.round").(float64); inRounds {
		return Pick(room, int(round), draw(sim, shapesOfSeat[tab.Get(room, "you")]...))
	}
	if tab.Get(room, "state.points") != nil {
		return Act(room, draw(sim, "score", "score", "draw"))
	}
	return Act(room, draw(sim, "left", "right", "down"))
}
