package main

import (
	"slices"
	"strconv"
	"sync"
	"time"
)

// One wheel of 100 slots ticks every game, which costs less than a timer each.
const (
	slots = 100
	step  = time.Second / slots
)

var (
	mu      sync.Mutex
	rooms   = map[int]*game{}
	wheel   [slots][]*game
	current int
	opened  int

	tick = []byte("t")
)

type game struct {
	mu    sync.Mutex
	conns []*conn // the player first
}

func (g *game) send(message []byte) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, c := range g.conns {
		c.write(message)
	}
}

func turnWheel() {
	var due []*game
	for next := time.Now(); ; next = next.Add(step) {
		time.Sleep(time.Until(next))
		mu.Lock()
		current = (current + 1) % slots
		due = append(due[:0], wheel[current]...)
		mu.Unlock()
		for _, g := range due {
			g.send(tick)
		}
	}
}

func play(c *conn, _ int) {
	g := &game{conns: []*conn{c}}
	mu.Lock()
	opened++
	room, slot := opened, current
	rooms[room] = g
	c.write(strconv.AppendInt(nil, int64(room), 10))
	wheel[slot] = append(wheel[slot], g)
	mu.Unlock()

	c.read(func(move []byte) { g.send(move) })

	mu.Lock()
	defer mu.Unlock()
	delete(rooms, room)
	wheel[slot] = without(wheel[slot], g)
}

func watch(c *conn, room int) {
	mu.Lock()
	g := rooms[room]
	mu.Unlock()
	if g == nil {
		_ = c.ws.CloseNow()
		return
	}
	g.mu.Lock()
	c.write(tick)
	g.conns = append(g.conns, c)
	g.mu.Unlock()

	c.read(func([]byte) {})

	g.mu.Lock()
	defer g.mu.Unlock()
	g.conns = without(g.conns, c)
}

func without[T comparable](list []T, item T) []T {
	return slices.DeleteFunc(list, func(other T) bool { return other == item })
}
