package main

import (
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/throwdown-games/throwdown/engine"
)

var _ engine.BotPlayer = snakes{}

// Bot makes for the nearest apple. It looks only one cell ahead and misses half of its turns, to give people a chance.
func (snakes) Bot(seen any, seat engine.Seat, rng *rand.Rand) (move engine.Input, wait time.Duration) {
	v := seen.(*view)
	me, best := v.Snakes[seat], math.MaxInt
	if me.Head == 0 || len(me.Turns) > 0 || (v.Now+1)%v.Pace != 0 {
		return move, 0
	}
	for _, name := range []string{"up", "down", "left", "right"} {
		next := me.Head + headings[name]
		cost := v.toApple(next)
		if headings[name] == me.Heading {
			cost -= 1 + rng.IntN(2)*size
		}
		if cost < best && !v.blocked(next) {
			best, move.Move = cost, name
		}
	}
	return move, 0
}

func (v *view) toApple(cell int) int {
	nearest := math.MaxInt
	for _, apple := range v.Apples {
		nearest = min(nearest, distance(cell, apple))
	}
	return nearest
}

func (v *view) blocked(cell int) bool {
	for _, s := range v.Snakes {
		from := s.Head
		for _, to := range append(slices.Clip(s.Bends), s.Tail) {
			if distance(from, cell)+distance(cell, to) == distance(from, to) {
				return true
			}
			from = to
		}
	}
	return isWall(cell)
}

func distance(a, b int) int {
	across, down := a%size-b%size, a/size-b/size
	return max(across, -across) + max(down, -down)
}
