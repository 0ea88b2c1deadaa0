package battle

import "github.com/throwdown-games/throwdown/engine"

// settle gives a place to those who have just gone out, and at the end to the rest.
func (s *state) settle() {
	standing, fallen := make([]*Board, 0, maxSeats), make([]*Board, 0, maxSeats)
	for _, b := range s.Boards {
		if !b.Out {
			standing = append(standing, b)
		} else if b.Place == 0 {
			fallen = append(fallen, b)
		}
	}
	rank(fallen, len(standing)+1)
	if s.over() {
		rank(standing, 1)
	}
	if winner := s.Result().Winner; winner != "" {
		s.Boards[winner].Out = false // the best of the last to go out is spared
	}
}

// rank puts boards in order of the rows that they have cleared, from a place on.
func rank(boards []*Board, from int) {
	for _, b := range boards {
		b.Place, b.Incoming, b.FloorAt = from, nil, 0
		for _, other := range boards {
			if other.Cleared > b.Cleared {
				b.Place++
			}
		}
	}
}

func (s *state) over() bool {
	standing := 0
	for _, b := range s.Boards {
		if !b.Out {
			standing++
		}
	}
	return standing < 2 || s.Ticks >= lastTick
}

func (s *state) Result() engine.Result {
	if !s.over() {
		return engine.Result{}
	}
	var first []engine.Seat
	for seat, b := range s.Boards {
		if b.Place == 1 {
			first = append(first, seat)
		}
	}
	if len(first) > 1 {
		return engine.Result{Over: true}
	}
	return engine.Result{Over: true, Winner: first[0]}
}

func (s *state) Reason() engine.Reason {
	if len(s.standing()) > 1 {
		return engine.TimedOut
	}
	return engine.Played
}

func (s *state) Leave(seat engine.Seat) {
	s.Boards[seat].Out = true
	s.settle()
}

func (s *state) Out(seat engine.Seat) engine.Out { return engine.Out(s.Boards[seat].Out) }

func (s *state) Rank(seat engine.Seat) engine.Rank { return engine.Rank(s.Boards[seat].Place) }
