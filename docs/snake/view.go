package main

import "github.com/throwdown-games/throwdown/engine"

type view struct {
	Now    int                       `json:"now"`
	End    int                       `json:"end"`
	Pace   int                       `json:"pace"`
	Apples [6]int                    `json:"apples"`
	Snakes map[engine.Seat]snakeView `json:"snakes"`
}

// snakeView is a line from Head through Bends to Tail. A step changes two numbers, however long the snake.
type snakeView struct {
	Head    int    `json:"head,omitempty"` // none after a crash
	Bends   []int  `json:"bends,omitempty"`
	Tail    int    `json:"tail,omitempty"`
	Heading int    `json:"heading,omitempty"`
	Grow    int    `json:"grow,omitempty"`
	Turns   []turn `json:"turns,omitempty"`
	Points  int    `json:"points"`
}

// View fills in the same view each time, since a new one for every frame would keep the garbage collector busy.
func (a *arena) View(engine.Seat) any {
	if a.shown == nil {
		a.shown = &view{Snakes: map[engine.Seat]snakeView{}}
	}
	v := a.shown
	v.Now, v.End, v.Pace, v.Apples = a.Now, a.End, a.Pace, a.Apples
	for i, s := range a.Snakes {
		if seat := engine.SeatAt(i); s.Gone {
			delete(v.Snakes, seat)
		} else {
			v.Snakes[seat] = s.view(v.Snakes[seat].Bends)
		}
	}
	return v
}

func (s *snake) view(oldBends []int) snakeView {
	v := snakeView{Bends: oldBends[:0], Heading: s.Heading, Grow: s.Grow, Turns: s.Turns, Points: s.Points}
	if len(s.Body) > 0 {
		v.Head, v.Tail = s.Body[0], s.Body[len(s.Body)-1]
	}
	for i := 1; i < len(s.Body)-1; i++ {
		if s.Body[i-1]-s.Body[i] != s.Body[i]-s.Body[i+1] {
			v.Bends = append(v.Bends, s.Body[i])
		}
	}
	return v
}
